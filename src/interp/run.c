/* The tight loop: one strand runs until it splits, waits, or catches up with another. */
#include "interp/announce.h"
#include "interp/simd.h"

/* What stays the same while a strand runs. */
typedef struct Runner {
    Warp *warp;
    uint8_t *registers;
    const uint8_t *constants;
    bool partial; /* other lanes of the frame have values to keep */
} Runner;

LANE_INLINE Runner runner_of(const WarpState *state, Strand strand)
{
    return (Runner){state->warp, strand.frame->registers, state->cta->code->constants,
                    strand.lanes != strand.frame->lanes};
}

/* Most steps have no more operands than this. Binding a few too many is cheaper than counting them. */
enum { USUAL_OPERANDS = 4 };

LANE_INLINE void bind_quick(Lanes **operands, const Step *step, Runner runner)
{
    for (unsigned i = 0; i < QUICK_OPERANDS; i++) {
        if (i == USUAL_OPERANDS && step->operand_count <= USUAL_OPERANDS)
            return;
        operands[i] = lanes_at(runner.constants, runner.registers, step->quick[i]);
    }
}

LANE_INLINE bool operate(const Step *step, Runner runner, LaneMask active)
{
    Lanes *operands[QUICK_OPERANDS];
    bind_quick(operands, step, runner);
    if (step->shows)
        state_of(runner.warp->cta)->has_shown = true;
    uint32_t staged = step->staged[runner.partial];
    if (!staged)
        return step->op(step->instr, operands, active, runner.warp);

    Lanes scratch[QUICK_OPERANDS];
    if (staged == 1) {
        operands[0] = scratch;
        if (!step->op(step->instr, operands, active, runner.warp))
            return false;
        lanes_merge((Lanes *)(runner.registers + step->quick[0]), scratch, step->width, active);
        return true;
    }
    FOR_EACH_BIT (i, staged)
        operands[i] = &scratch[i];
    if (!step->op(step->instr, operands, active, runner.warp))
        return false;
    FOR_EACH_BIT (i, staged)
        lanes_merge((Lanes *)(runner.registers + step->quick[i]), &scratch[i],
                    width_of(step->instr->operands[i].type), active);
    return true;
}

/* The step at or after which the running strand must let the next one have its turn. */
static uintptr_t horizon_of(const WarpState *warp, Strand strand)
{
    if (!warp->ready_count)
        return UINTPTR_MAX;
    const ReadyStrand *next = &warp->ready[warp->ready_count - 1];
    return next->ticket == warp->ticket && next->strand.frame == strand.frame
               ? (uintptr_t)step_of(next->strand)
               : UINTPTR_MAX;
}

/* Runs what has a shortcut, and moves the strand to the first step that has none, or that it must wait at.
 * Returns GO_ON if the strand may run that step, and TURN_OVER if it is another strand's turn. */
LANE_INLINE Outcome run_quickly(WarpState *state, Strand strand, const Step **at, uint64_t *count)
{
    uint8_t *registers = strand.frame->registers;
    Runner runner = runner_of(state, strand);
    uintptr_t horizon = horizon_of(state, strand);
    for (;;) {
        const Step *step = *at;
        for (; step->kind == STEP_OP; step++) {
            *count += step->counted;
            if (!operate(step, runner, strand.lanes))
                return FAULTED;
        }
        *at = step;
        LaneMask active = strand.lanes;
        switch (step->kind) {
        case STEP_WARP_SYNC:
        case STEP_GUARDED:
            if (step->kind == STEP_GUARDED)
                active = guarded_lanes(step, strand);
            else if (active != state->alive)
                return GO_ON;
            if (active && !operate(step, runner, active))
                return FAULTED;
            *at = step + 1;
            break;
        case STEP_NATIVE:
            *count += step->native.counted;
            if (!step->native.run(registers, active, runner.warp, strand.frame->base, step->native.context))
                return FAULTED;
            *at = step + step->native.steps;
            continue;
        case STEP_BRANCH:
            active = guarded_lanes(step, strand);
            if (active == strand.lanes)
                *at = step->targets[0];
            else if (!active)
                *at = step->targets[1];
            else
                return GO_ON;
            break;
        case STEP_LATCH:
            if (is_stopped(state->cta) || *count >= REVIEW_INSTRUCTIONS)
                return GO_ON;
            *at = step->targets[0];
            break;
        case STEP_JUMP: *at = step->targets[0]; break;
        default: return GO_ON;
        }
        *count += step->counted;
        if ((uintptr_t)*at >= horizon)
            return TURN_OVER;
    }
}

WARP_WIDE static Outcome run_strand(WarpState *warp, Strand strand)
{
    uint64_t count = 0;
    const Step *step = step_of(strand);
    Outcome outcome = run_quickly(warp, strand, &step, &count);
    warp->cta->cta.warp_instructions += count;
    strand = strand_at(strand.frame, step, strand.lanes);
    if (outcome == TURN_OVER) {
        make_ready(warp, strand);
        return GO_ON;
    }
    return outcome == FAULTED ? FAULTED : step_strand(warp, strand);
}

/* NULL if the strand splits there, or has more to do than to jump. */
LANE_INLINE const Step *quiet_target(const WarpState *warp, Strand strand, const Step *step)
{
    if (step->kind == STEP_JUMP || (step->kind == STEP_LATCH && !is_stopped(warp->cta)))
        return step->targets[0];
    if (step->kind != STEP_BRANCH)
        return NULL;
    LaneMask taken = guarded_lanes(step, strand);
    return taken == strand.lanes ? step->targets[0] : taken ? NULL : step->targets[1];
}

/* With an observer, only the plainest steps have a shortcut, and the branches that it does not care for. */
WARP_WIDE static Outcome run_observed_strand(WarpState *warp, Strand strand)
{
    CtaState *cta = warp->cta;
    const Observer *observer = cta->observer;
    Runner runner = runner_of(warp, strand);
    Site site = *SITE(warp, strand, strand.lanes);
    uintptr_t horizon = horizon_of(warp, strand);
    for (const Step *step = step_of(strand), *next;; site.number += (uint32_t)(next - step), step = next) {
        bool is_quiet = observer->is_quiet && observer->is_quiet[site.number] &&
                        !(observer->wary_warps >> runner.warp->index & 1);
        next = step->kind == STEP_OP ? step + 1 : is_quiet ? quiet_target(warp, strand, step) : NULL;
        if (!next)
            return step_strand(warp, strand_at(strand.frame, step, strand.lanes));
        cta->cta.warp_instructions += step->counted;
        if (step->kind != STEP_OP) {
            if ((uintptr_t)next < horizon)
                continue;
            make_ready(warp, strand_at(strand.frame, next, strand.lanes));
            return GO_ON;
        }
        Lanes *operands[QUICK_OPERANDS];
        if (!is_quiet) {
            bind_quick(operands, step, runner);
            site.instr = step->instr;
            LaneMask allowed = announce(cta, &site, operands);
            if (allowed != strand.lanes)
                return step_screened(warp, strand_at(strand.frame, step, strand.lanes), strand.lanes,
                                     allowed);
        }
        if (!operate(step, runner, strand.lanes))
            return FAULTED;
        if (!is_quiet && step->instr->destination_count)
            NOTIFY(cta, on_result, &site, operands);
    }
}

bool take_strand(WarpState *warp, Strand *strand)
{
    *strand = take_ready(warp);
    if (!strand->frame)
        strand->frame = enter_kernel(warp, strand->lanes);
    return strand->frame;
}

Outcome step_warp(WarpState *warp)
{
    Strand strand;
    return take_strand(warp, &strand) ? step_strand(warp, strand) : FAULTED;
}

static bool passes_review(CtaState *state)
{
    const Reviewer *reviewer = &state->cta.launch->reviewer;
    state->next_review = state->cta.warp_instructions + REVIEW_INSTRUCTIONS;
    return !reviewer->may_go_on || state->cta.fault.kind != FAULT_NONE ||
           reviewer->may_go_on(reviewer->self, &state->cta);
}

Outcome run_warp(WarpState *warp)
{
    Outcome outcome = GO_ON;
    while (outcome == GO_ON && warp->ready_count) {
        Strand strand;
        if (!take_strand(warp, &strand))
            return FAULTED;
        outcome = warp->cta->observer ? run_observed_strand(warp, strand) : run_strand(warp, strand);
        if (warp->cta->cta.warp_instructions >= warp->cta->next_review && !passes_review(warp->cta))
            return STOPPED;
    }
    return outcome;
}
