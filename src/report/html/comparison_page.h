/* The HTML report of a comparison. */
#pragma once

#include "report/compare.h"

/* Fails only for want of memory. The caller checks the stream for errors. */
bool write_comparison_page(Arena *arena, FILE *out, const ReportComparison *comparison);
