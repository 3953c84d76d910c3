/* Everything that is decided about a kernel's fast form before code is emitted. The code and the engine that
 * runs it both follow the plan, which is made again when the code comes from the cache. */
#pragma once

#include "interp/lanes.h"
#include "ir/liveness.h"
#include "ir/program.h"
#include "jit/fast/flow.h"
#include "jit/fast/infer.h"

/* Why a warp may stop at the start of a block. */
typedef enum StopKind {
    STOP_NONE,
    STOP_BARRIER,
    STOP_POLL,    /* a polling latch, after some trips */
    STOP_TURN,    /* the latch of a grid-stride loop: see turns.c */
    STOP_MEMBERS, /* a warp-wide operation may name lanes that are elsewhere: only the interpreter can go on
                   */
} StopKind;

/* The code from one place where a warp starts or resumes, up to the next barriers. */
typedef struct Region {
    uint32_t block;
    bool resumes;
    Bitset blocks;
    Bitset written; /* of the carried registers */
} Region;

/* An access's part in a bundle: see bundles.c. */
typedef struct Bundling {
    uint32_t leader;   /* the site that makes its range test, which may be its own */
    int32_t offset;    /* from the leader's address */
    int32_t low, high; /* a leader's: the extremes of its bundle's offsets */
    bool has_followers;
} Bundling;

/* Where all of a block's threads come to the same barriers, native code runs the whole block. */
typedef struct Unison {
    bool holds;
    bool loses_lanes; /* some may have exited before a barrier */
    bool reduces;     /* a barrier does */
    bool *is_common;  /* by register: it is the same in every thread, and is kept once */
    /* By block. If a warp gets through a region without coming to one, the later warps would do nothing
     * either. */
    bool *is_busy;
} Unison;

typedef struct Plan {
    const Program *program; /* flattened */
    const Function *function;
    Geometry geometry;
    Liveness liveness;
    Flow flow;
    Shape *shapes;        /* by register */
    Bitset *kept;         /* by block: the carried registers that lanes waiting elsewhere still need */
    uint32_t *first_site; /* by block: how many instructions come before it */
    uint32_t *windows;    /* by site: which window an access has */
    uint32_t window_count, site_count;
    Bundling *bundlings; /* by site */
    Unison unison;
    uint32_t strip_reach; /* how many warps of a line run before those of the next */
    bool takes_turns;
    bool *in_tight_loop; /* by block: some loop round it can repeat without a barrier */
    StopKind *stops;     /* by block */
    VEC(Region) regions; /* the kernel's start first */
    /* A stopped warp's record: the lanes at its block, then at each waiting block in order; then registers.
     */
    uint32_t *slots;  /* by register: its place in the record, if a stop needs it */
    uint32_t history; /* where it keeps the latest address of each access, for prefetching */
    uint32_t record_bytes, varying_bytes; /* all of it, and the slots of vectors */
} Plan;

/* Fills the zeroed `plan`. False if the code would be too large. */
bool plan_kernel(Plan *plan, const Program *flat, Geometry geometry, Arena *arena);

/* Finds `shapes`, `flow` and `kept`, each of which depends on the others. `hopes` is NULL, or has by block
 * the branches that are to count as uniform while the warp is whole. */
void analyse_shapes(Plan *plan, const bool *hopes, Arena *arena);

/* The other steps. The first may narrow the geometry's rows, and analyses the shapes. */
void choose_rows(Plan *plan, Arena *arena);
void bundle_accesses(Plan *plan, Arena *arena);
void find_turns(Plan *plan, Arena *arena);
void find_unison(Plan *plan, Arena *arena);

/* Whether the shapes alone show that a linear access is aligned and in bounds. */
bool is_proven_access(const Plan *plan, const Instr *instr);

static inline bool is_vector_load(const Plan *plan, const Instr *instr)
{
    if (instr->op != OP_LD || instr->ordering != ORDER_WEAK)
        return false;
    Shape address = shape_of_operand(plan->shapes, instr_address(instr));
    return is_linear_access(instr, &address) && is_dense_access(instr, address.stride) &&
           space_of_access(instr, &address) != SPACE_LOCAL;
}

/* Whether the kernel walks through memory once, in long rows. */
static inline bool plan_streams(const Plan *plan)
{
    return plan->strip_reach > 1;
}

static inline bool may_bypass_caches(const Plan *plan, const Instr *instr, const Shape *address)
{
    return plan_streams(plan) && instr->op == OP_ST && is_linear_access(instr, address) &&
           space_of_access(instr, address) != SPACE_LOCAL && address->stride == instr_access_bytes(instr);
}

static inline const Operand *choice_of(const Instr *terminator)
{
    return terminator->op == OP_BRX ? terminator->operands : &terminator->guard;
}

/* Whether the lanes at `block`, or those that wait while it runs, still need a carried register. */
static inline bool plan_needs(const Plan *plan, uint32_t block, uint32_t member)
{
    return bitset_has(plan->liveness.in[block], member) || bitset_has(plan->kept[block], member);
}

/* A linear register's slot is an array of these, one for each base. */
typedef struct SavedRow {
    uint64_t base;
    uint32_t origin;
} SavedRow;

/* A varying register's slot is the member of Lanes that its type picks. */
static inline uint32_t varying_bytes(Type type)
{
    return type == TYPE_PRED ? sizeof(LaneMask)
                             : WARP_SIZE * (type_bits(type) > 32 ? sizeof(uint64_t) : sizeof(uint32_t));
}

static inline unsigned plan_rows(const Plan *plan, const Shape *shape)
{
    return shape->per_row ? WARP_SIZE / plan->geometry.row_width : 1;
}
