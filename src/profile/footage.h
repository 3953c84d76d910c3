/* What is kept of a filmed launch, for the HTML report to play back. It holds no pointers, so that it passes
 * between processes as one run of bytes. */
#pragma once

#include "profile/banks.h"

#define NO_ROW UINT32_MAX

typedef enum RowKind { ROW_PLAIN, ROW_BRANCH, ROW_EXIT, ROW_BARRIER, ROW_FUSED } RowKind;

/* One instruction of the PTX. Its strings are places in Footage.strings, where 0 is the empty one. */
typedef struct PtxRow {
    uint32_t text, label;
    uint32_t function; /* given for the first row of each */
    uint32_t file, line;
    RowKind kind;
} PtxRow;

/* Nothing but sums. */
typedef struct RowCounts {
    uint64_t executed, lanes, divergences;
    uint64_t cycles; /* of warps that were to issue it */
} RowCounts;

/* The requests of one row to one kind of memory. Local addresses are given as they lie in memory. */
typedef struct FilmedAccess {
    uint32_t row, element_bytes;
    Traffic traffic;
    Cost cost;
    AccessSample first, worst;
    BankPlan first_plan, worst_plan; /* for shared memory */
} FilmedAccess;

typedef struct WarpSums {
    uint64_t instructions, lanes;
} WarpSums;

/* Times are cycles after the launch's first block was due. `end` is 0 for a block that was not timed. */
typedef struct Sojourn {
    uint64_t start, end;
    uint32_t sm;
} Sojourn;

/* Consecutive rows that some lanes ran together. Only at the last may a guard have held some back. */
typedef struct Passage {
    WaveMask lanes, last_active;
    uint32_t first_row;
    uint16_t rows, repeats;
} Passage;

/* Why a warp was kept. */
typedef enum Pick { PICK_WATCHED, PICK_DIVERGENT, PICK_FIRST, PICK_LONGEST, PICK_LAST, PICK_COUNT } Pick;

typedef struct Trace {
    Pick pick;
    uint32_t warp;
    uint64_t block;
    WarpSums sums; /* of its whole life, even if the passages stop short */
    uint32_t first_passage, passage_count;
} Trace;

/* The farthest that a request had to go. */
typedef enum Reach { REACH_NONE, REACH_SHARED, REACH_L1, REACH_L2, REACH_DRAM } Reach;

enum { REGISTER_NAME_BYTES = 16 };

/* An operation that a scheduler issued. Its warp waited for `reason` from `since` until `ready`, for
 * `throttle` until `open`, and then for its turn. With NO_ROW it is a load from before the window. */
typedef struct Issue {
    uint64_t block;
    uint64_t since, ready, open, issued;
    uint64_t free, done; /* when the pipe takes another, and when the result is there */
    uint32_t row, sectors;
    uint8_t warp, reason, throttle, pipe, reach;
    char awaited[REGISTER_NAME_BYTES], result[REGISTER_NAME_BYTES];
} Issue;

typedef enum Scene { SCENE_WATCHED, SCENE_OPENING, SCENE_MIDDLE, SCENE_COUNT } Scene;

/* All that one scheduler issued between two cycles, and the next of each warp that was waiting at the end. */
typedef struct Window {
    Scene scene;
    uint32_t sm, scheduler;
    uint32_t first_issue, issue_count;
    uint64_t start, end;
} Window;

/* X(type, name). `sojourns` and `warps` cover the same first blocks of the grid. */
// clang-format off
#define FOR_EACH_FOOTAGE_PART(X) \
    X(FootageHeading, heading) \
    X(char, strings) \
    X(PtxRow, rows) \
    X(RowCounts, counts) \
    X(FilmedAccess, accesses) \
    X(Sojourn, sojourns) \
    X(WarpSums, warps) \
    X(Trace, traces) \
    X(Passage, passages) \
    X(Window, windows) \
    X(Issue, issues)
// clang-format on

typedef struct FootageHeading {
    double scale;     /* from the counts of a sample to those of the grid */
    uint64_t horizon; /* the cycle from which blocks run that have no sojourn; or UINT64_MAX */
} FootageHeading;

#define AS_FOOTAGE_PART(Type, name) VEC(Type) name;
typedef struct Footage {
    FOR_EACH_FOOTAGE_PART(AS_FOOTAGE_PART)
} Footage;

Bytes footage_pack(Arena *arena, const Footage *footage);

/* It points into the bytes, which are aligned for any scalar. False if they are cut short. */
bool footage_open(Bytes bytes, Footage *footage);

bool footage_has_watched(const Footage *footage);
