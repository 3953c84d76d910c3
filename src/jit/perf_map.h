/* Names for generated code, in the file where Linux's perf looks for them. */
#pragma once

#include <stdint.h>

#include "base/error.h"

#define PERF_MAP_VARIABLE "SOFTWARP_PERF_MAP"

/* Open for the functions of one kernel. */
typedef struct PerfMap {
    int file;
    const char *symbol, *variant;
    char *demangled;
} PerfMap;

bool perf_map_open(PerfMap *map, const char *symbol, const char *variant, Error *error);
void perf_map_add(const PerfMap *map, const char *function, const void *start, uint64_t bytes);
void perf_map_close(PerfMap *map);
