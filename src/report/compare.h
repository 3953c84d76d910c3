/* What changed between two reports, and whether it is for the worse. See docs/compare.md. */
#pragma once

#include <stdio.h>

#include "report/saved.h"
#include "report/style.h"

typedef struct Standard {
    double tolerance_percent;
    bool chosen[METRIC_COUNT];
    bool shows_all; /* even the counts that are neither good nor bad */
} Standard;

/* Whether a change in it is to be shown. */
bool is_of_interest(const Standard *standard, MetricId id);

typedef enum Verdict { VERDICT_NONE, VERDICT_BETTER, VERDICT_WORSE } Verdict;

typedef struct Change {
    MetricId metric;
    double before, after;
    Verdict verdict; /* none within the tolerance */
} Change;

typedef VEC(Change) Changes;

/* A line that accounts for some of its kernel's changes. */
typedef struct LineChange {
    const SavedLine *before, *after; /* one is NULL if the line is new or gone */
    Changes changes;
} LineChange;

typedef VEC(LineChange) LineChanges;

typedef struct KernelChange {
    const SavedKernel *before, *after;
    Verdict verdict; /* worse if any change is */
    Changes changes;
    LineChanges lines;
} KernelChange;

typedef VEC(const SavedKernel *) SavedKernels;

typedef struct ReportComparison {
    const SavedReport *before, *after;
    Standard standard;
    VEC(KernelChange) kernels; /* those that both have */
    SavedKernels vanished, appeared;
    KernelChange turnover; /* all that vanished against all that appeared, so that a new name hides nothing */
    Verdict verdict;
} ReportComparison;

ReportComparison compare_reports(Arena *arena, const SavedReport *before, const SavedReport *after,
                                 const Standard *standard);

/* For each count that brought the kernel its verdict, the few lines that did most to change it. */
LineChanges blame_lines(Arena *arena, const KernelChange *kernel);

void print_comparison(Arena *arena, FILE *out, Style style, const ReportComparison *comparison);
