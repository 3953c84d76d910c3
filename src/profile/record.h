/* What a process has to say of one launch, and how the command reads it.
 *
 * Each process appends whole records to a file of its own in one folder. The format is private to a build. */
#pragma once

#include "base/error.h"
#include "base/vec.h"
#include "device/occupancy.h"
#include "profile/counts.h"

#define RECORDS_VARIABLE "SOFTWARP_RECORDS"

enum { MAX_LANES = 64 };

/* A bit for each of Device.lanes. */
typedef uint64_t WaveMask;

/* Inlined and library code is charged to the innermost line that is the user's. */
typedef struct LineRecord {
    const char *file; /* NULL without line information: `line` is then one of the PTX, and `text` quotes it */
    uint32_t line;
    const char *text;
    Counts counts;
} LineRecord;

/* One request, lane by lane. */
typedef struct AccessSample {
    uint64_t block;
    uint32_t warp;
    WaveMask lanes;
    /* Global ones differ between runs, but for their low bits and their distances within an allocation. */
    uint64_t addresses[MAX_LANES];
    Cost cost;
} AccessSample;

/* An instruction that has cost more than the ideal, or whose lanes have collided. */
typedef struct AccessRecord {
    uint32_t line; /* the place in LaunchRecord.lines */
    uint32_t instruction;
    Traffic traffic;
    uint32_t element_bytes;
    Cost cost;            /* of those requests alone */
    AccessSample worst;   /* the first of the most wasteful */
    const char *array;    /* the shared variable that it began in, as written; or NULL */
    uint32_t array_start; /* a shared address */
} AccessRecord;

/* A branch, or a call through a pointer, that has diverged. */
typedef struct BranchRecord {
    uint32_t line;
    uint32_t instruction;
    bool ends_loop; /* one of its ways leaves a loop, and another stays */
    uint64_t divergences, idled_lanes;
    /* The first time. `first_way` holds the lowest of `lanes`, and those that went with it. */
    uint64_t block;
    uint32_t warp, ways;
    WaveMask lanes, first_way;
} BranchRecord;

/* What is known of a launch before it runs. */
typedef struct LaunchFacts {
    Dim3 grid, block;
    BlockNeeds needs; /* for occupancy_of */
    uint32_t static_shared_bytes, dynamic_shared_bytes;
    uint32_t local_bytes;                         /* for each thread, without spills */
    uint32_t spill_load_bytes, spill_store_bytes; /* in the code, as the assembler reports them */
    bool registers_estimated;
} LaunchFacts;

/* What the timing model predicts of a launch. They are sums, and in cycles unless named otherwise. All are 0
 * for a launch that was only counted. */
typedef struct Prediction {
    double nanoseconds;
    double cycles, launch_cycles; /* in all, and before its first block */
    double blocks, timed_blocks;
    double active;             /* over SMs */
    double issuing;            /* over schedulers */
    double pipes[PIPE_COUNT];  /* likewise */
    double l1_busy;            /* over SMs */
    double l2_busy, dram_busy; /* of all its parts at once */
    double l1_sectors, l1_hits, l2_sectors, l2_hits;
    double dram_read_bytes, dram_written_bytes;
} Prediction;

static inline void prediction_add(Prediction *sum, const Prediction *more, double times)
{
    for (size_t i = 0; i < sizeof *sum / sizeof(double); i++)
        ((double *)sum)[i] += times * ((const double *)more)[i];
}

static inline bool is_sampled(const Prediction *prediction)
{
    return prediction->timed_blocks < prediction->blocks;
}

typedef struct Bytes {
    const char *at;
    uint32_t size;
} Bytes;

typedef struct LaunchRecord {
    const Device *device;
    uint32_t process;            /* 0 for the first process to have launched a kernel, and so on */
    uint64_t serial;             /* the order of launches in that process */
    const char *kernel, *symbol; /* demangled, and as in the PTX */
    LaunchFacts facts;
    Prediction prediction;
    Counts total;
    VEC(LineRecord) lines; /* those that ran or idled others, by file and line */
    VEC(AccessRecord) accesses;
    VEC(BranchRecord) branches; /* both by instruction */
    Bytes footage;              /* for footage_open; none unless it was filmed */
} LaunchRecord;

/* The record is borrowed for the call. False stops the reading, and sets the error. */
typedef bool RecordVisitor(void *self, const LaunchRecord *record, Error *error);

/* Visits every whole record in the folder, by process and then in the order of launching, with one in memory
 * at a time. What a dying process left unfinished is skipped. */
bool records_read(const char *folder, RecordVisitor *visit, void *self, Error *error);

typedef struct Progress {
    uint64_t launches;                 /* finished, in all processes */
    uint64_t blocks_done, block_count; /* of a launch that is running; no blocks if there is none */
    char kernel[64];
} Progress;

/* It may be called while the processes run. */
Progress records_progress(const char *folder);
