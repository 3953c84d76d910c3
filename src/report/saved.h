/* A JSON report read back, with the launches of each kernel folded into one. See docs/reports.md. */
#pragma once

#include "base/name_map.h"
#include "report/metrics.h"

/* Metrics over any number of launches, each of which may lack any of them. */
typedef struct Tally {
    double sum[METRIC_COUNT], weight[METRIC_COUNT];
} Tally;

/* A ratio of nothing is missing too. */
bool tally_has(const Tally *tally, MetricId id);

/* The total of a count, and the mean of anything else. 0 if it is missing. */
double tally_value(const Tally *tally, MetricId id);

void tally_add(Tally *tally, const Tally *more);

typedef struct SavedLine {
    const char *file; /* NULL for a line of PTX, which `text` may quote */
    uint32_t line;
    const char *text;
    Tally tally;
} SavedLine;

typedef struct SavedKernel {
    const char *name;
    uint64_t launches;
    Tally tally;
    VEC(SavedLine *) lines;
} SavedKernel;

typedef struct SavedReport {
    const char *path;
    const char *device;         /* NULL if it names none */
    VEC(SavedKernel *) kernels; /* in the order of their first launches */
    NameMap by_name;
    NameMap quotes; /* the text of source lines */
} SavedReport;

/* Fields and metrics that we do not know are passed over. Whatever is wrong is ERROR_BAD_CONFIG. */
bool saved_report_read(Arena *arena, const char *path, SavedReport *report, Error *error);

/* NULL if the report has no such kernel. */
const SavedKernel *saved_kernel_named(const SavedReport *report, const char *name);

/* Empty if the report does not quote it. */
const char *saved_line_text(Arena *arena, const SavedReport *report, const SavedLine *line);
