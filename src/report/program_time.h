/* The whole program on the modelled clock: its sums, and its trace for Perfetto. */
#pragma once

#include <stdio.h>

#include "base/name_map.h"
#include "profile/stints.h"

typedef struct ProgramTime {
    unsigned processes; /* that gave the device work; each has a clock of its own */
    uint64_t end_ns;
    uint64_t ns[STINT_KIND_COUNT], bytes[STINT_KIND_COUNT];
} ProgramTime;

/* Also writes the trace, in Chrome's JSON format, unless `trace` is NULL. False if the host is out of memory.
 */
bool read_program_time(Arena *arena, const char *folder, FILE *trace, ProgramTime *time);

const char *stint_category(StintKind kind);

/* "GPU 0, stream 1" */
typedef struct TrackName {
    char text[64];
} TrackName;

TrackName track_name(const Stint *stint);

static inline uint32_t process_number(NameMap *processes, Arena *arena, const Stint *stint)
{
    return name_map_number(processes, arena, (const char *)&stint->process, sizeof stint->process);
}
