/* Running many blocks at a time, where none can have to wait: one after another, or in strips. */
#include "interp/async/backlog.h"
#include "jit/fast/engine.h"

static bool call_code(Cta *cta)
{
    BlockState *state = state_of(cta);
    state->engine->start(cta, 0);
    return !state->events[EVENT_ABANDONED];
}

static bool run_blocks(Cta *cta, uint32_t count)
{
    for (BlockState *state = state_of(cta); count > 0; count--, cta->place.x++) {
        state->arriving = (Tally){0};
        if (*state->cancelled || !call_code(cta))
            return false;
        if (cta->backlog)
            backlog_finish(cta);
        if (cta->fault.kind != FAULT_NONE)
            return false;
    }
    return true;
}

/* A warp that the strip's end cuts has a call to itself, since it lacks some lanes. */
static bool run_strip(Cta *cta, uint32_t count)
{
    BlockState *state = state_of(cta);
    const Plan *plan = &state->engine->plan;
    uint64_t width = cta->launch->block.x, reach = plan->takes_turns ? WARPS_IN_TURN : plan->strip_reach;
    uint64_t thread = cta->place.x % STRIP_ALIGNMENT * width, end = thread + count * width;
    cta->place.x -= cta->place.x % STRIP_ALIGNMENT;
    for (uint64_t next; thread < end; thread = next) {
        uint64_t warp = thread / WARP_SIZE, first = warp * WARP_SIZE;
        uint64_t whole_warps = thread == first ? MIN((end - first) / WARP_SIZE, reach) : 0;
        uint64_t warps = MAX(whole_warps, 1);
        next = MIN(first + warps * WARP_SIZE, end);
        LaneMask lanes =
            (LaneMask)(low_bits((unsigned)(next - first)) & ~low_bits((unsigned)(thread - first)));
        state->strip = (Strip){warp, warps, .lanes = lanes};
        if (*state->cancelled || !(plan->takes_turns ? take_turns : call_code)(cta))
            return false;
    }
    return true;
}

/* The fault was recorded as that of a lane in the first warp of the strip's origin. */
static void place_fault_in_strip(Cta *cta)
{
    const Strip *strip = &state_of(cta)->strip;
    Fault *fault = &cta->fault;
    Dim3 block = cta->launch->block;
    uint32_t x =
        (uint32_t)(strip->first_warp + strip->warp) * WARP_SIZE + (uint32_t)dim3_index(block, fault->thread);
    fault->block.x += x / block.x;
    fault->thread = (Dim3){x % block.x, strip->line % block.y, strip->line / block.y};
}

static bool run_all(Cta *cta, uint64_t first, uint64_t end)
{
    bool in_strips = state_of(cta)->engine->plan.geometry.in_strips;
    for (uint32_t count; first < end; first += count) {
        cta_locate(cta, first);
        count = (uint32_t)MIN(MIN(end - first, cta->launch->grid.x - cta->place.x), MAX_STRIP_BLOCKS);
        if (!(in_strips ? run_strip : run_blocks)(cta, count))
            return false;
    }
    return true;
}

CtaStatus fast_run(Cta *cta, uint64_t first, uint64_t end)
{
    BlockState *state = state_of(cta);
    state->events[EVENT_ABANDONED] = false;
    if (!sigsetjmp(state->on_fault, false)) {
        if (run_all(cta, first, end)) {
            atomic_thread_fence(memory_order_seq_cst); /* for the stores that went round the caches */
            return CTA_FINISHED;
        }
    }
    if (cta->fault.kind == FAULT_NONE)
        return CTA_SUSPENDED;
    if (state->engine->plan.geometry.in_strips)
        place_fault_in_strip(cta);
    return CTA_FAULTED;
}
