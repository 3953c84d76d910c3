/* The model's state, from the chip down to the warp. */
#pragma once

#include "profile/counter.h"
#include "timing/memory.h"
#include "timing/sampler.h"

struct Chip {
    const Device *device;
    const Pace *pace;
    Atlas *atlas;
    Memory memory;
    Ticks now; /* of its own: the sum of its launches */
};

#define NO_NEXT UINT32_MAX

/* A request that has been made by the interpreter, and is yet to issue on the model. */
typedef struct Pending {
    uint32_t first_visit, visit_count;
    uint32_t busy; /* ticks of the load-store unit */
    uint32_t next; /* of the same instruction */
    uint8_t traffic;
    bool skips_l1;
    uint64_t mbarrier; /* that a bulk copy signals, or 0 */
} Pending;

enum { GROUP_HISTORY = 8, BLOCK_MBARRIERS = 32 };

typedef struct ModelWarp {
    const Op *op, *end; /* what is left of its segment */
    const Segment *segment;
    Ticks *scoreboard;
    Ticks issued;      /* when it last did */
    Ticks earliest;    /* for the next, whatever that is */
    uint32_t from, to; /* the instructions of the segment that have run */
    uint32_t line;     /* for those that are not the user's */
    uint32_t index, local_line;
    struct ModelBlock *block;
    struct Dispatcher *dispatcher;

    uint32_t *first_accesses; /* by Op.number */
    Pending *accesses;
    Visit *visits;
    uint32_t access_count, access_capacity, visit_count, visit_capacity;

    Ticks written; /* when its stores will have been taken */
    Ticks copied;  /* likewise its asynchronous work */
    Ticks groups[GROUP_HISTORY];
    uint32_t group_count;
    uint64_t awaited; /* the address of an mbarrier, or the nanoseconds of a sleep */
} ModelWarp;

typedef struct Arrival {
    uint64_t mbarrier;
    Ticks time; /* of the latest copy that signals it */
} Arrival;

typedef struct ModelBlock {
    Launch launch;
    Cta *cta;
    struct Tenant *tenant;
    struct Sm *sm;
    uint32_t seat;
    ModelWarp *warps;
    uint64_t waiting; /* the warps that wait for others, or have exited */
    Arrival arrivals[BLOCK_MBARRIERS];
} ModelBlock;

/* A cluster on the model. */
typedef struct Tenant {
    Cluster cluster;
    uint64_t index, work;
    Ticks seated, started;
    Ticks drained; /* when its latest store has left the SM */
    uint32_t running_warps;
    struct Tenant *next_spare, *next;
    ModelBlock blocks[];
} Tenant;

/* A warp that a scheduler can choose. */
typedef struct Candidate {
    Ticks ready; /* NEVER while it waits for others */
    uint32_t gate;
    ModelWarp *warp;
} Candidate;

/* A warp scheduler. */
typedef struct Dispatcher {
    Ticks next;              /* it does nothing before */
    Ticks gates[GATE_COUNT]; /* when each takes another operation */
    Ticks free;              /* when it can issue again */
    const ModelWarp *last;
    uint32_t count, favourite;
    Candidate *candidates; /* the oldest first */
} Dispatcher;

typedef struct Sm {
    Ticks next; /* the least of its dispatchers' */
    Dispatcher *dispatchers;
    uint32_t index, part, turn;
    uint32_t blocks;
    Ticks active_since;
    Cache l1;
    Ticks lsu_busy, port_busy;
    Ticks *in_flight; /* a ring of when each request for a line is answered */
    uint32_t oldest_in_flight;
} Sm;

/* Room for a block. */
typedef struct Seat {
    uint32_t number;
    Ticks since;
} Seat;

enum { RECENT_PLOTS = 8 };

/* An allocation that the launch has touched lately, and between which addresses. */
typedef struct Touched {
    Plot plot;
    uint64_t lowest, highest;
} Touched;

typedef struct Windows Windows;

struct Trial {
    TrialSetup setup;
    Chip *chip;
    const Device *device;
    const Pace *pace;
    const Schedule *schedule;
    Ledger *ledger;
    Listener listener;
    Fault fault;

    Sm *sms;
    uint32_t sm_count; /* that get a block */
    uint32_t warps_per_block, cluster_blocks, blocks_per_sm, local_lines;
    Ticks issue_interval;
    Seat *seats; /* a ring of the free ones */
    uint32_t seat_count, first_free, free_count;
    Tenant *tenants, *spare;
    uint32_t running;
    Ticks start, end, dispatched;
    uint64_t started, cycle;

    ModelWarp *runner; /* while the interpreter runs it */
    Touched touched[RECENT_PLOTS];
    uint32_t latest_touched, next_touched;
    uint64_t migrated_bytes;

    /* Sums for the prediction; those of the chip's are as they were at the start. */
    uint64_t work, polls;
    Ticks active, issuing, l1_busy, gate_busy[GATE_COUNT];
    uint64_t l1_sectors, l1_hits;
    Prediction before;
    uint64_t new_before;

    Sampler sampler;
    Windows *windows; /* NULL unless the launch is filmed */
};

static inline Stall throttle_of(uint32_t gate)
{
    return gate == PIPE_LSU      ? STALL_MIO_THROTTLE
           : gate == GATE_GLOBAL ? STALL_LG_THROTTLE
           : gate == PIPE_TEX    ? STALL_TEX_THROTTLE
                                 : STALL_MATH_THROTTLE;
}

static inline void trial_fail_for_memory(Trial *trial)
{
    trial->fault.kind = FAULT_OUT_OF_MEMORY;
}

/* ---- capture.c: what the interpreter's instructions ask of memory ---- */

Listener capture_listener(Trial *trial);
void capture_settle(Trial *trial);
Arrival *arrival_at(ModelBlock *block, uint64_t mbarrier);

/* ---- load_store.c ---- */

/* These return when the results are there, with the reason for the wait. */
Ticks lsu_access(Trial *trial, Sm *sm, ModelWarp *warp, const Op *op, Ticks now);
Ticks lsu_spill(Trial *trial, Sm *sm, const ModelWarp *warp, const Op *op, Ticks now);
Ticks lsu_pass(Trial *trial, Sm *sm, const Op *op, Ticks now);

/* ---- sm.c ---- */

void sm_admit(Trial *trial, ModelBlock *block, Ticks now);
void sm_run(Trial *trial, Sm *sm, Ticks until);

/* ---- blocks.c ---- */

/* Starts clusters while there are seats for them. */
void start_tenants(Trial *trial, Ticks now);

/* None of its warps can go on: it has finished, or it never will. */
void end_tenant(Trial *trial, Tenant *tenant, Ticks now);
uint64_t free_tenants(Trial *trial);
