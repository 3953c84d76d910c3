#include "report/html/run_page.h"

#include "base/bits.h"
#include "report/bottleneck.h"
#include "report/excerpts.h"
#include "report/html/document.h"
#include "report/html/packing.h"

enum {
    MOST_KERNELS = 1000,
    MOST_FINDINGS = 200,
    MOST_FINDING_BYTES = 2 << 20,
    FINDING_CONTEXT_LINES = 2,
    QUOTE_COLUMNS = 200,
};

static json_t *pack_quoted_finding(const Page *page, const Finding *finding)
{
    Excerpts excerpts = {.arena = page->arena, page->listing};
    VEC_FOR_EACH (witness, finding->witnesses) {
        const Place *place = users_place(witness->stack);
        if (place)
            excerpts_add(&excerpts, place->file, place->line, FINDING_CONTEXT_LINES);
    }
    json_t *object =
        with_member(pack_finding(page->arena, finding), "isWarning", json_boolean(finding->is_warning));
    return with_member(object, "sources", pack_excerpts(&excerpts));
}

static json_t *pack_check(const Page *page, const CheckOutcome *outcome)
{
    if (!outcome)
        return json_null();
    json_t *findings = json_array();
    size_t bytes = 0;
    uint32_t errors = outcome->findings.count;
    for (uint32_t i = 0;
         i < MIN(errors + outcome->warnings.count, MOST_FINDINGS) && bytes < MOST_FINDING_BYTES; i++) {
        json_t *finding = pack_quoted_finding(page, i < errors ? &outcome->findings.at[i]
                                                               : &outcome->warnings.at[i - errors]);
        if ((bytes += bytes_in_document(finding)) < MOST_FINDING_BYTES)
            findings = with_item(findings, json_incref(finding));
        json_decref(finding);
    }
    // clang-format off
    return json_pack("{so si si si so so}",
                     "launches", pack_count(outcome->launches),
                     "errors", (int)errors,
                     "warnings", (int)outcome->warnings.count,
                     "suppressed", (int)outcome->suppressed,
                     "incomplete", pack_text(page->arena, outcome->shortfall),
                     "findings", findings);
    // clang-format on
}

static json_t *pack_stall_names(void)
{
#define AS_WORD(id, word) word,
    static const char *const words[STALL_COUNT] = {FOR_EACH_STALL(AS_WORD)};
    json_t *array = json_array();
    for (Stall stall = 0; stall < STALL_COUNT; stall++)
        array = with_item(array, json_pack("[ss]", words[stall], stall_phrase(stall)));
    return array;
}

static uint32_t device_number(const Summary *summary, const Device *device)
{
    uint32_t number = 0;
    while (summary->devices.at[number] != device)
        number++;
    return number;
}

/* The kernels come in the order of their importance. The first have their films, which may take three
 * quarters of the room, and others follow while they fit. */
static json_t *pack_kernels(const Page *page, const Summary *summary, size_t room)
{
    json_t *kernels = json_array();
    size_t used = 0;
    for (uint32_t i = 0; i < MIN(summary->kernels.count, MOST_KERNELS) && used < room; i++) {
        const KernelSummary *kernel = summary->kernels.at[i];
        json_t *entry = with_member(pack_kernel(page, kernel), "device",
                                    pack_count(device_number(summary, kernel->device)));
        used += bytes_in_document(entry) + sizeof ",\"film\":null";
        json_t *film = used < room / 4 * 3 ? pack_film(page->arena, kernel) : json_null();
        size_t film_bytes = bytes_in_document(film);
        bool has_room = used + film_bytes < room / 4 * 3;
        used += has_room ? film_bytes : 0;
        entry = with_member(entry, "film", has_room ? json_incref(film) : json_null());
        if (used < room)
            kernels = with_item(kernels, json_incref(entry));
        json_decref(film);
        json_decref(entry);
    }
    return kernels;
}

static json_t *pack_devices(Arena *arena, const Summary *summary, const Device *given)
{
    json_t *devices = json_array();
    VEC_FOR_EACH (device, summary->devices)
        devices = with_item(devices, pack_device(arena, *device));
    return summary->devices.count ? devices : with_item(devices, pack_device(arena, given));
}

bool write_run_page(Arena *arena, FILE *out, const RunStory *story)
{
    Digest *digest = story->digest ? story->digest : &(Digest){.listing.arena = arena};
    const Summary *summary = &digest->summary;
    const Page *page = &(Page){arena, out, {.width = QUOTE_COLUMNS, .unicode = true}, &digest->listing};
    // clang-format off
    json_t *data = json_pack("{ss ss so so so so sb so si so so so so}",
                             "kind", "run",
                             "version", SOFTWARP_VERSION,
                             "subject", pack_name(arena, story->subject),
                             "watch", pack_text(arena, story->watch),
                             "kernelPattern", pack_text(arena, story->kernel_pattern),
                             "failure", pack_text(arena, story->failure),
                             "isProfiled", story->digest != NULL,
                             "launches", pack_count(summary->launches),
                             "kernelCount", (int)summary->kernels.count,
                             "stalls", pack_stall_names(),
                             "devices", pack_devices(arena, summary, story->device),
                             "timeline", pack_timeline(arena, story->records),
                             "check", pack_check(page, story->outcome));
    // clang-format on
    size_t room = MOST_DATA_BYTES - MIN(bytes_in_document(data), MOST_DATA_BYTES);
    return write_document(out, with_member(data, "kernels", pack_kernels(page, summary, room)));
}
