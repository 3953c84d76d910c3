/* An SM's schedulers. Each issues from the warp that it issued from last while that is ready, and otherwise
 * from its oldest that is. The interpreter runs a warp one segment ahead of the model. */
#include "interp/stepping.h"
#include "timing/windows.h"

enum { LONGEST_SLEEP_NS = 1000000 };

static Ticks bare(Ticks time)
{
    return time & ~(Ticks)STALL_MASK;
}

static void interpret(Trial *trial, ModelWarp *warp)
{
    Cta *cta = warp->block->cta;
    trial->runner = warp;
    warp->to = warp->from;
    if (!issue_group_run(cta, warp->index, &warp->to, warp->segment->end))
        trial->fault = cta->fault;
    warp->line = counter_line(cta->launch->observer);
    warp->block->tenant->work += warp->to - warp->from;
    trial->work += warp->to - warp->from;
}

/* False if the warp waits for others, or has exited. */
static bool fetch(Trial *trial, ModelWarp *warp)
{
    const Schedule *schedule = trial->schedule;
    uint32_t next = trial->fault.kind ? NO_INSTRUCTION : issue_group_next(warp->block->cta, warp->index);
    if (next == NO_INSTRUCTION)
        return false;
    if (warp->segment && next != warp->to && !warp->segment->is_predicated)
        warp->earliest =
            MAX(warp->earliest, because(warp->issued + cycles(trial->pace->branch_latency), STALL_BRANCH));
    const Segment *segment = warp->segment = &schedule->segments.at[schedule->instrs.at[next].segment];
    warp->op = schedule->ops.at + segment->first_op;
    warp->end = warp->op + segment->op_count;
    warp->from = next;
    warp->to = segment->end;
    warp->access_count = warp->visit_count = 0;
    for (uint32_t i = 0; i < segment->access_count; i++)
        warp->first_accesses[i] = NO_NEXT;
    trial->polls += segment->polls;
    if (!segment->is_live || !segment->op_count)
        interpret(trial, warp);
    return true;
}

static void set_results(const Trial *trial, ModelWarp *warp, const Op *op, Ticks time)
{
    const uint32_t *slots = trial->schedule->slots.at + op->first_slot + op->sources;
    for (unsigned i = 0; i < op->results; i++)
        warp->scoreboard[slots[i]] = time;
}

/* Finds the warp's next operation, and when its operands will be there. */
static Candidate prepare(Trial *trial, ModelWarp *warp)
{
    for (;; warp->op++) {
        while (warp->op == warp->end)
            if (!fetch(trial, warp))
                return (Candidate){NEVER, 0, warp};
        const Op *op = warp->op;
        if (op->instr - warp->from >= warp->to - warp->from)
            continue;
        const uint32_t *slots = trial->schedule->slots.at + op->first_slot;
        Ticks ready = 0;
        for (unsigned i = 0; i < op->sources; i++)
            ready = MAX(ready, warp->scoreboard[slots[i]]);
        if (op->deed != DEED_FOLDED)
            return (Candidate){MAX(ready, warp->earliest), op->gate, warp};
        set_results(trial, warp, op, ready);
    }
}

static void offer(Sm *sm, Dispatcher *dispatcher, Candidate candidate)
{
    dispatcher->next = MIN(dispatcher->next, MAX(bare(candidate.ready), dispatcher->free));
    sm->next = MIN(sm->next, dispatcher->next);
}

void sm_admit(Trial *trial, ModelBlock *block, Ticks now)
{
    Sm *sm = block->sm;
    for (ModelWarp *warp = block->warps; warp != block->warps + trial->warps_per_block; warp++) {
        Dispatcher *dispatcher = &sm->dispatchers[warp->index % trial->device->schedulers];
        for (Dispatcher *other = sm->dispatchers; other != sm->dispatchers + trial->device->schedulers;
             other++)
            dispatcher = other->count < dispatcher->count ? other : dispatcher;
        warp->dispatcher = dispatcher;
        warp->op = warp->end = NULL;
        warp->segment = NULL;
        warp->issued = now - trial->issue_interval;
        warp->earliest = because(now, STALL_WAIT);
        warp->group_count = 0;
        offer(sm, dispatcher, dispatcher->candidates[dispatcher->count++] = prepare(trial, warp));
    }
}

static void wake(Trial *trial, ModelBlock *block, Ticks now)
{
    FOR_EACH_BIT (index, block->waiting) {
        ModelWarp *warp = &block->warps[index];
        if (issue_group_next(block->cta, warp->index) == NO_INSTRUCTION)
            continue;
        Candidate *candidate = warp->dispatcher->candidates;
        while (candidate->warp != warp)
            candidate++;
        warp->earliest =
            MAX(warp->earliest, because(now + cycles(trial->pace->barrier_latency), STALL_BARRIER));
        if ((*candidate = prepare(trial, warp)).ready == NEVER)
            continue;
        block->waiting &= ~(UINT64_C(1) << index);
        block->tenant->running_warps++;
        offer(block->sm, warp->dispatcher, *candidate);
    }
}

/* A warp that now waits at a barrier has not completed it. */
static void run_live(Trial *trial, ModelWarp *warp, Ticks now)
{
    Tenant *tenant = warp->block->tenant;
    const Instr *instr = issue_group_instruction(warp->block->cta, warp->index);
    trial->cycle = trial->setup.first_cycle + (now - trial->start) / CYCLE;
    interpret(trial, warp);
    bool is_barrier = instr->op == OP_BAR || instr->op == OP_BAR_CLUSTER;
    if (is_barrier
            ? issue_group_next(warp->block->cta, warp->index) == NO_INSTRUCTION && instr->mode != MODE_ARRIVE
            : !op_is(instr->op, OP_IS_TERMINATOR))
        return;
    if (is_barrier && instr->mode != MODE_ARRIVE)
        warp->earliest = because(now + cycles(trial->pace->barrier_latency), STALL_BARRIER);
    for (uint32_t rank = 0; rank < trial->cluster_blocks; rank++)
        if (is_barrier || tenant->blocks[rank].waiting)
            wake(trial, &tenant->blocks[rank], now);
}

/* Charges the time since the warp's last issue to the line of the operation that it waited to issue. */
static void account(Trial *trial, const Dispatcher *dispatcher, const Candidate *candidate, Ticks now)
{
    const ModelWarp *warp = candidate->warp;
    const MappedInstr *mapped = &trial->ledger->tally.map->instrs.at[warp->op->instr];
    Counts *counts = &trial->ledger->tally.lines[mapped->is_users ? mapped->line : warp->line];
    Ticks since = warp->issued + trial->issue_interval, ready = MAX(bare(candidate->ready), since);
    Ticks gate = dispatcher->gates[candidate->gate],
          open = gate > dispatcher->free ? MAX(gate, ready) : ready;
    counts->issued++;
    counts->stalls[STALL_SELECTED] += trial->issue_interval;
    counts->stalls[candidate->ready & STALL_MASK] += ready - since;
    counts->stalls[throttle_of(candidate->gate)] += open - ready;
    counts->stalls[STALL_NOT_SELECTED] += now - MIN(open, now);
    if (trial->windows)
        windows_begin_issue(trial, candidate, (Wait){since, ready, open}, now);
}

static Ticks use_pipe(Trial *trial, Sm *sm, Dispatcher *dispatcher, const Op *op, Ticks now)
{
    uint32_t users = op->deed == DEED_SM_WIDE ? trial->device->schedulers : 1;
    Dispatcher *first = op->deed == DEED_SM_WIDE ? sm->dispatchers : dispatcher;
    for (Dispatcher *user = first; user != first + users; user++)
        user->gates[op->gate] = now + op->busy;
    trial->gate_busy[op->gate] += (Ticks)op->busy * users;
    return now + op->latency;
}

static void hold(ModelWarp *warp, Ticks until, Stall reason)
{
    warp->earliest = MAX(warp->earliest, because(until, reason));
}

static Ticks perform(Trial *trial, Sm *sm, ModelWarp *warp, const Op *op, Ticks now)
{
    Dispatcher *dispatcher = warp->dispatcher;
    Ticks done = now + op->latency;
    switch ((Deed)op->deed) {
    case DEED_THREE_READS:
        /* While one warp keeps issuing, some of its operands are still at hand. */
        dispatcher->free += dispatcher->last == warp ? 0 : CYCLE;
        return use_pipe(trial, sm, dispatcher, op, now);
    case DEED_SHUFFLE: return lsu_pass(trial, sm, op, now);
    case DEED_ACCESS:
        done = lsu_access(trial, sm, warp, op, now);
        if (!op->results && op->gate == GATE_GLOBAL && done != now) {
            warp->written = MAX(warp->written, done);
            warp->block->tenant->drained = now + cycles(trial->pace->drain_latency);
        }
        return done;
    case DEED_COPY:
    case DEED_PRODUCT:
        done = op->deed == DEED_COPY ? lsu_access(trial, sm, warp, op, now)
                                     : use_pipe(trial, sm, dispatcher, op, now);
        warp->copied = MAX(warp->copied, done);
        return done;
    case DEED_SPILL:
    case DEED_RELOAD: return lsu_spill(trial, sm, warp, op, now);
    case DEED_FENCE:
        hold(warp,
             MAX(warp->written,
                 now + cycles(op->number ? trial->pace->l2_latency : trial->pace->shared_latency)),
             STALL_MEMBAR);
        return done;
    case DEED_COMMIT: warp->groups[warp->group_count++ % GROUP_HISTORY] = warp->copied; return done;
    case DEED_AWAIT:
        if (op->number < MIN(warp->group_count, GROUP_HISTORY))
            hold(warp, warp->groups[(warp->group_count - 1 - op->number) % GROUP_HISTORY],
                 STALL_LONG_SCOREBOARD);
        return done;
    case DEED_MBARRIER: {
        Arrival *arrival = arrival_at(warp->block, warp->awaited);
        arrival->time = MAX(arrival->time, op->results ? 0 : warp->copied);
        done = lsu_pass(trial, sm, op, now);
        return MAX(done, because(arrival->time, STALL_LONG_SCOREBOARD));
    }
    case DEED_SLEEP:
        hold(warp, now + cycles(MIN(warp->awaited, LONGEST_SLEEP_NS) * trial->device->clock_khz / 1000000),
             STALL_SLEEPING);
        return done;
    default: return use_pipe(trial, sm, dispatcher, op, now);
    }
}

static void issue(Trial *trial, Sm *sm, Dispatcher *dispatcher, Candidate *candidate, Ticks now)
{
    ModelWarp *warp = candidate->warp;
    const Op *op = warp->op;
    warp->earliest = now + trial->issue_interval;
    if (warp->segment->is_live && op + 1 == warp->end)
        run_live(trial, warp, now);
    account(trial, dispatcher, candidate, now);
    dispatcher->free = now + trial->issue_interval;
    Ticks done = perform(trial, sm, warp, op, now);
    set_results(trial, warp, op, done);
    if (trial->windows)
        windows_end_issue(trial, done);
    trial->issuing += dispatcher->free - now;
    dispatcher->next = dispatcher->free;
    dispatcher->last = warp;
    warp->issued = now;
    warp->op++;
    if ((*candidate = prepare(trial, warp)).ready != NEVER)
        return;
    ModelBlock *block = warp->block;
    block->waiting |= UINT64_C(1) << warp->index;
    if (--block->tenant->running_warps == 0)
        end_tenant(trial, block->tenant, now);
}

static Ticks start_of(const Dispatcher *dispatcher, const Candidate *candidate)
{
    return bare(MAX(candidate->ready, dispatcher->gates[candidate->gate]));
}

/* Issues, or else finds when it might. */
static void attend(Trial *trial, Sm *sm, Dispatcher *dispatcher)
{
    Ticks now = dispatcher->next, soonest = NEVER;
    Candidate *candidates = dispatcher->candidates;
    uint32_t chosen = dispatcher->favourite;
    if (chosen >= dispatcher->count || start_of(dispatcher, &candidates[chosen]) > now) {
        for (chosen = 0; chosen < dispatcher->count && soonest > now; chosen++)
            soonest = MIN(soonest, start_of(dispatcher, &candidates[chosen]));
        if (soonest > now) {
            dispatcher->next = soonest;
            return;
        }
        dispatcher->favourite = --chosen;
    }
    issue(trial, sm, dispatcher, &candidates[chosen], now);
}

void sm_run(Trial *trial, Sm *sm, Ticks until)
{
    uint32_t count = trial->device->schedulers;
    while (!trial->fault.kind) {
        /* Ties go round, so that all have a chance at what they share. */
        uint32_t first = sm->turn;
        for (uint32_t i = 1, at = first; i < count; i++) {
            at = at + 1 == count ? 0 : at + 1;
            first = sm->dispatchers[at].next < sm->dispatchers[first].next ? at : first;
        }
        Dispatcher *dispatcher = &sm->dispatchers[first];
        if ((sm->next = dispatcher->next) >= until)
            return;
        Ticks free = dispatcher->free;
        attend(trial, sm, dispatcher);
        if (dispatcher->free != free)
            sm->turn = first + 1 == count ? 0 : first + 1;
    }
}
