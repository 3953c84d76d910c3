/* Turns the requests of the warp that is being run into Pendings, for when their operations issue. */
#include <stdlib.h>

#include "interp/access.h"
#include "ir/spaces.h"
#include "timing/state.h"

enum { FIRST_CAPACITY = 16, FLOAT_ATOMIC_HALVES = 5, SHARED_ATOMIC_PASSES = 2, CONSTANT_PASS_CYCLES = 2 };

static bool make_room(Trial *trial, void **items, uint32_t *capacity, uint32_t wanted, size_t size)
{
    if (wanted <= *capacity)
        return true;
    uint32_t more = MAX(2 * wanted, FIRST_CAPACITY);
    void *grown = reallocarray(*items, more, size);
    if (!grown) {
        trial_fail_for_memory(trial);
        return false;
    }
    *items = grown;
    *capacity = more;
    return true;
}

/* With room for so many visits. NULL if the instruction makes no request of its own. */
static Pending *add_access(Trial *trial, uint32_t instruction, uint32_t visits)
{
    ModelWarp *warp = trial->runner;
    uint32_t number = trial->schedule->instrs.at[instruction].access;
    if (number == NO_ACCESS ||
        !make_room(trial, (void **)&warp->accesses, &warp->access_capacity, warp->access_count + 1,
                   sizeof(Pending)) ||
        !make_room(trial, (void **)&warp->visits, &warp->visit_capacity, warp->visit_count + visits,
                   sizeof(Visit)))
        return NULL;
    Pending *access = &warp->accesses[warp->access_count];
    *access = (Pending){warp->visit_count, .next = warp->first_accesses[number]};
    warp->first_accesses[number] = warp->access_count++;
    return access;
}

static void settle(Trial *trial, const Touched *touched)
{
    if (touched->plot.kind == MEMORY_MANAGED)
        trial->migrated_bytes +=
            atlas_migrate(trial->chip->atlas, touched->lowest, touched->highest + 1, trial->setup.device);
}

void capture_settle(Trial *trial)
{
    for (unsigned i = 0; i < RECENT_PLOTS; i++)
        settle(trial, &trial->touched[i]);
}

static const Plot *plot_at(Trial *trial, uint64_t address)
{
    Touched *touched = &trial->touched[trial->latest_touched];
    for (unsigned i = 0; address - touched->plot.start >= touched->plot.bytes; i++) {
        trial->latest_touched = i < RECENT_PLOTS ? i : trial->next_touched++ % RECENT_PLOTS;
        touched = &trial->touched[trial->latest_touched];
        if (i == RECENT_PLOTS) {
            settle(trial, touched);
            *touched = (Touched){atlas_find(trial->chip->atlas, address), address, address};
            break;
        }
    }
    touched->lowest = MIN(touched->lowest, address);
    touched->highest = MAX(touched->highest, address);
    return &touched->plot;
}

static Visit global_visit(Trial *trial, uint64_t address)
{
    const Plot *plot = plot_at(trial, address);
    return (Visit){(uint32_t)((address + plot->shift) / LINE_BYTES) | FIRST_GLOBAL_LINE,
                   .is_on_host = plot->kind == MEMORY_PINNED || plot->kind == MEMORY_REGISTERED};
}

static Visit *visit_to(ModelWarp *warp, Pending *access, Visit model)
{
    Visit *first = warp->visits + access->first_visit;
    for (Visit *visit = first + access->visit_count; visit-- != first;)
        if (visit->line == model.line)
            return visit;
    warp->visit_count++;
    first[access->visit_count] = model;
    return &first[access->visit_count++];
}

/* Leaves in each visit's `transfers` the lanes that make it. */
static void find_global_visits(Trial *trial, Pending *access, const Request *request)
{
    Visit *visit = NULL;
    uint64_t line = 0;
    FOR_EACH_BIT (lane, request->lanes) {
        uint64_t address = request->addresses[lane];
        if (!visit || address / LINE_BYTES != line)
            visit = visit_to(trial->runner, access, global_visit(trial, address));
        line = address / LINE_BYTES;
        visit->sectors |= (uint8_t)(1U << address / SECTOR_BYTES % LINE_SECTORS);
        visit->transfers++;
    }
}

static void find_local_visits(Trial *trial, Pending *access, const Request *request)
{
    uint32_t first =
        trial->runner->local_line + trial->schedule->spilled_words * trial->device->lanes / WARP_SIZE;
    FOR_EACH_BIT (lane, request->lanes) {
        for (uint64_t done = 0; done < request->bytes; done += WORD_BYTES) {
            uint64_t offset =
                ((request->addresses[lane] + done) / WORD_BYTES * trial->device->lanes + lane) * WORD_BYTES;
            Visit *visit =
                visit_to(trial->runner, access,
                         (Visit){.line = (uint32_t)(first + offset / LINE_BYTES) % FIRST_GLOBAL_LINE});
            visit->sectors |= (uint8_t)(1U << offset / SECTOR_BYTES % LINE_SECTORS);
            visit->transfers++;
        }
    }
}

static uint64_t passes_as(Trial *trial, const Request *request, Traffic traffic, uint32_t bytes)
{
    Request other = *request;
    other.traffic = traffic;
    other.bytes = bytes;
    const MemoryRules *rules = &trial->ledger->rules;
    CostCache *costs = trial->ledger->costs;
    return (trial->device->lanes == WARP_SIZE ? cached_cost(costs, rules, &other, WARP_SIZE)
                                              : cached_cost(costs, rules, &other, MAX_LANES))
        ->units;
}

/* From Volta on, L1 has the banks of shared memory, and looks up four lines at a time unless they collide. */
static Ticks l1_ticks(Trial *trial, const Pending *access, const Request *request, const Cost *cost)
{
    uint32_t lines = access->visit_count;
    Ticks delivery = cycles((uint64_t)trial->device->lanes * MAX(request->bytes, WORD_BYTES)) /
                     trial->pace->l1_bytes_per_cycle;
    if (trial->device->coalescing != COALESCING_SECTORS)
        return MAX(delivery, cycles(trial->device->l1_bytes ? lines : 0));
    Ticks lookups = lines <= 2 && cost->units <= LINE_SECTORS + 1 ? CYCLE : cycles(lines + 3) / 4;
    Ticks passes = lines == 1 ? 0 : cycles(passes_as(trial, request, TRAFFIC_SHARED_LOAD, request->bytes));
    return MAX(MAX(delivery, lookups), passes);
}

/* Each lane's words lie in its own bank. */
static Ticks local_ticks(const Trial *trial, const Pending *access, const Request *request)
{
    Ticks lookups = cycles(access->visit_count) / (trial->device->coalescing == COALESCING_SECTORS ? 4 : 1);
    return MAX(lookups, cycles(MAX(request->bytes / WORD_BYTES, 1)));
}

static bool caches_in_l1(const Trial *trial, const ScheduledInstr *scheduled, const Request *request)
{
    enum { PASCAL = 60 };
    const Device *device = trial->device;
    if (traffic_is_local(request->traffic))
        return true;
    return !request->skips_l1 && (device->coalescing != COALESCING_PARTS || device->capability >= PASCAL ||
                                  scheduled->is_read_only);
}

static void describe_visits(Trial *trial, Pending *access, const ScheduledInstr *scheduled,
                            const Request *request, const Cost *cost)
{
    const Device *device = trial->device;
    bool is_atomic =
        request->traffic == TRAFFIC_GLOBAL_ATOMIC || request->traffic == TRAFFIC_GLOBAL_REDUCTION;
    bool fills_lines = device->coalescing == COALESCING_WAVEFRONT ||
                       (device->coalescing == COALESCING_LINES && !access->skips_l1);
    bool loads = request->traffic == TRAFFIC_GLOBAL_LOAD || request->traffic == TRAFFIC_LOCAL_LOAD;
    uint64_t units = scheduled->is_aggregated ? 1 : cost->units;
    Visit *first = trial->runner->visits + access->first_visit;
    for (Visit *visit = first; visit != first + access->visit_count; visit++) {
        visit->sectors = widened(visit->sectors, loads && fills_lines ? device->line_bytes : SECTOR_BYTES);
        uint64_t share =
            is_atomic || !device->l2_bytes ? units * visit->transfers / lane_count(request->lanes) : 0;
        unsigned sectors = sector_count(visit->sectors), bytes = sectors * SECTOR_BYTES;
        uint64_t repeats = share - MIN(share, sectors);
        visit->gap_bytes = (uint8_t)(bytes - MIN(bytes, visit->transfers * request->bytes));
        visit->transfers =
            (uint16_t)(sectors + (scheduled->is_float_atomic ? repeats * FLOAT_ATOMIC_HALVES / 2 : repeats));
    }
}

static Ticks shared_ticks(Trial *trial, const ScheduledInstr *scheduled, const Request *request,
                          const Cost *cost)
{
    uint64_t passes = scheduled->merged_bytes
                          ? passes_as(trial, request, request->traffic, scheduled->merged_bytes)
                          : cost->units;
    /* There is no such atomic on floats, so lanes that collide go round a loop of compare-and-swap. */
    if (request->traffic == TRAFFIC_SHARED_ATOMIC && scheduled->is_float_atomic)
        passes *= SHARED_ATOMIC_PASSES * (SHARED_ATOMIC_PASSES + passes);
    uint64_t bytes = scheduled->merged_bytes ? scheduled->merged_bytes : request->bytes;
    return MAX(cycles(passes * trial->pace->shared_cycles),
               cycles(trial->device->lanes * bytes) / 2 / trial->pace->l1_bytes_per_cycle);
}

static void on_request(void *self, uint32_t instruction, const Request *request, const Cost *cost)
{
    Trial *trial = self;
    const ScheduledInstr *scheduled = &trial->schedule->instrs.at[instruction];
    bool is_local = traffic_is_local(request->traffic);
    bool has_visits = request->traffic <= TRAFFIC_LOCAL_STORE;
    Pending *access = add_access(trial, instruction,
                                 has_visits * lane_count(request->lanes) *
                                     (is_local ? MAX(request->bytes / WORD_BYTES, 1) : 1));
    if (!access)
        return;
    access->traffic = (uint8_t)request->traffic;
    if (!has_visits) {
        access->busy =
            (uint32_t)(traffic_is_shared(request->traffic) ? shared_ticks(trial, scheduled, request, cost)
                                                           : cycles(cost->units * CONSTANT_PASS_CYCLES));
        return;
    }
    access->skips_l1 = !caches_in_l1(trial, scheduled, request);
    (is_local ? find_local_visits : find_global_visits)(trial, access, request);
    describe_visits(trial, access, scheduled, request, cost);
    access->busy =
        (uint32_t)(is_local ? local_ticks(trial, access, request) : l1_ticks(trial, access, request, cost));
}

/* Of a bulk copy only the end in global memory takes time. It passes by L1. */
static void on_delegation(void *self, uint32_t instruction, const Delegation *delegation)
{
    Trial *trial = self;
    uint64_t address = delegation->address, end = address + delegation->bytes;
    Pending *access = space_reached(delegation->space, address) == SPACE_GLOBAL
                          ? add_access(trial, instruction, (uint32_t)(delegation->bytes / LINE_BYTES + 2))
                          : NULL;
    if (!access)
        return;
    access->traffic = delegation->writes ? TRAFFIC_GLOBAL_STORE : TRAFFIC_GLOBAL_LOAD;
    access->skips_l1 = true;
    access->mbarrier = delegation->signalled
                           ? (uint64_t)((const uint8_t *)delegation->mbarrier - delegation->signalled->shared)
                           : 0;
    for (uint64_t next; address < end; address = next) {
        next = MIN(align_up(address + 1, LINE_BYTES), end);
        Visit visit = global_visit(trial, address);
        visit.sectors = (uint8_t)((2U << (next - 1) / SECTOR_BYTES % LINE_SECTORS) -
                                  (1U << address / SECTOR_BYTES % LINE_SECTORS));
        visit.transfers = (uint16_t)sector_count(visit.sectors);
        trial->runner->visits[trial->runner->visit_count++] = visit;
        access->visit_count++;
    }
}

static void on_wait(void *self, const Site *site, Lanes *const *operands)
{
    const Trial *trial = self;
    const Operand *source = instr_sources(site->instr);
    uint64_t value =
        lane_get(operands[site->instr->destination_count], source->type, first_lane(site->active));
    if (site->instr->op != OP_NANOSLEEP)
        value =
            (value + (source->kind == OPERAND_REGISTER ? (uint64_t)source->value : 0)) & BLOCK_SHARED_MASK;
    trial->runner->awaited = value;
}

Arrival *arrival_at(ModelBlock *block, uint64_t mbarrier)
{
    Arrival *arrival = &block->arrivals[mbarrier / sizeof(uint64_t) % BLOCK_MBARRIERS];
    if (arrival->mbarrier != mbarrier)
        *arrival = (Arrival){.mbarrier = mbarrier};
    return arrival;
}

Listener capture_listener(Trial *trial)
{
    return (Listener){on_request, on_delegation, on_wait, trial};
}
