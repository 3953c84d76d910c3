/* What the fast form's code and its engine share while a block runs. It lies at cta_extra. */
#pragma once

#include <setjmp.h>

#include "interp/cta.h"
#include "jit/emit/site.h"
#include "jit/fast/plan.h"

enum {
    MAX_WARPS = 32,      /* of a block */
    WARPS_IN_TURN = 256, /* of a strip: enough for the CPU's prefetchers to get under way */
};

/* A warp's position is the block where it stopped, or one of these. */
enum { POSITION_START = -1, POSITION_FINISHED = -2 };

/* What some warp has done in this round. */
typedef enum Event {
    EVENT_BARRIER,
    EVENT_GAVE_WAY, /* at a poll or a turn */
    EVENT_HAND_OVER,
    EVENT_ABANDONED, /* it faulted, or the launch is cancelled */
    EVENT_COUNT,
} Event;

/* For a barrier's reduction. */
typedef struct Tally {
    uint32_t arrived, yes;
} Tally;

/* The memory that one load or store last went to. Its rows may start at the first `count` aligned addresses
 * from `start`. */
typedef struct Window {
    uint64_t start, count;
    uintptr_t to_host;  /* added to an address, it gives the host's */
    uint64_t opened_at; /* the address that moved it here */
    bool bypasses;      /* its stores go round the caches */
} Window;

typedef struct BlockState BlockState;

/* Runs the warps from `warp` on, for as long as they are at this region's position. Returns the next. */
typedef uint64_t RegionCode(Cta *cta, uint64_t warp);

/* Does an access that is not all in its window, and moves the window. `scratch` has the operands, except that
 * the address of a linear access is a SavedRow for each base. After a fault it does not return: with no way
 * out in the middle of its blocks, LLVM keeps the code's instructions where they are and spills far less. */
typedef void MissHandler(Warp *warp, uint32_t site, LaneMask active, Lanes *scratch);

/* Records the fault of a trap, or of a branch to nowhere, and does not return. */
typedef void TrapHandler(Warp *warp, uint32_t site, LaneMask lanes);

struct BlockState {
    const struct FastEngine *engine;
    const Site *sites;
    MissHandler *miss;
    TrapHandler *trap;
    const atomic_bool *cancelled;
    bool events[EVENT_COUNT];
    Tally arriving, released;
    int32_t positions[WARPS_IN_TURN + 1]; /* the one after the last warp is finished */
    uint8_t trips[MAX_WARPS];             /* round polling loops, across barriers too */
    Strip strip;
    int32_t cancelled_at; /* the block where the code saw that, or POSITION_START */

    /* The engine's own: */
    sigjmp_buf on_fault;
    uint64_t index; /* in the grid */
    bool interpreted, barrier_waits, barrier_open;
    uint8_t split_polls[MAX_WARPS];
};

/* After the BlockState come the windows, then each warp's record. */
static inline size_t window_offset(const Plan *plan, uint32_t site)
{
    return sizeof(BlockState) + plan->windows[site] * sizeof(Window);
}

static inline size_t record_offset(const Plan *plan, uint32_t warp)
{
    size_t first = align_up(sizeof(BlockState) + plan->window_count * sizeof(Window), _Alignof(Lanes));
    return first + (size_t)warp * plan->record_bytes;
}

static inline uint32_t record_count(const Plan *plan)
{
    return plan->takes_turns ? WARPS_IN_TURN : plan->geometry.warp_count;
}

static inline uint32_t history_offset(const Plan *plan, uint32_t site)
{
    return plan->history + plan->windows[site] * (uint32_t)sizeof(uint64_t);
}

/* Where the rows of a linear access lie, around each base. */
typedef struct Footprint {
    int64_t low;    /* from the base to the lowest byte */
    uint64_t bytes; /* how many the code may touch from there */
} Footprint;

/* A whole stride follows each lane's element, so that a row can be loaded as one vector. */
static inline Footprint footprint_of(const Instr *instr, int64_t stride, unsigned row_width)
{
    uint64_t distance = stride < 0 ? -(uint64_t)stride : (uint64_t)stride;
    uint64_t last = MAX(instr_access_bytes(instr), MIN(distance, 32));
    return (Footprint){MIN(stride, 0) * (row_width - 1), distance * (row_width - 1) + last};
}
