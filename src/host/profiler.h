/* Which launches are counted, and where their records go. Any thread may call these. */
#pragma once

#include <regex.h>

#include "host/kernel.h"
#include "host/settings.h"
#include "host/thread.h"
#include "timing/timing.h"

typedef struct Profiler {
    const Settings *settings;
    regex_t kernels;
    pthread_mutex_t lock;
    Recorder *recorder; /* NULL until a launch is counted */
    _Atomic uint64_t last_serial, progress_due_ns;
    atomic_bool told_of_loss;
} Profiler;

/* A kernel's launches with one shape of block. */
typedef struct Series {
    struct Series *next;
    Dim3 block;
    uint64_t launches, filmed_blocks; /* the latter of the largest grid that was filmed */
    bool has_filmed_wish;
} Series;

/* A kernel, as the profiler knows it. */
struct Subject {
    char *name;
    CodeMap *map;
    Schedule *schedule;  /* the timer's own */
    PtxListing *listing; /* these two only if launches are filmed */
    Series *series;
    bool is_counted;
};

/* Stop it only if it starts. */
bool profiler_start(Profiler *profiler, const Settings *settings, Error *error);
void profiler_stop(Profiler *profiler);

void subject_free(Subject *subject);

/* Gives the kernel its subject. `profile` is set to NULL if the launch is not to be counted. */
bool profiler_begin(Profiler *profiler, Kernel *kernel, const LaunchShape *shape, Profile **profile,
                    Error *error);

/* Cheap enough to call after every few blocks. */
void profiler_note_progress(Profiler *profiler, const Kernel *kernel, uint64_t blocks_done,
                            uint64_t block_count);

/* Records a launch that has finished. */
void profiler_record(Profiler *profiler, Profile *profile);
