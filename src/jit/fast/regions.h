/* Emitting one region: a loop over warps (regions.c), in it the blocks as flow.h orders them (branches.c),
 * and the places where a warp stops and resumes (stops.c). */
#pragma once

#include "jit/fast/codegen.h"

/* A block's mask means something only while it is running or is among the waiting ones. */
typedef struct Place {
    Label tested, entered; /* for a warp that may have no lanes here, and for one that has */
    Ref mask;
} Place;

typedef struct RegionEmitter {
    FastEmitter fast;
    Builder *b;
    const Plan *plan;
    const Region *region;
    Place *places;                /* by block */
    const uint32_t *stretch_ends; /* by block: 0 unless one starts there */
    Bitset unemitted, occupied;
    Label next_warp, finished;
    /* In unison: */
    Label *region_starts; /* by block */
    Ref *common;          /* by register: the variable that takes it across barriers */
    Ref *at_start;        /* by register: its value as the region starts */
    Ref next_barrier, was_busy;
} RegionEmitter;

Ref mask_variable(RegionEmitter *r, uint32_t block);

/* Where to jump to run `block`, which will then be emitted. */
Label label_of(RegionEmitter *r, uint32_t block, bool has_lanes);

Ref lanes_of_warp(const RegionEmitter *r);
Ref active_lanes_where(RegionEmitter *r, const Operand *predicate);

/* Tells the emitter that this is the block whose lanes are running. */
void begin_block(RegionEmitter *r, uint32_t block);
void emit_instructions(RegionEmitter *r, uint32_t index);
void emit_terminator(RegionEmitter *r, uint32_t index);
void emit_block(RegionEmitter *r, uint32_t index);

/* Takes the running lanes past some blocks. `lanes` are all those that will then be at `to`. */
void leap(RegionEmitter *r, uint32_t from, uint32_t to, Ref lanes);

/* See stretches.c. */
typedef struct Stretch {
    uint32_t entry, end;
    Usage usage;
} Stretch;

#define FOR_EACH_IN_STRETCH(instr, plan, stretch)                                                            \
    for (uint32_t instr##_block = (stretch)->entry + 1; instr##_block < (stretch)->end; instr##_block++)     \
        VEC_FOR_EACH (instr, (plan)->function->blocks.at[instr##_block].instrs)

const uint32_t *find_stretches(const Plan *plan, Arena *arena);

/* In place of the block's terminator. False if the whole warp should go on together. */
bool emit_stretch(RegionEmitter *r, uint32_t entry);

bool suits_single_lanes(const Plan *plan, const Stretch *stretch, Arena *arena);
void emit_single_lanes(RegionEmitter *r, const Stretch *stretch);

/* Emits what stops a warp at the start of a block. False if it always does. */
bool emit_stop(RegionEmitter *r, uint32_t index);
void resume_warp(RegionEmitter *r);

/* `warp` and `event` are of type i64. */
Ref position_pointer(const RegionEmitter *r, Ref warp);
void raise_event(const RegionEmitter *r, Ref event);

void check_cancelled(RegionEmitter *r, uint32_t block);

static inline bool is_kept_once(const Plan *plan, uint32_t reg)
{
    return plan->unison.holds && plan->unison.is_common[reg] && !shape_is_constant(&plan->shapes[reg]);
}

/* Where the running lanes of a stopped warp are kept, and then those that wait. */
Ref record_mask(const RegionEmitter *r, unsigned index);

/* All the regions as one function. */
void emit_block_in_unison(RegionEmitter *r);

void emit_strip(RegionEmitter *r);

void begin_function(RegionEmitter *r, const char *name);

/* It ends at `next_warp` or `finished`, which it makes and leaves empty. */
void emit_warp(RegionEmitter *r, Ref index);
