/* Loops that run for a part of the warp at a time, or a lane at a time. A stretch is a branch and the blocks
 * that follow it, up to one where all its lanes meet again. Nothing else leads into it. */
#include "jit/fast/parts.h"
#include "jit/fast/regions.h"

enum { MOST_INSTRUCTIONS = 600, MOST_SITES = 4000 };

static bool is_invisible(const Instr *instr)
{
    return op_is(instr->op, OP_IS_PURE) || instr->op == OP_BRA ||
           (instr->op == OP_LD && instr->ordering == ORDER_WEAK);
}

/* The first and the last of the blocks that lead to one. */
typedef struct Approaches {
    uint32_t first, last;
} Approaches;

static const Approaches *find_approaches(const Function *function, Arena *arena)
{
    Approaches *approaches = NEW_ARRAY(arena, Approaches, function->blocks.count);
    for (uint32_t index = function->blocks.count; index-- > 0;)
        VEC_FOR_EACH (successor, function->blocks.at[index].successors)
            approaches[*successor] = (Approaches){index, MAX(index, approaches[*successor].last)};
    return approaches;
}

/* Where the shortest stretch from `entry` ends, if it has a loop and no lane can see what another does in it.
 * Otherwise 0. */
static uint32_t find_end(const Plan *plan, const Approaches *approaches, uint32_t entry)
{
    uint32_t end = entry + 2, size = 0;
    bool loops = false;
    for (uint32_t index = entry; index < end && end < flow_exit(&plan->flow); index++) {
        const Block *block = &plan->function->blocks.at[index];
        VEC_FOR_EACH (successor, block->successors) {
            if (*successor <= entry)
                return 0;
            end = MAX(end, *successor);
        }
        if (index == entry)
            continue;
        if (approaches[index].first < entry || plan->stops[index] != STOP_NONE)
            return 0;
        end = MAX(end, approaches[index].last + 1);
        loops |= block->is_latch;
        VEC_FOR_EACH (instr, block->instrs)
            if (!is_invisible(instr) || ++size > MOST_INSTRUCTIONS)
                return 0;
    }
    return loops && end < flow_exit(&plan->flow) ? end : 0;
}

const uint32_t *find_stretches(const Plan *plan, Arena *arena)
{
    const Function *function = plan->function;
    const Approaches *approaches = find_approaches(function, arena);
    uint32_t *ends = NEW_ARRAY(arena, uint32_t, function->blocks.count);
    for (uint32_t entry = 0; entry < function->blocks.count && plan->site_count <= MOST_SITES; entry++)
        if (block_terminator(&function->blocks.at[entry])->op == OP_BRA)
            ends[entry] = find_end(plan, approaches, entry);
    return ends;
}

static bool has_only_vector_loads(const Plan *plan, const Stretch *stretch)
{
    FOR_EACH_IN_STRETCH (instr, plan, stretch)
        if (instr->op == OP_LD && !is_vector_load(plan, instr))
            return false;
    return true;
}

static void emit_part(RegionEmitter *r, const Stretch *stretch, Label done)
{
    for (uint32_t block = stretch->entry + 1; block < stretch->end; block++)
        r->places[block] = (Place){0};
    r->places[stretch->end].tested = r->places[stretch->end].entered = done;
    emit_terminator(r, stretch->entry);
    for (uint32_t block; (block = bitset_next(r->unemitted, stretch->entry + 1)) < stretch->end;) {
        bitset_remove(r->unemitted, block);
        emit_block(r, block);
    }
}

static void emit_in_parts(RegionEmitter *r, const Stretch *stretch, unsigned lanes)
{
    const Builder *b = r->b;
    mask_variable(r, stretch->end);
    Place end = r->places[stretch->end];
    Parts parts = split_warp(&r->fast, &stretch->usage, lanes);
    for (unsigned part = 0; part < parts.count; part++) {
        Label done = ll_label(b, "next_part");
        ll_proceed_if(b, ll_is_nonzero(b, lanes_of_part(&parts, part)), done);
        begin_part(&parts, part);
        emit_part(r, stretch, done);
        ll_move_to(b, done);
    }
    join_parts(&parts);
    r->places[stretch->end] = end;
}

bool emit_stretch(RegionEmitter *r, uint32_t entry)
{
    FastEmitter *f = &r->fast;
    Stretch stretch = {entry, .end = is_part(f->emitter.rows) ? 0 : r->stretch_ends[entry]};
    if (!stretch.end)
        return false;
    stretch.usage = survey_stretch(&f->surveyor, entry, stretch.end);
    /* A loop that lanes leave one by one waits for its mask at each trip, however narrow it is. */
    bool is_ragged = false;
    for (uint32_t index = entry + 1; index < stretch.end; index++)
        is_ragged |= r->plan->flow.divergent[index];
    unsigned lanes = is_ragged || !has_only_vector_loads(r->plan, &stretch)
                         ? WARP_SIZE
                         : lanes_for_loop(&stretch.usage, r->plan, r->b);
    bool is_by_lane = is_ragged && suits_single_lanes(r->plan, &stretch, f->arena);
    if (!is_by_lane && lanes == WARP_SIZE)
        return false;

    Ref arrivals = f->emitter.active;
    if (bitset_has(r->plan->flow.waiting[entry], stretch.end))
        arrivals = ll_or(r->b, arrivals, ll_get(r->b, mask_variable(r, stretch.end)));
    if (is_by_lane)
        emit_single_lanes(r, &stretch);
    else
        emit_in_parts(r, &stretch, lanes);
    leap(r, entry, stretch.end, arrivals);
    return true;
}
