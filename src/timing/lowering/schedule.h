/* What a kernel would cost as machine code: for each straight piece of it, the operations that the assembler
 * would make, in the order that it would give them. It never changes what is executed. */
#pragma once

#include "device/device.h"
#include "ir/program.h"
#include "timing/ticks.h"

/* What an operation queues for: a Pipe, or one of these. */
enum {
    GATE_MULTIPLY =
        PIPE_COUNT, /* the part of the FMA pipe that takes integers, where that is not all of it */
    GATE_GLOBAL,    /* PIPE_LSU, with room for a miss */
    GATE_COUNT,
};

typedef enum Deed {
    DEED_FOLDED, /* it is part of others, and only hands its sources' times on */
    DEED_COMPUTE,
    DEED_THREE_READS, /* likewise, but of more registers than can be read in a cycle */
    DEED_SM_WIDE,     /* likewise, on a unit that the SM's schedulers share */
    DEED_SHUFFLE,     /* a pass through the load-store unit */
    DEED_ACCESS,
    DEED_COPY, /* an asynchronous access */
    DEED_SPILL,
    DEED_RELOAD,
    DEED_FENCE,
    DEED_COMMIT,
    DEED_AWAIT,   /* groups of asynchronous work; `number` of them may remain */
    DEED_PRODUCT, /* an asynchronous one */
    DEED_MBARRIER,
    DEED_SLEEP,
} Deed;

typedef struct Op {
    uint32_t instr;      /* its Site.number */
    uint32_t first_slot; /* in Schedule.slots: its sources, then its results */
    uint8_t sources, results;
    uint8_t gate, deed;
    uint32_t busy, latency; /* ticks. The latency has the reason for which a reader waits. */
    uint32_t number;        /* of an access in its segment, or of a spilled word */
} Op;

/* Instructions that are run in one go, before their operations issue. */
typedef struct Segment {
    uint32_t end; /* the number of the instruction after it */
    uint32_t first_op, op_count, access_count;
    bool is_live; /* one instruction, which runs only as it issues, since others wait for it or it reads a
                     clock */
    bool is_predicated; /* its branch skips so little that it would be no branch */
    bool polls;
} Segment;

#define NO_ACCESS UINT32_MAX

typedef struct ScheduledInstr {
    uint32_t segment;
    uint32_t access;      /* the number of the operation that makes its requests, or NO_ACCESS */
    uint8_t merged_bytes; /* 0 unless it stands for its neighbours too */
    bool is_aggregated;   /* an atomic of which one lane makes the sum */
    bool is_float_atomic, is_read_only;
} ScheduledInstr;

typedef struct Schedule {
    Arena arena;
    VEC(ScheduledInstr) instrs;
    VEC(Segment) segments;
    VEC(Op) ops;
    VEC(uint32_t) slots; /* places in a warp's scoreboard */
    VEC(const char *)
    names; /* of their registers, which the Program owns; NULL for those of lowering's own */
    uint32_t slot_count, most_accesses, spilled_words;
    bool polls, reads_clock;
} Schedule;

/* What the assembler has reported. */
typedef struct Allotment {
    uint32_t registers, spill_load_bytes, spill_store_bytes;
} Allotment;

/* NULL if the host is out of memory. */
Schedule *schedule_create(const Program *program, const Device *device, const Pace *pace,
                          Allotment allotment);
void schedule_free(Schedule *schedule);
