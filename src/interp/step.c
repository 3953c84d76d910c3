/* Any one instruction, in full generality and with its events. run.c has shortcuts for the common ones. */
#include "interp/announce.h"
#include "interp/cluster.h"
#include "interp/fault.h"
#include "interp/simd.h"
#include "interp/state.h"

typedef struct Operands {
    Lanes *at[MAX_OPERANDS];
    Lanes scratch[MAX_OPERANDS];
} Operands;

static inline void bind_operands(const WarpState *warp, Strand strand, Operands *operands)
{
    const Instr *instr = step_of(strand)->instr;
    for (unsigned i = 0; i < instr->operand_count; i++)
        operands->at[i] = bound_operand(warp, strand, i, &operands->scratch[i]);
}

static inline Outcome operate(WarpState *warp, Strand strand, LaneMask active, Operands *operands)
{
    const Step *step = step_of(strand);
    const Instr *instr = step->instr;
    uint32_t staged = step->staged[strand.lanes != strand.frame->lanes];
    FOR_EACH_BIT (i, staged)
        operands->at[i] = &operands->scratch[i];
    if (!step->op(instr, operands->at, active, warp->warp))
        return FAULTED;
    FOR_EACH_BIT (i, staged)
        lanes_merge(strand_operand(warp, strand, (unsigned)i), operands->at[i],
                    width_of(instr->operands[i].type), active);
    if (instr->destination_count)
        NOTIFY(warp->cta, on_result, SITE(warp, strand, active), operands->at);
    make_ready(warp, advanced(strand, strand.lanes));
    return GO_ON;
}

Outcome step_screened(WarpState *warp, Strand strand, LaneMask active, LaneMask allowed)
{
    const Step *step = step_of(strand);
    const Instr *instr = step->instr;
    Operands operands;
    bind_operands(warp, strand, &operands);
    for (unsigned i = 0; i < instr->destination_count; i++)
        operands.at[i] = &operands.scratch[i];
    if (allowed && !step->op(instr, operands.at, allowed, warp->warp))
        return FAULTED;
    for (unsigned i = 0; i < instr->destination_count; i++) {
        static const Lanes zeros;
        Width width = width_of(instr->operands[i].type);
        lanes_merge(operands.at[i], &zeros, width, ~allowed);
        lanes_merge(strand_operand(warp, strand, i), operands.at[i], width, active);
    }
    if (instr->destination_count)
        NOTIFY(warp->cta, on_result, SITE(warp, strand, active), operands.at);
    make_ready(warp, advanced(strand, strand.lanes));
    return GO_ON;
}

static const Block *block_of(Strand strand)
{
    return &strand.frame->code->routine->function.blocks.at[step_of(strand)->block];
}

/* `lanes` of the strand, which are some, on their way to this successor of its block. */
static Strand follow_edge(WarpState *warp, Strand strand, LaneMask active, LaneMask lanes, uint32_t successor)
{
    uint32_t block = block_of(strand)->successors.at[successor];
    NOTIFY(warp->cta, on_branch, SITE(warp, strand, active), lanes, block);
    return strand_at(strand.frame, strand.frame->code->blocks[block], lanes);
}

static Outcome close_loop(WarpState *warp, Strand strand)
{
    Strand again = follow_edge(warp, strand, strand.lanes, strand.lanes, 0);
    Outcome outcome = GO_ON;
    if (block_of(strand)->polls)
        outcome = ready_after_poll(warp, again, step_of(strand));
    else
        make_ready(warp, again);
    return is_stopped(warp->cta) ? STOPPED : outcome;
}

static Outcome branch(WarpState *warp, Strand strand, LaneMask taken)
{
    if (taken)
        make_ready(warp, follow_edge(warp, strand, taken, taken, 0));
    if (taken != strand.lanes)
        make_ready(warp, follow_edge(warp, strand, taken, strand.lanes & ~taken, 1));
    return GO_ON;
}

static Outcome branch_by_index(WarpState *warp, Strand strand, const Lanes *indices)
{
    for (LaneMask rest = strand.lanes; rest;) {
        uint32_t index = indices->u32[first_lane(rest)];
        if (index >= block_of(strand)->successors.count) {
            raise_fault(warp->warp, step_of(strand)->instr, first_lane(rest), FAULT_INVALID_PC);
            return FAULTED;
        }
        LaneMask lanes = lanes_equal_to(indices, TYPE_U32, index, rest);
        make_ready(warp, follow_edge(warp, strand, strand.lanes, lanes, index));
        rest &= ~lanes;
    }
    return GO_ON;
}

static Outcome exit_lanes(WarpState *warp, Strand strand)
{
    CtaState *cta = warp->cta;
    NOTIFY(cta, on_exit, SITE(warp, strand, strand.lanes));
    leave_all_frames(warp, strand);
    warp->alive &= ~strand.lanes;
    if (!warp->alive)
        cta->live_warps &= ~(UINT64_C(1) << warp->warp->index);
    if (warp->waiting_count && meet_members(warp) == FAULTED)
        return FAULTED;
    recheck_barriers(warp);
    if (cta->cta.cluster && cta->cta.cluster->has_arrivals)
        recheck_cluster_barrier(cta->cta.cluster);
    if (!cta->live_warps)
        NOTIFY(cta, on_block_end, &cta->cta);
    return GO_ON;
}

static Outcome terminate(WarpState *warp, Strand strand, LaneMask active)
{
    const Instr *instr = step_of(strand)->instr;
    switch (instr->op) {
    case OP_BRA: return block_of(strand)->is_latch ? close_loop(warp, strand) : branch(warp, strand, active);
    case OP_BRX: return branch_by_index(warp, strand, strand_operand(warp, strand, 0));
    case OP_TRAP: raise_fault(warp->warp, instr, first_lane(active), FAULT_TRAP); return FAULTED;
    default: break;
    }
    if (instr->op == OP_EXIT || !strand.frame->caller)
        return exit_lanes(warp, strand);
    NOTIFY(warp->cta, on_return, SITE(warp, strand, active));
    return_to_caller(warp, strand);
    return GO_ON;
}

/* For an instruction that takes the active lanes out of the strand: the others go on without them. */
static Outcome split_off(WarpState *warp, Strand strand, LaneMask active)
{
    make_ready(warp, advanced(strand, strand.lanes & ~active));
    if (!active)
        return GO_ON;
    Strand leaving = part_of(strand, active);
    switch (step_of(strand)->instr->op) {
    case OP_CALL: return call(warp, strand, active);
    case OP_BAR: return wait_at_barrier(warp, leaving);
    case OP_BAR_CLUSTER: return use_cluster_barrier(warp, leaving);
    case OP_ALLOCA: return extend_frame(warp, leaving);
    default: return wait_for_members(warp, leaving);
    }
}

WARP_WIDE static Outcome execute(WarpState *warp, Strand strand)
{
    const Step *step = step_of(strand);
    const Instr *instr = step->instr;
    LaneMask active = instr_is_guarded(instr) ? guarded_lanes(step, strand) : strand.lanes;
    warp->cta->cta.warp_instructions += step->counted;
    warp->cta->has_shown |= step->shows && active;

    Operands operands;
    if (instr->op != OP_CALL)
        bind_operands(warp, strand, &operands);
    if (warp->cta->observer) {
        LaneMask allowed =
            announce(warp->cta, SITE(warp, strand, active), instr->op == OP_CALL ? NULL : operands.at);
        if (allowed != active)
            return step_screened(warp, strand, active, allowed);
    }

    if (op_is(instr->op, OP_IS_TERMINATOR))
        return terminate(warp, strand, active);
    if (!active || op_is(instr->op, OP_IS_SCHEDULES))
        return split_off(warp, strand, active);
    if (op_is(instr->op, OP_IS_WARP_SYNC)) {
        if (active != warp->alive && !members_are_present(warp, part_of(strand, active)))
            return split_off(warp, strand, active);
        NOTIFY(warp->cta, on_warp_sync, warp->warp, active);
    }
    return operate(warp, strand, active, &operands);
}

Outcome step_strand(WarpState *warp, Strand strand)
{
    return execute(warp, strand);
}
