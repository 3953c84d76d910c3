#include "report/device_drawing.h"

#include <math.h>

#include "base/bits.h"
#include "device/keys.h"
#include "device/peaks.h"
#include "report/boxes.h"
#include "report/hardware.h"

enum { MOST_ABREAST = 20, LONGEST_BAR = 48 };

static const char *plural(uint32_t count)
{
    return count == 1 ? "" : "s";
}

static void print_heading(FILE *out, const Device *device)
{
    fprintf(out, "%s: %s\n", device->name, device->product);
    if (*device->generation)
        fprintf(out, "%s, ", device->generation);
    if (*device->chip)
        fprintf(out, "%s, ", device->chip);
    if (device->year)
        fprintf(out, "%u, ", device->year);
    fprintf(out, "%s capability %s; runs %s\n", device->vendor == VENDOR_AMD ? "reports" : "compute",
            key_show(KEY_capability, device).text, device->architecture);
}

static void print_peak(FILE *out, const Device *device, const char *name, double rate, uint32_t units)
{
    if (units)
        fprintf(out, "  %-12s %8.0f GFLOP/s = %u %s%s × %u multiply-add%s × 2 × %s\n", name, rate / 1e9,
                device->sm_count, sm_word(device), plural(device->sm_count), units, plural(units),
                key_show(KEY_clock, device).text);
    else
        fprintf(out, "  %-12s %8s\n", name, "none");
}

static void print_peaks(FILE *out, const Device *device)
{
    Peaks peaks = peaks_of(device);
    fputs("\nPeak rates\n", out);
    print_peak(out, device, "FP32", peaks.fp32, device->fp32_units);
    print_peak(out, device, "FP64", peaks.fp64, device->fp64_units);
    print_peak(out, device, "FP16 tensor", peaks.tensor, device->tensor_cores * device->tensor_fmas);
    fprintf(out, "  %-12s %8.0f GB/s    = %u bits / 8 × 2 × %s\n", "Memory", peaks.memory / 1e9,
            device->memory_bus_bits, key_show(KEY_memory_clock, device).text);
}

static void draw_links(FILE *out, const Device *device)
{
    const Link *links[] = {&device->host_link, &device->peer_link};
    const char *titles[] = {"To the host", "To other GPUs"};
    Box boxes[COUNT_OF(links)] = {0};
    unsigned count = 0;
    for (size_t i = 0; i < COUNT_OF(links); i++) {
        if (!*links[i]->name)
            continue;
        Box *box = &boxes[count++];
        box_title(box, "%s", titles[i]);
        if (links[i]->gb_per_second)
            box_line(box, "%s, %g GB/s each way", links[i]->name, links[i]->gb_per_second / 2.0);
        else
            box_line(box, "%s", links[i]->name);
    }
    if (count)
        draw_boxes(out, boxes, count, count);
}

/* A mark for each multiprocessor, with those of a TPC together. */
static void mark_sms(Box *box, uint32_t sms, uint32_t per_tpc, unsigned room)
{
    unsigned gap = per_tpc > 1, per_line = (room - 2 + gap) / (per_tpc + gap) * per_tpc;
    if (divide_up(sms, per_line) >= BOX_LINES)
        return;
    for (uint32_t sm = 0; sm < sms; sm++) {
        if (sm % per_line == 0)
            box_line(box, "■");
        else
            box_repeat(box, gap && sm % per_tpc == 0 ? " ■" : "■", 1);
    }
}

static void draw_groups(FILE *out, const Device *device, Groups groups)
{
    unsigned most = groups.count % 5 == 0 ? 5 : 4;
    unsigned places = divide_up(groups.count, divide_up(groups.count, most));
    for (uint32_t first = 0; first < groups.count; first += places) {
        Box boxes[5] = {0};
        unsigned count = MIN(places, groups.count - first);
        for (unsigned i = 0; i < count; i++) {
            uint32_t sms = sms_in_group(device, groups, first + i);
            box_title(&boxes[i], "%s %u", groups.name, first + i);
            box_line(&boxes[i], "%u %s%s", sms, sm_word(device), plural(sms));
            mark_sms(&boxes[i], sms, device->sms_per_tpc, box_room(places));
        }
        draw_boxes(out, boxes, count, places);
    }
}

static void draw_cache(FILE *out, const char *level, uint32_t bytes)
{
    if (!bytes)
        return;
    Box box = {0};
    box_line(&box, "%s cache, %s", level, show_size(bytes).text);
    draw_boxes(out, &box, 1, 1);
}

static void draw_memory(FILE *out, const Device *device)
{
    uint32_t count = memory_controllers(device);
    Box controllers[MOST_ABREAST] = {0};
    if (count <= MOST_ABREAST) {
        for (uint32_t i = 0; i < count; i++)
            box_line(&controllers[i], "MC");
        draw_boxes(out, controllers, count, count);
    }
    Box memory = {0};
    box_line(&memory, "%g GiB of %s, %s ECC", round(ldexp((double)device->memory_bytes, -30) * 100) / 100,
             *device->memory_type ? device->memory_type : "memory", device->ecc ? "with" : "without");
    box_line(&memory, "behind %u memory controller%s of %u bits", count, plural(count),
             device->controller_bits);
    draw_boxes(out, &memory, 1, 1);
}

static void draw_chip(FILE *out, const Device *device)
{
    Groups groups = groups_of(device);
    fprintf(out, "\nThe chip: %u %s%s, ", groups.count, groups.name, plural(groups.count));
    if (device->clusters && device->sms_per_tpc > 1)
        fprintf(out, "%u TPC%s, ", groups.tpcs, plural(groups.tpcs));
    fprintf(out, "%u %s%s, %u FP32 units\n", device->sm_count, sm_word(device), plural(device->sm_count),
            device->sm_count * device->fp32_units);
    draw_links(out, device);
    draw_groups(out, device, groups);
    draw_cache(out, "L2", device->l2_bytes);
    draw_cache(out, "L3", device->l3_bytes);
    draw_memory(out, device);
}

static void draw_schedulers(FILE *out, const Device *device)
{
    enum { PLACES = 4 };
    Box boxes[PLACES] = {0};
    for (uint32_t first = 0; first < device->schedulers; first += PLACES) {
        unsigned count = MIN(PLACES, device->schedulers - first);
        for (unsigned i = 0; i < count; i++) {
            uint32_t warps = divide_up(device->warps_per_sm, device->schedulers);
            boxes[i] = (Box){0};
            box_title(&boxes[i], "Scheduler %u", first + i);
            box_line(&boxes[i], "%u %s%s", warps, warp_word(device), plural(warps));
            box_line(&boxes[i], "issues %u at once", device->issue_width);
        }
        draw_boxes(out, boxes, count, MIN(PLACES, device->schedulers));
    }
}

static void draw_units(FILE *out, const Device *device)
{
    Units all = units_of(device);
    const Unit *units = all.of;
    uint32_t per_mark = 1;
    for (size_t i = 0; i < UNIT_KINDS; i++)
        while (units[i].count > per_mark * LONGEST_BAR)
            per_mark *= 2;
    Box box = {.flush_left = true};
    box_title(&box, "Units (■ = %u)", per_mark);
    for (size_t i = 0; i < UNIT_KINDS; i++)
        if (units[i].count) {
            box_line(&box, "%-16s %4u  ", units[i].name, units[i].count);
            box_repeat(&box, "■", divide_up(units[i].count, per_mark));
        }
    draw_boxes(out, &box, 1, 1);
}

static void draw_storage(FILE *out, const Device *device)
{
    Box boxes[3] = {{.title = "Registers"}, {.title = "Shared memory"}, {.title = "L1 cache"}};
    Banks banks = banks_of(device);
    box_line(&boxes[0], "%s", show_size(device->registers_per_sm * sizeof(uint32_t)).text);
    box_line(&boxes[0], "%u of 32 bits", device->registers_per_sm);
    box_line(&boxes[1], "%s%s", device->l1_holds_shared ? "up to " : "",
             show_size(device->shared_per_sm).text);
    box_line(&boxes[1], "%u banks of %u bytes", banks.count, banks.width);
    box_line(&boxes[2], "%s%s", show_size(device->l1_bytes).text,
             device->l1_holds_shared ? " less shared" : "");
    box_line(&boxes[2], "lines of %u bytes", device->line_bytes);
    unsigned count = device->l1_bytes ? 3 : 2;
    draw_boxes(out, boxes, count, count);
}

static void draw_sm(FILE *out, const Device *device)
{
    fprintf(out, "\nOne %s: up to %u %s%s of %u lanes, in up to %u block%s\n", sm_word(device),
            device->warps_per_sm, warp_word(device), plural(device->warps_per_sm), device->lanes,
            device->blocks_per_sm, plural(device->blocks_per_sm));
    draw_schedulers(out, device);
    draw_units(out, device);
    draw_storage(out, device);
}

static void print_limits(FILE *out, const Device *device)
{
    fputs("\nOne launch\n", out);
    fprintf(out, "  Grid       (%s) blocks\n", key_show(KEY_max_grid, device).text);
    fprintf(out, "  Block      %u threads, within (%s)\n", device->threads_per_block,
            key_show(KEY_max_block, device).text);
    fprintf(out, "  Registers  %u for a thread, %u for a block\n", device->registers_per_thread,
            device->registers_per_block);
    fprintf(out, "  Shared     %s for a block", show_size(device->shared_per_block).text);
    if (device->shared_per_block_opt_in > device->shared_per_block)
        fprintf(out, ", or %s if it opts in", show_size(device->shared_per_block_opt_in).text);
    fputs(device->arguments_in_shared ? ", with its arguments\n" : "\n", out);
    fprintf(out, "  Constant   %s\n", show_size(device->constant_bytes).text);
}

void draw_device(FILE *out, const Device *device)
{
    print_heading(out, device);
    print_peaks(out, device);
    draw_chip(out, device);
    draw_sm(out, device);
    print_limits(out, device);
}
