/* All the launches of a kernel together. */
#include <string.h>

#include "base/bits.h"
#include "report/bottleneck.h"
#include "report/excerpts.h"
#include "report/figures.h"
#include "report/html/packing.h"
#include "report/metrics.h"
#include "report/occupancy_text.h"
#include "report/time_text.h"

enum { CONTEXT_LINES = 10, MOST_LINES = 2000, SHARED_STEP = 256 };

static json_t *pack_figures(Arena *arena, const KernelSummary *kernel)
{
    Figures figures = figures_of(arena, kernel);
    json_t *array = json_array();
    for (const Figure *figure = figures.of; figure != figures.of + FIGURE_COUNT; figure++)
        array = with_item(array, json_pack("{ss so sf ss}", "label", figure->label, "share",
                                           pack_real(figure->share), "good", figure->good_share, "detail",
                                           figure->detail));
    return array;
}

static json_t *pack_folded_advice(const Page *page, const KernelSummary *kernel)
{
    json_t *array = json_array();
    VEC_FOR_EACH (folded, kernel->advice) {
        const Advice *advice = &folded->advice;
        // clang-format off
        array = with_item(array, json_pack("{ss ss so so ss ss ss sf}",
            "kind", advice_name(advice->kind),
            "title", advice_title(advice->kind),
            "file", pack_text(page->arena, advice->line ? advice->line->file : NULL),
            "line", advice->line ? pack_count(advice->line->line) : json_null(),
            "quote", advice->line ? clipped(page->arena, listing_text(page->listing, page->arena, advice->line),
                                            page->style.width) : "",
            "evidence", advice->evidence,
            "cure", advice->cure,
            "savingNs", advice->saving_ns));
        // clang-format on
    }
    return array;
}

static json_t *pack_times(const Page *page, const KernelSummary *kernel)
{
    const Prediction *prediction = &kernel->prediction;
    if (prediction->cycles == 0)
        return json_null();
    Usage usage = usage_of(kernel->device, prediction);
    json_t *busy = json_array(), *stalls = json_array();
    for (Resource resource = 0; resource < RESOURCE_COUNT; resource++)
        busy = with_item(busy, json_pack("[sf]", resource_name(resource), usage.of[resource]));
    for (Stall stall = 0; stall < STALL_COUNT; stall++)
        stalls = with_item(stalls, pack_count(kernel->total.stalls[stall]));
    Roofline roofline = roofline_of(kernel->device, &kernel->total, prediction);
    // clang-format off
    return json_pack("{sf ss ss so so so so s{ss so sf sf}}",
                     "ns", prediction->nanoseconds,
                     "bound", bound_name(bound_of(kernel->device, prediction)),
                     "verdict", verdict_on(page, kernel),
                     "timedShare", pack_real(prediction->timed_blocks / prediction->blocks),
                     "achieved", pack_real(warp_cycles(&kernel->total) / prediction->active /
                                           kernel->device->warps_per_sm),
                     "busy", busy,
                     "stalls", stalls,
                     "roofline",
                         "precision", roofline.precision,
                         "intensity", pack_real(roofline.flops_per_byte),
                         "rate", roofline.flops_per_second,
                         "roof", roofline.roof_flops_per_second);
    // clang-format on
}

static json_t *pack_line(Arena *arena, const LineRecord *line)
{
    const Counts *counts = &line->counts;
    Cost global = cost_between(counts, TRAFFIC_GLOBAL_LOAD, TRAFFIC_LOCAL_STORE),
         shared = cost_between(counts, TRAFFIC_SHARED_LOAD, TRAFFIC_SHARED_ATOMIC);
    // clang-format off
    return json_pack("{so so so so so so sf so so}",
                     "file", pack_text(arena, line->file),
                     "line", pack_count(line->line),
                     "executed", pack_count(counts->warp_instructions),
                     "lanes", pack_count(counts->thread_instructions),
                     "divergences", pack_count(counts->divergent_branches),
                     "stall", pack_count(main_stall(counts)),
                     "cycles", warp_cycles(counts),
                     "global", global.requests ? pack_cost(global, 1) : json_null(),
                     "shared", shared.requests ? pack_cost(shared, 1) : json_null());
    // clang-format on
}

static json_t *with_lines(json_t *object, const Page *page, const KernelSummary *kernel)
{
    Excerpts excerpts = {.arena = page->arena, page->listing};
    json_t *lines = json_array();
    for (uint32_t i = 0; i < MIN(kernel->lines.count, MOST_LINES); i++) {
        const LineRecord *line = kernel->lines.at[i];
        if (line->file)
            lines = with_item(lines, pack_line(page->arena, line));
        excerpts_add(&excerpts, line->file, line->line, CONTEXT_LINES);
    }
    return with_member(with_member(object, "lines", lines), "sources", pack_excerpts(&excerpts));
}

typedef enum Axis { AXIS_THREADS, AXIS_REGISTERS, AXIS_SHARED } Axis;

static BlockNeeds moved_to(BlockNeeds needs, Axis axis, uint64_t value)
{
    needs.threads = axis == AXIS_THREADS ? (uint32_t)value : needs.threads;
    needs.registers = axis == AXIS_REGISTERS ? (uint32_t)value : needs.registers;
    needs.shared_bytes = axis == AXIS_SHARED ? value : needs.shared_bytes;
    return needs;
}

/* With a point [from, blocks, warps, limiters] wherever any of those changes. */
static json_t *pack_curve(Arena *arena, const KernelSummary *kernel, Axis axis, uint64_t least, uint64_t most,
                          uint64_t step)
{
    const BlockNeeds *needs = &kernel->facts.needs;
    uint64_t own = axis == AXIS_THREADS     ? needs->threads
                   : axis == AXIS_REGISTERS ? needs->registers
                                            : needs->shared_bytes;
    json_t *points = json_array();
    Occupancy before = {.blocks = UINT32_MAX};
    /* The kernel's own value is one of them, even if it is off the steps. */
    for (uint64_t value = MIN(least, own), next; value <= most;
         value = value < own && own < next ? own : next) {
        next = value / step * step + step;
        Occupancy now = occupancy_of(kernel->device, moved_to(*needs, axis, value));
        if (now.blocks != before.blocks || now.warps != before.warps ||
            memcmp(now.binds, before.binds, sizeof now.binds) != 0)
            points = with_item(points, json_pack("[Iiis]", (json_int_t)value, (int)now.blocks, (int)now.warps,
                                                 describe_limiters(arena, &now)));
        before = now;
    }
    return json_pack("{so so so so}", "own", pack_count(own), "most", pack_count(most), "step",
                     pack_count(step), "points", points);
}

static json_t *pack_residency(Arena *arena, const KernelSummary *kernel)
{
    const Device *device = kernel->device;
    BlockNeeds needs = kernel->facts.needs;
    Occupancy occupancy = occupancy_of(device, needs);
    json_t *limits = json_array(), *remedies = json_array();
    for (Limiter limiter = 0; limiter < LIMITER_COUNT; limiter++)
        if (limiter != LIMITER_BARRIERS || occupancy.binds[limiter])
            limits =
                with_item(limits, json_pack("[sIb]", limiter_name(limiter),
                                            (json_int_t)occupancy.limits[limiter], occupancy.binds[limiter]));
    Phrases phrases = describe_remedies(arena, device, needs);
    VEC_FOR_EACH (phrase, phrases)
        remedies = with_item(remedies, json_string(*phrase));
    // clang-format off
    return json_pack("{si si so so sb so so so so so}",
        "blocks", (int)occupancy.blocks,
        "warps", (int)occupancy.warps,
        "blockRegisters", pack_count(occupancy.block_registers),
        "blockSharedBytes", pack_count(occupancy.block_shared_bytes),
        "isEstimate", kernel->facts.registers_estimated,
        "limits", limits,
        "remedies", remedies,
        "threads", pack_curve(arena, kernel, AXIS_THREADS, device->lanes, device->threads_per_block, device->lanes),
        "registers", pack_curve(arena, kernel, AXIS_REGISTERS, 1,
                                MAX(device->registers_per_thread, needs.registers), 1),
        "shared", pack_curve(arena, kernel, AXIS_SHARED, 0,
                             MAX(most_shared_bytes(device, needs), needs.shared_bytes), SHARED_STEP));
    // clang-format on
}

json_t *pack_kernel(const Page *page, const KernelSummary *kernel)
{
    Arena *arena = page->arena;
    // clang-format off
    json_t *object = json_pack("{so so so so sb so sf so so so so}",
                               "name", pack_name(arena, kernel->name),
                               "launches", pack_count(kernel->launches),
                               "grid", pack_shape(kernel->facts.grid),
                               "block", pack_shape(kernel->facts.block),
                               "gridsDiffer", kernel->grids_differ,
                               "executed", pack_count(kernel->total.warp_instructions),
                               "cycles", warp_cycles(&kernel->total),
                               "figures", pack_figures(arena, kernel),
                               "advice", pack_folded_advice(page, kernel),
                               "times", pack_times(page, kernel),
                               "occupancy", pack_residency(arena, kernel));
    // clang-format on
    return with_lines(object, page, kernel);
}
