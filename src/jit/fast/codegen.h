/* Emitting the fast form. */
#pragma once

#include "base/vectors.h"
#include "ir/explanation.h"
#include "jit/emit/emitter.h"
#include "jit/fast/state.h"
#include "jit/fast/usage.h"

/* The outcome of a range test, for the accesses that share it. */
typedef struct RangeTest {
    Ref has_passed;
    Ref rows[MAX_ROWS]; /* the host address of each row's lowest byte */
} RangeTest;

/* What scalars can tell of the block's latest comparison of an index. */
typedef struct Compared {
    const Operand *reg; /* its result; or NULL */
    Ref holds_for_all, holds_for_none;
} Compared;

/* What only the emitter knows, for `softwarp explain`. Both are NULL otherwise. */
typedef struct Notes {
    bool *is_called;  /* by site */
    bool *is_by_lane; /* by block */
} Notes;

typedef struct FastEmitter {
    Emitter emitter; /* first, so that the specialiser can find the rest */
    Builder *b;
    const Plan *plan;
    Arena *arena;
    RangeTest *tests; /* by window */
    Notes notes;
    Surveyor surveyor;
    uint32_t run_count;
    uint32_t *late_in_run; /* by register: the latest run that has it only after its range tests */
    /* Of the function being emitted: */
    Ref line; /* of a strip */
    Ref cta, state, warp_index, record, shared, params;
    const Block *block; /* the one being emitted */
    bool in_tight_loop; /* it is */
    Compared compared;
} FastEmitter;

/* Emits a RegionCode for each region. `context` is the Plan. */
void emit_regions(Builder *b, const void *context, Arena *arena);
void emit_regions_with_notes(Builder *b, const Plan *plan, Notes notes, Arena *arena);

void explain_instructions(const Plan *plan, const Vectors *vectors, Explanation *explanation, Arena *arena);

const char *region_name(Arena *arena, uint32_t index);

/* Consecutive instructions, of which the first has this site. */
void emit_straight_code(FastEmitter *f, const Instr *instr, const Instr *limit, uint32_t site);

/* Emitter.specialise */
bool specialise(Emitter *e, Operation *op);

/* Its parts. Each returns false if it has no better way. */
bool emit_access(FastEmitter *f, Operation *op);
bool emit_cross_lane(FastEmitter *f, Operation *op);
bool emit_index_comparison(FastEmitter *f, Operation *op);

/* The range test of a linear load that is yet to be emitted. */
void test_ahead(FastEmitter *f, const Instr *load, uint32_t site, Label miss);

/* Where the ways after that meet again: for later accesses that share the test. */
void pass_test_on(FastEmitter *f, const Instr *load, uint32_t site, Label from_hit, Label from_miss);

/* A gather's load for the one active lane, whose address is uniform. */
void emit_load_of_lane(FastEmitter *f, Operation *op);

/* Between registers and the warp's record. */
void place_in_record(FastEmitter *f);
void restore_register(FastEmitter *f, uint32_t reg);
void save_register(FastEmitter *f, uint32_t reg);

/* Writes one row of a linear value into an array of SavedRow. */
void store_saved_row(const Builder *b, const Value *value, unsigned row, Ref rows);

#define STATE_FIELD(f, field) ll_field((f)->b, (f)->state, offsetof(BlockState, field))
