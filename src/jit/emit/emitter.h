/* Code for one instruction of one warp, in either form. */
#pragma once

#include "ir/liveness.h"
#include "jit/emit/value.h"

typedef struct Emitter Emitter;

/* An instruction being emitted. Its sources have been read; each destination has its shape, and awaits the
 * rest. */
typedef struct Operation {
    const Instr *instr;
    uint32_t site;
    Ref active; /* the guard is applied, and unless the operation is pure some lane is left */
    Value operands[MAX_OPERANDS];
} Operation;

/* Whether an instruction tests its own range, or its result for a double's NaN. In a run with two versions,
 * the usual one trusts both, and the rare one makes calls. */
typedef enum RunVersion { RUN_SINGLE, RUN_USUAL, RUN_RARE } RunVersion;

struct Emitter {
    Rows rows;
    const Function *function;
    const Shape *shapes; /* by register; NULL if they all vary */
    const bool *loose;   /* by register: see nans.h */
    bool *called;        /* by site, or NULL: it notes the instructions that are always calls */
    Value *variables;    /* by register, made at first use in each era */
    uint32_t *eras, era; /* that of each register's variables, and the present one */

    /* Gives the destinations their shapes, and emits what the form has a better way to do. Returns false to
     * have the rest computed as usual: linear results from their sources' bases. NULL if the form has none.
     */
    bool (*specialise)(Emitter *e, Operation *op);

    /* Of the function being emitted: */
    Ref warp, launch, sites, frame_base;
    Ref scratch, scratch_pointers; /* where operands are handed to C; made at first use */
    Label faulted;

    /* Of the block being emitted: */
    Ref active;
    const Liveness *liveness;
    const Bitset *kept; /* the registers whose inactive lanes must survive a write; NULL for none */
    RunVersion version;
};

Emitter emitter_create(const Builder *b, unsigned row_width, const Function *function, Arena *arena);
void emitter_begin_function(Emitter *e);

/* For code that takes no register over from what has been emitted. */
void emitter_forget_registers(Emitter *e);
const Value *register_variables(Emitter *e, uint32_t reg);

/* A varying register is to be read and written there, in this era. */
void place_register(Emitter *e, uint32_t reg, Ref memory);

/* With its `!` applied, if it is a predicate; and with any NaN as the GPU would have it. */
Value read_operand(Emitter *e, const Operand *operand);

/* Any but those that schedule. */
void emit_instruction(Emitter *e, const Instr *instr, uint32_t site);

/* Calls the instruction's warp-wide function. Its destinations must be varying or flat. */
void emit_call(Emitter *e, Operation *op);

/* The parts of that, for calling other C functions. The scratch area is a Lanes for each operand. */
Ref scratch_operand(Emitter *e, unsigned operand);
void pass_operand(Emitter *e, const Operation *op, unsigned operand);
void receive_results(Emitter *e, Operation *op);

/* A uniform result of an operation that ran in the active lanes alone is in those. */
void take_from_active_lane(const Emitter *e, Operation *op);

/* A choice between two ways to the same destinations: the second is emitted out of line. */
typedef struct Detour {
    Label start, end, from_usual;
    Value results[MAX_OPERANDS]; /* of the usual way, with lanes as they are stored */
} Detour;

Detour detour_create(const Emitter *e);
void detour_begin(Emitter *e, Detour *detour, const Operation *op); /* `op` has the usual way's results */
void detour_end(Emitter *e, const Detour *detour, Operation *op);   /* now the detour's; and then either's */
