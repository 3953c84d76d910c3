/* The registers that some code names, and how many lanes of them fit in the host's at a time. */
#pragma once

#include "ir/edit.h"
#include "ir/pressure.h"
#include "jit/fast/plan.h"
#include "jit/llvm/builder.h"

typedef struct Used {
    Operand reg;
    uint32_t reads;
    bool is_written;
    bool comes_in, goes_out; /* its value from before may be needed; that which is written may be */
} Used;

typedef struct Usage {
    VEC(Used) registers;
    uint32_t lane_bytes; /* in a run: the most that a lane of the varying ones holds at once */
    uint32_t vector_instrs;
    bool has_long_waits; /* for a division or the like */
} Usage;

/* What serves all the surveys of a kernel. */
typedef struct Surveyor {
    const Plan *plan;
    Arena *arena;
    RegisterCounts counts;
    uint32_t *places; /* by register: in the survey under way, counting from 1 */
    uint8_t *weights; /* by register: 0 unless it is in that survey */
    LiveWeight live;
} Surveyor;

Surveyor surveyor_create(const Plan *plan, Arena *arena);

/* Of consecutive instructions. */
Usage survey_run(Surveyor *s, const Instr *first, const Instr *end);

/* Of the branch that ends `entry`, and of the blocks between that and `end`. */
Usage survey_stretch(Surveyor *s, uint32_t entry, uint32_t end);

/* How many lanes to run at a time. */
unsigned lanes_for_run(const Usage *usage, const Builder *b);
unsigned lanes_for_loop(const Usage *usage, const Plan *plan, const Builder *b);
