#include "report/html/comparison_page.h"

#include "base/bits.h"
#include "report/html/document.h"
#include "report/html/packing.h"

enum { MOST_KERNELS = 1000, MOST_LINES = 1000 };

static json_t *pack_metric_table(const Standard *standard)
{
    static const char *const directions[] = {"", "higher", "lower"};
    json_t *array = json_array();
    for (MetricId id = 0; id < METRIC_COUNT; id++) {
        const Metric *metric = &metric_table[id];
        array = with_item(array, json_pack("{ss ss ss ss sb}", "name", metric->name, "label", metric->label,
                                           "meaning", metric->meaning, "worse", directions[metric->worse],
                                           "isShown", is_of_interest(standard, id)));
    }
    return array;
}

static json_t *pack_line(Arena *arena, const SavedReport *report, const SavedLine *line)
{
    enum { MOST_COLUMNS = 400 };
    const Tally *tally = &line->tally;
#define ADD_STALL(id, word) cycles += tally_value(tally, METRIC_STALL_##id);
    double cycles = 0;
    FOR_EACH_STALL(ADD_STALL)
    const char *text = saved_line_text(arena, report, line);
    // clang-format off
    return json_pack("{so so ss so so so so so}",
                     "file", line->file ? pack_name(arena, line->file) : json_null(),
                     "line", pack_count(line->line),
                     "text", clipped(arena, printable(arena, text), MOST_COLUMNS),
                     "cycles", pack_real(cycles),
                     "executed", pack_real(tally_value(tally, METRIC_INSTRUCTIONS)),
                     "divergences", pack_real(tally_value(tally, METRIC_DIVERGENT)),
                     "sectors", pack_real(tally_value(tally, METRIC_GLOBAL_SECTORS)),
                     "conflicts", pack_real(tally_value(tally, METRIC_SHARED_CONFLICTS)));
    // clang-format on
}

static json_t *pack_saved_kernel(Arena *arena, const SavedReport *report, const SavedKernel *kernel)
{
    json_t *values = json_array(), *lines = json_array();
    for (MetricId id = 0; id < METRIC_COUNT; id++)
        values = with_item(values,
                           pack_real(tally_has(&kernel->tally, id) ? tally_value(&kernel->tally, id) : NAN));
    for (uint32_t i = 0; i < MIN(kernel->lines.count, MOST_LINES); i++)
        lines = with_item(lines, pack_line(arena, report, kernel->lines.at[i]));
    return json_pack("{so so so so}", "name", pack_name(arena, kernel->name), "launches",
                     pack_count(kernel->launches), "values", values, "lines", lines);
}

static const char *verdict_word(Verdict verdict)
{
    static const char *const words[] = {"", "better", "worse"};
    return words[verdict];
}

/* Either side may be NULL. */
static json_t *pack_pair(Arena *arena, const ReportComparison *comparison, const KernelChange *pair)
{
    json_t *verdicts = json_object();
    VEC_FOR_EACH (change, pair->changes)
        verdicts = with_member(verdicts, metric_table[change->metric].name,
                               json_string(verdict_word(change->verdict)));
    return json_pack("{so so ss so}", "before",
                     pair->before ? pack_saved_kernel(arena, comparison->before, pair->before) : json_null(),
                     "after",
                     pair->after ? pack_saved_kernel(arena, comparison->after, pair->after) : json_null(),
                     "verdict", verdict_word(pair->verdict), "verdicts", verdicts);
}

/* Those that got worse come first, so that the room never runs out before them. */
static json_t *pack_pairs(Arena *arena, const ReportComparison *comparison, size_t room)
{
    VEC(KernelChange) pairs = {0};
    for (int verdict = VERDICT_WORSE; verdict >= VERDICT_NONE; verdict--)
        VEC_FOR_EACH (pair, comparison->kernels)
            if ((int)pair->verdict == verdict)
                VEC_PUSH(arena, pairs, *pair);
    VEC_FOR_EACH (kernel, comparison->appeared)
        VEC_PUSH(arena, pairs, (KernelChange){.after = *kernel});
    VEC_FOR_EACH (kernel, comparison->vanished)
        VEC_PUSH(arena, pairs, (KernelChange){.before = *kernel});
    json_t *array = json_array();
    size_t used = 0;
    for (uint32_t i = 0; i < MIN(pairs.count, MOST_KERNELS) && used < room; i++) {
        json_t *pair = pack_pair(arena, comparison, &pairs.at[i]);
        if ((used += bytes_in_document(pair)) < room)
            array = with_item(array, json_incref(pair));
        json_decref(pair);
    }
    return array;
}

static json_t *pack_side(Arena *arena, const SavedReport *report)
{
    return json_pack("{so so}", "path", pack_name(arena, report->path), "device",
                     report->device ? pack_name(arena, report->device) : json_null());
}

bool write_comparison_page(Arena *arena, FILE *out, const ReportComparison *comparison)
{
    // clang-format off
    json_t *data = json_pack("{ss ss so so sf ss ss so so}",
                             "kind", "comparison",
                             "version", SOFTWARP_VERSION,
                             "before", pack_side(arena, comparison->before),
                             "after", pack_side(arena, comparison->after),
                             "tolerance", comparison->standard.tolerance_percent,
                             "verdict", verdict_word(comparison->verdict),
                             "turnover", verdict_word(comparison->turnover.verdict),
                             "pairCount", pack_count((uint64_t)comparison->kernels.count + comparison->appeared.count +
                                                     comparison->vanished.count),
                             "metrics", pack_metric_table(&comparison->standard));
    // clang-format on
    size_t room = MOST_DATA_BYTES - bytes_in_document(data);
    return write_document(out, with_member(data, "pairs", pack_pairs(arena, comparison, room)));
}
