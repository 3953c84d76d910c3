#include "jit/fast/regions.h"

Ref mask_variable(RegionEmitter *r, uint32_t block)
{
    if (!r->places[block].mask)
        r->places[block].mask = ll_variable(r->b, r->b->i32, "lanes");
    return r->places[block].mask;
}

Label label_of(RegionEmitter *r, uint32_t block, bool has_lanes)
{
    Place *place = &r->places[block];
    if (block == flow_exit(&r->plan->flow))
        return r->finished;
    if (!place->entered) {
        place->tested = r->plan->flow.may_be_empty[block] ? ll_label(r->b, "test") : NULL;
        place->entered = ll_label(r->b, "block");
        bitset_add(r->unemitted, block);
    }
    return has_lanes ? place->entered : place->tested;
}

/* `r->occupied` has the blocks where lanes are about to be. */
static void clear_new_masks(RegionEmitter *r, uint32_t from, uint32_t next)
{
    const Flow *flow = &r->plan->flow;
    bitset_add_all(r->occupied, flow->waiting[next]);
    BITSET_FOR_EACH (other, r->occupied)
        if (!bitset_has(flow->waiting[from], other))
            ll_set(r->b, mask_variable(r, other), ll_i32(r->b, 0));
}

void leap(RegionEmitter *r, uint32_t from, uint32_t to, Ref lanes)
{
    bitset_clear(r->occupied);
    clear_new_masks(r, from, to);
    ll_set(r->b, mask_variable(r, to), lanes);
    ll_jump(r->b, label_of(r, to, true));
}

/* Leaves `from` one way. `lanes` has those for each successor, or for the only one that this way takes. */
static void leave(RegionEmitter *r, uint32_t from, int way, const Ref *lanes, uint32_t count)
{
    const Builder *b = r->b;
    const Flow *flow = &r->plan->flow;
    const Block *block = &flow->function->blocks.at[from];
    flow_leave(flow, from, way, r->occupied);
    uint32_t next = bitset_next(r->occupied, 0);
    if (next == BITSET_END) {
        LLVMBuildUnreachable(b->at);
        return;
    }

    clear_new_masks(r, from, next);
    for (uint32_t i = 0; i < count; i++) {
        Ref mask = mask_variable(r, block->successors.at[way == WAY_DIVERGE ? i : (uint32_t)way]);
        ll_set(b, mask, ll_or(b, ll_get(b, mask), lanes[i]));
    }
    ll_jump(b, label_of(r, next, way >= 0 && next == block->successors.at[way]));
}

Ref active_lanes_where(RegionEmitter *r, const Operand *predicate)
{
    Emitter *e = &r->fast.emitter;
    Value holds = read_operand(e, predicate);
    return ll_and(r->b, e->active, mask_of_lanes(e->rows, value_lanes(e->rows, &holds)));
}

static void emit_trap(RegionEmitter *r, uint32_t site, Ref lanes)
{
    const Builder *b = r->b;
    ll_call_rarely(b, ll_load_fixed(b, b->ptr, r->fast.state, offsetof(BlockState, trap)),
                   LL_LIST(Ref, r->fast.emitter.warp, ll_i32(b, site), lanes));
    LLVMBuildUnreachable(b->at);
}

static void emit_branch(RegionEmitter *r, uint32_t block, const Instr *branch)
{
    const Builder *b = r->b;
    Emitter *e = &r->fast.emitter;
    if (r->plan->flow.divergent[block]) {
        Ref taken = active_lanes_where(r, &branch->guard);
        leave(r, block, WAY_DIVERGE, LL_LIST(Ref, taken, ll_xor(b, e->active, taken)));
        return;
    }
    Label not_taken = instr_is_guarded(branch) ? ll_label(b, "else") : NULL;
    const Block *blocks = r->plan->function->blocks.at;
    if (not_taken && blocks[blocks[block].successors.at[0]].is_rare)
        ll_seldom(b, read_operand(e, &branch->guard).base[0], not_taken);
    else if (not_taken)
        ll_proceed_if(b, read_operand(e, &branch->guard).base[0], not_taken);
    leave(r, block, 0, &e->active, 1);
    if (not_taken) {
        ll_move_to(b, not_taken);
        leave(r, block, 1, &e->active, 1);
    }
}

static void emit_indexed_branch(RegionEmitter *r, uint32_t block, const Instr *branch, uint32_t site)
{
    const Builder *b = r->b;
    Emitter *e = &r->fast.emitter;
    uint32_t count = r->plan->function->blocks.at[block].successors.count;
    Value index = read_operand(e, branch->operands);
    Label nowhere = ll_label(b, "nowhere");
    Ref lost = e->active;
    if (r->plan->flow.divergent[block]) {
        Ref indices = value_lanes(e->rows, &index), *lanes = NEW_ARRAY(r->fast.arena, Ref, count);
        for (uint32_t i = 0; i < count; i++) {
            lanes[i] =
                ll_and(b, e->active, ll_to_mask(b, ll_compare(b, LLVMIntEQ, indices, ll_like(indices, i))));
            lost = ll_xor(b, lost, lanes[i]);
        }
        ll_expect(b, ll_is_zero(b, lost), nowhere);
        leave(r, block, WAY_DIVERGE, lanes, count);
    } else {
        Ref table = LLVMBuildSwitch(b->at, index.base[0], nowhere, count);
        for (uint32_t i = 0; i < count; i++) {
            Label target = ll_label(b, "case");
            LLVMAddCase(table, ll_i32(b, i), target);
            ll_move_to(b, target);
            leave(r, block, (int)i, &e->active, 1);
        }
    }
    ll_move_to(b, nowhere);
    emit_trap(r, site, lost);
}

void emit_terminator(RegionEmitter *r, uint32_t index)
{
    const Block *block = &r->plan->function->blocks.at[index];
    const Instr *last = block_terminator(block);
    uint32_t site = r->plan->first_site[index] + block->instrs.count - 1;
    if (last->op == OP_BRA)
        emit_branch(r, index, last);
    else if (last->op == OP_BRX)
        emit_indexed_branch(r, index, last, site);
    else
        emit_trap(r, site, r->fast.emitter.active);
}

void emit_instructions(RegionEmitter *r, uint32_t index)
{
    const Block *block = &r->plan->function->blocks.at[index];
    r->fast.compared.reg = NULL;
    emit_straight_code(&r->fast, block->instrs.at, block_terminator(block), r->plan->first_site[index]);
    if (!emit_stretch(r, index))
        emit_terminator(r, index);
}

Ref lanes_of_warp(const RegionEmitter *r)
{
    const Builder *b = r->b;
    const Geometry *geometry = &r->plan->geometry;
    uint32_t last = geometry->warp_count - 1;
    if (geometry->in_strips && geometry->block.x % WARP_SIZE)
        return ll_load_fixed(b, b->i32, r->fast.state, offsetof(BlockState, strip.lanes));
    if (geometry->in_strips || warp_lanes(geometry->block, last) == ALL_LANES)
        return ll_i32(b, ALL_LANES);
    return ll_select(b, ll_compare(b, LLVMIntEQ, r->fast.warp_index, ll_i64(b, last)),
                     ll_i32(b, warp_lanes(geometry->block, last)), ll_i32(b, ALL_LANES));
}

/* With nobody waiting, not even at the exit, the whole warp is here. */
void begin_block(RegionEmitter *r, uint32_t block)
{
    Emitter *e = &r->fast.emitter;
    e->active = bitset_is_empty(r->plan->flow.waiting[block]) ? lanes_of_warp(r)
                                                              : ll_get(r->b, mask_variable(r, block));
    if (is_part(e->rows))
        e->active = ll_and(r->b, e->active, part_mask(e->rows));
    e->kept = &r->plan->kept[block];
    r->fast.block = &r->plan->function->blocks.at[block];
    r->fast.in_tight_loop = r->plan->in_tight_loop[block];
}

void emit_block(RegionEmitter *r, uint32_t index)
{
    const Builder *b = r->b;
    const Place *place = &r->places[index];
    if (place->tested) {
        Label empty = ll_label(b, "empty");
        ll_move_to(b, place->tested);
        ll_branch(b, ll_is_nonzero(b, ll_get(b, mask_variable(r, index))), place->entered, empty);
        ll_move_to(b, empty);
        leave(r, index, WAY_EMPTY, NULL, 0);
    }
    ll_move_to(b, place->entered);
    begin_block(r, index);
    if (r->was_busy && r->plan->unison.is_busy[index])
        ll_set(b, r->was_busy, ll_const(b->i1, true));
    if (emit_stop(r, index))
        emit_instructions(r, index);
}
