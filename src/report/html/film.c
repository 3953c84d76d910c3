/* The footage of one launch. Its long lists hold arrays of small numbers, to keep the page small. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/demangle.h"
#include "report/html/packing.h"

enum { MOST_ACCESSES = 400, MOST_ROW_COLUMNS = 300 };

typedef struct Packer {
    Arena *arena;
    const Footage *footage;
    double scale;
    Table files;
} Packer;

static json_t *pack_string(const Packer *packer, uint32_t place)
{
    return json_string(clipped(packer->arena, printable(packer->arena, packer->footage->strings.at + place),
                               MOST_ROW_COLUMNS));
}

static json_t *pack_scaled(const Packer *packer, uint64_t count)
{
    return json_integer(llround((double)count * packer->scale));
}

static json_t *pack_mask(WaveMask lanes)
{
    return json_sprintf("%" PRIx64, lanes);
}

static json_t *pack_function(const Packer *packer, const char *symbol)
{
    char *demangled = demangle(symbol);
    json_t *name = pack_name(packer->arena, demangled ? demangled : symbol);
    free(demangled);
    return name;
}

static json_t *pack_rows(Packer *packer)
{
    static const char *const kinds[] = {"", "branch", "exit", "barrier", "fused"};
    const Footage *footage = packer->footage;
    json_t *rows = json_array();
    for (uint32_t i = 0; i < footage->rows.count; i++) {
        const PtxRow *row = &footage->rows.at[i];
        const RowCounts *counts = &footage->counts.at[i];
        json_t *file = pack_text(packer->arena, row->file ? footage->strings.at + row->file : NULL);
        json_t *entry =
            json_pack("[ooIsooooo]", pack_string(packer, row->text), table_place(&packer->files, file),
                      (json_int_t)row->line, kinds[row->kind], pack_scaled(packer, counts->executed),
                      pack_scaled(packer, counts->lanes), pack_scaled(packer, counts->divergences),
                      pack_scaled(packer, counts->cycles), pack_string(packer, row->label));
        if (row->function)
            entry = with_item(entry, pack_function(packer, footage->strings.at + row->function));
        rows = with_item(rows, entry);
    }
    return rows;
}

/* Addresses in global memory differ between runs, so they count from the first line that is touched. */
static json_t *pack_sample(const AccessSample *sample, Traffic traffic, BankPlan plan)
{
    uint64_t origin = UINT64_MAX;
    FOR_EACH_BIT (lane, sample->lanes)
        origin =
            MIN(origin, traffic_is_shared(traffic) ? 0 : sample->addresses[lane] / TAG_BYTES * TAG_BYTES);
    json_t *addresses = json_array();
    for (unsigned lane = 0; lane < MAX_LANES && sample->lanes >> lane; lane++)
        addresses =
            with_item(addresses,
                      sample->lanes >> lane & 1 ? pack_count(sample->addresses[lane] - origin) : json_null());
    // clang-format off
    return json_pack("{so si so so s{si si si si}}",
                     "block", pack_count(sample->block),
                     "warp", (int)sample->warp,
                     "addresses", addresses,
                     "cost", pack_cost(sample->cost, 1),
                     "plan", "lanes", (int)plan.lanes, "banks", (int)plan.banks,
                             "unitBytes", (int)plan.unit_bytes, "rowBytes", (int)plan.row_bytes);
    // clang-format on
}

static int compare_accesses(const void *left, const void *right)
{
    const FilmedAccess *a = left, *b = right;
    uint64_t first = a->cost.units - a->cost.ideal_units, second = b->cost.units - b->cost.ideal_units;
    if (first != second)
        return first > second ? -1 : 1;
    return a->row != b->row ? (a->row > b->row) - (a->row < b->row) : (int)a->traffic - (int)b->traffic;
}

/* The most wasteful come first, and only those have samples. */
static json_t *pack_accesses(const Packer *packer)
{
    static const char *const traffics[TRAFFIC_COUNT][2] = {
        {"global", "load"},   {"global", "store"}, {"global", "atomic"}, {"global", "atomic"},
        {"local", "load"},    {"local", "store"},  {"shared", "load"},   {"shared", "store"},
        {"shared", "atomic"}, {"constant", "load"}};
    uint32_t count = packer->footage->accesses.count;
    FilmedAccess *accesses = arena_copy(packer->arena, packer->footage->accesses.at, count, sizeof *accesses);
    qsort(accesses, count, sizeof *accesses, compare_accesses);
    json_t *array = json_array();
    for (const FilmedAccess *access = accesses; access != accesses + count; access++) {
        json_t *samples = json_array();
        bool has_samples = access - accesses < MOST_ACCESSES;
        if (has_samples)
            samples = with_item(samples, pack_sample(&access->worst, access->traffic, access->worst_plan));
        if (has_samples && memcmp(&access->first.cost, &access->worst.cost, sizeof(Cost)) != 0)
            samples = with_item(samples, pack_sample(&access->first, access->traffic, access->first_plan));
        array = with_item(array, json_pack("{si ss ss si so so}", "row", (int)access->row, "space",
                                           traffics[access->traffic][0], "deed", traffics[access->traffic][1],
                                           "elementBytes", (int)access->element_bytes, "cost",
                                           pack_cost(access->cost, packer->scale), "samples", samples));
    }
    return array;
}

static json_t *with_blocks(json_t *film, const Footage *footage)
{
    uint32_t warps = footage->warps.count / footage->sojourns.count;
    Table patterns = table_start();
    json_t *blocks = json_array();
    for (uint32_t i = 0; i < footage->sojourns.count; i++) {
        const Sojourn *sojourn = &footage->sojourns.at[i];
        const WarpSums *first = footage->warps.at + (size_t)i * warps;
        json_t *pattern = json_array();
        for (const WarpSums *sums = first; sums != first + warps; sums++)
            pattern = with_item(pattern,
                                json_pack("[oo]", pack_count(sums->instructions), pack_count(sums->lanes)));
        json_t *place = table_place(&patterns, pattern);
        blocks = with_item(blocks, sojourn->end ? json_pack("[oioo]", place, (int)sojourn->sm,
                                                            pack_count(sojourn->start),
                                                            pack_count(sojourn->end - sojourn->start))
                                                : json_pack("[o]", place));
    }
    return with_member(with_member(film, "blocks", blocks), "patterns", table_finish(&patterns));
}

static json_t *pack_traces(const Footage *footage)
{
    static const char *const picks[PICK_COUNT] = {"watched", "most divergent", "first", "longest", "last"};
    json_t *traces = json_array();
    VEC_FOR_EACH (trace, footage->traces) {
        json_t *passages = json_array();
        const Passage *first = footage->passages.at + trace->first_passage;
        for (const Passage *passage = first; passage != first + trace->passage_count; passage++)
            passages = with_item(passages, json_pack("[iiioo]", (int)passage->first_row, passage->rows,
                                                     passage->repeats, pack_mask(passage->lanes),
                                                     pack_mask(passage->last_active)));
        // clang-format off
        traces = with_item(traces, json_pack("{ss so si so so so}",
                                             "pick", picks[trace->pick],
                                             "block", pack_count(trace->block),
                                             "warp", (int)trace->warp,
                                             "executed", pack_count(trace->sums.instructions),
                                             "lanes", pack_count(trace->sums.lanes),
                                             "passages", passages));
        // clang-format on
    }
    return traces;
}

static json_t *pack_operation(const Packer *packer, const Issue *issue)
{
#define AS_WORD(id, word) word,
    static const char *const pipes[PIPE_COUNT] = {FOR_EACH_PIPE(AS_WORD)};
    static const char *const reaches[] = {"", "shared", "L1", "L2", "DRAM"};
    return json_pack("[isoioisi]", (int)issue->row, pipes[issue->pipe],
                     pack_text(packer->arena, issue->result), issue->reason,
                     pack_text(packer->arena, issue->awaited), issue->throttle, reaches[issue->reach],
                     (int)issue->sectors);
}

static json_t *pack_window(const Packer *packer, const Window *window)
{
    static const char *const scenes[SCENE_COUNT] = {"watched", "opening", "middle"};
    Table warps = table_start(), operations = table_start();
    json_t *issues = json_array(), *earlier = json_array();
    const Issue *first = packer->footage->issues.at + window->first_issue;
    uint64_t latest = window->start;
    for (const Issue *issue = first; issue != first + window->issue_count; issue++) {
        json_t *warp = table_place(&warps, json_pack("[oi]", pack_count(issue->block), issue->warp));
        if (issue->row == NO_ROW) {
            earlier = with_item(earlier, json_pack("[oo]", warp, pack_count(issue->done)));
            continue;
        }
        issues = with_item(
            issues,
            json_pack("[oooooooo]", warp, table_place(&operations, pack_operation(packer, issue)),
                      pack_count(issue->issued - latest), pack_count(issue->ready - issue->since),
                      pack_count(issue->open - issue->ready), pack_count(issue->issued - issue->open),
                      pack_count(issue->free - issue->issued), pack_count(issue->done - issue->issued)));
        latest = issue->issued;
    }
    // clang-format off
    return json_pack("{ss si si so so so so so so}",
                     "scene", scenes[window->scene],
                     "sm", (int)window->sm,
                     "scheduler", (int)window->scheduler,
                     "start", pack_count(window->start),
                     "end", pack_count(window->end),
                     "warps", table_finish(&warps),
                     "operations", table_finish(&operations),
                     "issues", issues,
                     "earlier", earlier);
    // clang-format on
}

json_t *pack_film(Arena *arena, const KernelSummary *kernel)
{
    const Showing *showing = &kernel->showing;
    const Footage *footage = &showing->footage;
    if (!footage->heading.count)
        return json_null();
    Packer packer = {arena, footage, footage->heading.at->scale, table_start()};
    json_t *windows = json_array(), *rows = pack_rows(&packer);
    VEC_FOR_EACH (window, footage->windows)
        windows = with_item(windows, pack_window(&packer, window));
    uint64_t horizon = footage->heading.at->horizon;
    // clang-format off
    json_t *film = json_pack("{so so so so so so so so}",
                             "launch", pack_count(showing->launch),
                             "grid", pack_shape(showing->grid),
                             "horizon", horizon == UINT64_MAX ? json_null() : pack_count(horizon),
                             "files", table_finish(&packer.files),
                             "rows", rows,
                             "accesses", pack_accesses(&packer),
                             "traces", pack_traces(footage),
                             "windows", windows);
    // clang-format on
    return with_blocks(film, footage);
}
