/* The dispatcher of blocks: each takes the seat that has been free longest. */
#include <stdlib.h>

#include "timing/windows.h"

static bool furnish(Trial *trial, Tenant *tenant, ModelBlock *block)
{
    const Schedule *schedule = trial->schedule;
    block->tenant = tenant;
    block->launch = *trial->setup.launch;
    block->launch.observer = counter_create(trial->ledger, block->launch.block, &trial->listener);
    block->warps = calloc(trial->warps_per_block, sizeof(ModelWarp));
    if (!block->launch.observer || !block->warps ||
        !cluster_add_block(&tenant->cluster, trial->setup.interpreter, &block->launch))
        return false;
    block->cta = tenant->cluster.blocks[block - tenant->blocks];
    block->cta->modelled_cycle = &trial->cycle;
    for (uint32_t i = 0; i < trial->warps_per_block; i++) {
        Ticks *room = calloc(1, schedule->slot_count * sizeof(Ticks) +
                                    (schedule->most_accesses + 1) * sizeof(uint32_t));
        if (!room)
            return false;
        block->warps[i] = (ModelWarp){.scoreboard = room,
                                      .index = i,
                                      .block = block,
                                      .first_accesses = (uint32_t *)(room + schedule->slot_count)};
    }
    return true;
}

static Tenant *take_tenant(Trial *trial)
{
    Tenant *tenant = trial->spare;
    if (tenant) {
        trial->spare = tenant->next_spare;
        return tenant;
    }
    if (!(tenant = calloc(1, sizeof *tenant + trial->cluster_blocks * sizeof(ModelBlock))))
        return NULL;
    tenant->next = trial->tenants;
    trial->tenants = tenant;
    for (uint32_t rank = 0; rank < trial->cluster_blocks; rank++)
        if (!furnish(trial, tenant, &tenant->blocks[rank]))
            return NULL;
    return tenant;
}

uint64_t free_tenants(Trial *trial)
{
    uint64_t instructions = 0;
    for (Tenant *tenant; (tenant = trial->tenants); free(tenant)) {
        trial->tenants = tenant->next;
        instructions += cluster_clear(&tenant->cluster);
        for (ModelBlock *block = tenant->blocks; block != tenant->blocks + trial->cluster_blocks; block++) {
            for (uint32_t i = 0; block->warps && i < trial->warps_per_block; i++) {
                free(block->warps[i].scoreboard);
                free(block->warps[i].accesses);
                free(block->warps[i].visits);
            }
            free(block->warps);
            free((void *)block->launch.observer);
        }
    }
    return instructions;
}

static void seat_block(Trial *trial, ModelBlock *block)
{
    Seat seat = trial->seats[trial->first_free];
    trial->first_free = (trial->first_free + 1) % trial->seat_count;
    trial->free_count--;
    block->seat = seat.number;
    block->sm = &trial->sms[seat.number % trial->sm_count];
    block->cta->modelled_sm = block->sm->index;
    block->waiting = 0;
    block->tenant->seated = MAX(block->tenant->seated, seat.since);
    for (uint32_t i = 0; i < trial->warps_per_block; i++)
        block->warps[i].local_line =
            (1 + (seat.number * trial->warps_per_block + i) * trial->local_lines) % FIRST_GLOBAL_LINE;
}

static void start_tenant(Trial *trial, Tenant *tenant, Ticks now)
{
    enum { TENTHS = 10 };
    ModelBlock *end = tenant->blocks + trial->cluster_blocks;
    tenant->seated = tenant->work = 0;
    for (ModelBlock *block = tenant->blocks; block != end; block++)
        seat_block(trial, block);
    trial->dispatched = MAX(trial->dispatched, now - TURN) +
                        cycles((uint64_t)trial->pace->block_cycles * trial->cluster_blocks) / TENTHS;
    tenant->started =
        (MAX(trial->dispatched, MAX(now, tenant->seated)) + cycles(trial->pace->block_latency)) &
        ~(Ticks)STALL_MASK;
    tenant->running_warps = trial->warps_per_block * trial->cluster_blocks;
    trial->running++;
    trial->started += trial->cluster_blocks;
    cluster_start(&tenant->cluster, tenant->index);
    for (ModelBlock *block = tenant->blocks; block != end; block++) {
        if (block->sm->blocks++ == 0)
            block->sm->active_since = tenant->started;
        sm_admit(trial, block, tenant->started);
    }
}

/* Until the launch has filled the last cache, that swallows its stores, or gives back those of the launch
 * before. This matters only if it brings in lines at a good part of DRAM's rate. */
static bool has_settled(const Trial *trial, Ticks now)
{
    enum { SLOW_ENOUGH = 4 };
    const Memory *memory = &trial->chip->memory;
    uint64_t lines = memory->new_lines - trial->new_before;
    return lines >= memory->home_lines * 5 / 4 ||
           lines * LINE_SECTORS * memory->dram.sector / memory->dram.channel_count * SLOW_ENOUGH <
               now - trial->start;
}

void start_tenants(Trial *trial, Ticks now)
{
    for (uint64_t index; trial->free_count >= trial->cluster_blocks && !trial->fault.kind &&
                         sampler_next(&trial->sampler, has_settled(trial, now), &index);) {
        Tenant *tenant = take_tenant(trial);
        if (!tenant) {
            trial_fail_for_memory(trial);
            return;
        }
        tenant->index = index;
        start_tenant(trial, tenant, now);
    }
}

static void unseat_block(Trial *trial, ModelBlock *block, Ticks now)
{
    Sm *sm = block->sm;
    for (Dispatcher *dispatcher = sm->dispatchers; dispatcher != sm->dispatchers + trial->device->schedulers;
         dispatcher++) {
        uint32_t kept = 0;
        for (uint32_t i = 0; i < dispatcher->count; i++)
            if (dispatcher->candidates[i].warp->block != block)
                dispatcher->candidates[kept++] = dispatcher->candidates[i];
        dispatcher->count = kept;
    }
    if (trial->windows)
        windows_note_block(trial, block, now);
    if (--sm->blocks == 0)
        trial->active += now - MIN(sm->active_since, now);
    trial->seats[(trial->first_free + trial->free_count++) % trial->seat_count] = (Seat){block->seat, now};
}

void end_tenant(Trial *trial, Tenant *tenant, Ticks now)
{
    if (trial->fault.kind)
        return;
    /* The interpreter knows a deadlock when it sees one, and completes what a block left in flight. */
    if (cluster_resume(&tenant->cluster) == CTA_FAULTED) {
        trial->fault = *tenant->cluster.fault;
        return;
    }
    Ticks end = MAX(now, tenant->drained);
    for (uint32_t rank = 0; rank < trial->cluster_blocks; rank++)
        unseat_block(trial, &tenant->blocks[rank], end);
    sampler_note_end(&trial->sampler, tenant->index, end - MIN(tenant->seated, end), tenant->work);
    trial->end = MAX(trial->end, now);
    trial->running--;
    tenant->next_spare = trial->spare;
    trial->spare = tenant;
    start_tenants(trial, now);
}
