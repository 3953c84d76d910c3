#include "report/compare.h"

#include <math.h>

/* Means differ by this much with the order of their terms. */
#define ROUNDING 1e-12

static bool differ(double before, double after, double percent)
{
    return fabs(after - before) > before * (percent / 100 + ROUNDING);
}

static bool chooses_a_cost(const Standard *standard)
{
    for (MetricId id = 0; id < METRIC_COUNT; id++)
        if (standard->chosen[id] && metric_table[id].worse != WORSE_NEITHER)
            return true;
    return false;
}

/* Whoever asks only about metrics that are neither good nor bad wants them to stay as they are. */
static Verdict judge(const Standard *standard, MetricId id, double before, double after)
{
    Worse worse = metric_table[id].worse;
    if (!differ(before, after, standard->tolerance_percent))
        return VERDICT_NONE;
    if (worse == WORSE_NEITHER)
        return chooses_a_cost(standard) ? VERDICT_NONE : VERDICT_WORSE;
    return (worse == WORSE_HIGHER) == (after > before) ? VERDICT_WORSE : VERDICT_BETTER;
}

/* A count is 0 where nothing ran, but unknown where a report does not give it. */
static bool is_known(const SavedKernel *kernel, MetricId id)
{
    return tally_has(&kernel->tally, id) || (!kernel->launches && metric_table[id].folding == FOLDING_SUM);
}

bool is_of_interest(const Standard *standard, MetricId id)
{
    const Metric *metric = &metric_table[id];
    if (!standard->chosen[id])
        return false;
    if (standard->shows_all || !chooses_a_cost(standard))
        return true;
    return metric->worse != WORSE_NEITHER || (metric->folding == FOLDING_NONE && !metric->is_alias);
}

static Verdict graver(Verdict a, Verdict b)
{
    return a > b ? a : b;
}

static KernelChange compare_kernels(Arena *arena, const SavedKernel *before, const SavedKernel *after,
                                    const Standard *standard)
{
    KernelChange kernel = {.before = before, .after = after};
    for (MetricId id = 0; id < METRIC_COUNT; id++) {
        Change change = {id, tally_value(&before->tally, id), tally_value(&after->tally, id), VERDICT_NONE};
        if (!differ(change.before, change.after, 0) || !is_known(before, id) || !is_known(after, id) ||
            !is_of_interest(standard, id))
            continue;
        change.verdict = judge(standard, id, change.before, change.after);
        kernel.verdict = graver(kernel.verdict, change.verdict);
        VEC_PUSH(arena, kernel.changes, change);
    }
    if (kernel.verdict)
        kernel.lines = blame_lines(arena, &kernel);
    return kernel;
}

static SavedKernels kernels_only_in(Arena *arena, const SavedReport *report, const SavedReport *other)
{
    SavedKernels kernels = {0};
    VEC_FOR_EACH (kernel, report->kernels)
        if (!saved_kernel_named(other, (*kernel)->name))
            VEC_PUSH(arena, kernels, *kernel);
    return kernels;
}

static const SavedKernel *as_one_kernel(Arena *arena, SavedKernels kernels)
{
    SavedKernel *whole = NEW(arena, SavedKernel);
    VEC_FOR_EACH (kernel, kernels) {
        whole->launches += (*kernel)->launches;
        tally_add(&whole->tally, &(*kernel)->tally);
        VEC_FOR_EACH (line, (*kernel)->lines)
            VEC_PUSH(arena, whole->lines, *line);
    }
    return whole;
}

ReportComparison compare_reports(Arena *arena, const SavedReport *before, const SavedReport *after,
                                 const Standard *standard)
{
    ReportComparison comparison = {
        .before = before,
        .after = after,
        .standard = *standard,
        .vanished = kernels_only_in(arena, before, after),
        .appeared = kernels_only_in(arena, after, before),
    };
    comparison.turnover = compare_kernels(arena, as_one_kernel(arena, comparison.vanished),
                                          as_one_kernel(arena, comparison.appeared), standard);
    comparison.verdict = comparison.turnover.verdict;
    VEC_FOR_EACH (kernel, after->kernels) {
        const SavedKernel *earlier = saved_kernel_named(before, (*kernel)->name);
        if (!earlier)
            continue;
        VEC_PUSH(arena, comparison.kernels, compare_kernels(arena, earlier, *kernel, standard));
        comparison.verdict = graver(comparison.verdict, VEC_LAST(comparison.kernels).verdict);
    }
    return comparison;
}
