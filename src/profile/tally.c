#include "profile/tally.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/bits.h"
#include "base/demangle.h"

bool tally_init(Tally *tally, const CodeMap *map)
{
    *tally = (Tally){
        .map = map,
        .lines = calloc(map->lines.count, sizeof(Counts)),
        .evidence = (Evidence **)calloc(map->instrs.count, sizeof(Evidence *)),
    };
    return tally->lines && tally->evidence;
}

void tally_free(Tally *tally)
{
    for (uint32_t i = 0; tally->evidence && i < tally->map->instrs.count; i++) {
        for (Evidence *evidence; (evidence = tally->evidence[i]); free(evidence))
            tally->evidence[i] = evidence->next;
    }
    free((void *)tally->evidence);
    free(tally->lines);
}

static Evidence *insert_evidence(Tally *tally, Evidence **link)
{
    Evidence *evidence = calloc(1, sizeof *evidence);
    tally->out_of_memory |= !evidence;
    if (!evidence)
        return NULL;
    evidence->next = *link;
    return *link = evidence;
}

/* These two keep their lists sorted, so that it does not show which entry was made first. */
static AccessRecord *find_access(Tally *tally, uint32_t instruction, uint32_t line, Traffic traffic)
{
    Evidence **link = &tally->evidence[instruction];
    for (; *link; link = &(*link)->next) {
        AccessRecord *access = &(*link)->access;
        if (access->line == line && access->traffic == traffic)
            return access;
        if (access->line > line || (access->line == line && access->traffic > traffic))
            break;
    }
    if (!insert_evidence(tally, link))
        return NULL;
    (*link)->access = (AccessRecord){.line = line, .instruction = instruction, .traffic = traffic};
    return &(*link)->access;
}

static BranchRecord *find_branch(Tally *tally, uint32_t instruction, uint32_t line)
{
    Evidence **link = &tally->evidence[instruction];
    while (*link && (*link)->branch.line < line)
        link = &(*link)->next;
    if (*link && (*link)->branch.line == line)
        return &(*link)->branch;
    if (!insert_evidence(tally, link))
        return NULL;
    (*link)->branch = (BranchRecord){
        .line = line, .instruction = instruction, .ends_loop = tally->map->instrs.at[instruction].ends_loop};
    return &(*link)->branch;
}

AccessSample sample_of(const Occasion *occasion, const Request *request, const Cost *cost)
{
    AccessSample sample = {occasion->block, occasion->warp, request->lanes, .cost = *cost};
    FOR_EACH_BIT (lane, request->lanes)
        sample.addresses[lane] = request->addresses[lane];
    return sample;
}

void tally_waste(Tally *tally, const Occasion *occasion, const Request *request, const Cost *cost)
{
    AccessRecord *access = find_access(tally, occasion->instruction, occasion->line, request->traffic);
    if (!access)
        return;
    cost_add(&access->cost, cost);
    if (waste_of(cost) <= waste_of(&access->worst.cost))
        return;
    access->element_bytes = request->bytes;
    access->worst = sample_of(occasion, request, cost);
}

BranchRecord *tally_divergence(Tally *tally, const Occasion *occasion, const WaveMask *ways, unsigned count)
{
    tally->lines[occasion->line].divergent_branches += tally->map->instrs.at[occasion->instruction].is_branch;
    BranchRecord *branch = find_branch(tally, occasion->instruction, occasion->line);
    if (!branch || branch->divergences++)
        return branch;
    branch->block = occasion->block;
    branch->warp = occasion->warp;
    branch->ways = count;
    for (unsigned i = 0; i < count; i++) {
        branch->lanes |= ways[i];
        if (ways[i] >> lowest_lane(branch->lanes) & 1)
            branch->first_way = ways[i];
    }
    return branch;
}

static void add_access(Tally *sum, const AccessRecord *more)
{
    AccessRecord *access = find_access(sum, more->instruction, more->line, more->traffic);
    if (!access)
        return;
    cost_add(&access->cost, &more->cost);
    if (is_worse(&more->worst, &access->worst))
        access->worst = more->worst;
    access->element_bytes = more->element_bytes;
}

static void add_branch(Tally *sum, const BranchRecord *more)
{
    BranchRecord *branch = find_branch(sum, more->instruction, more->line);
    if (!branch)
        return;
    BranchRecord before = *branch;
    if (!before.divergences || more->block < before.block)
        *branch = *more;
    branch->divergences = before.divergences + more->divergences;
    branch->idled_lanes = before.idled_lanes + more->idled_lanes;
}

void tally_add(Tally *sum, const Tally *more)
{
    sum->out_of_memory |= more->out_of_memory;
    for (uint32_t i = 0; i < sum->map->lines.count; i++)
        counts_add(&sum->lines[i], &more->lines[i]);
    for (uint32_t i = 0; i < sum->map->instrs.count; i++) {
        for (const Evidence *evidence = more->evidence[i]; evidence; evidence = evidence->next) {
            if (sum->map->instrs.at[i].is_access)
                add_access(sum, &evidence->access);
            else
                add_branch(sum, &evidence->branch);
        }
    }
}

/* A function's own variable is demangled as "kernel(float*)::tile". */
static const char *variable_name(Arena *arena, const char *symbol)
{
    char *demangled = demangle(symbol);
    const char *name = demangled ? demangled : symbol, *scope = strrchr(name, ':');
    char kept[128];
    snprintf(kept, sizeof kept, "%s", scope ? scope + 1 : name);
    free(demangled);
    return arena_string(arena, kept, strlen(kept));
}

static void name_array(AccessRecord *access, const Program *program, Arena *arena)
{
    uint64_t address = access->worst.addresses[lowest_lane(access->worst.lanes)];
    access->array_start = program->dynamic_shared_start;
    VEC_FOR_EACH (shared, program->shared) {
        if (address - shared->offset < shared->variable->bytes) {
            access->array = variable_name(arena, shared->variable->name);
            access->array_start = shared->offset;
        }
    }
}

/* Returns the place in the record of each line that is there. */
static const uint32_t *describe_lines(const Tally *tally, Arena *arena, LaunchRecord *record)
{
    const CodeMap *map = tally->map;
    uint32_t *places = NEW_ARRAY(arena, uint32_t, map->lines.count);
    for (uint32_t i = 0; i < map->lines.count; i++) {
        const MappedLine *line = &map->lines.at[i];
        places[i] = record->lines.count;
        if (tally->lines[i].warp_instructions)
            VEC_PUSH(arena, record->lines, (LineRecord){line->file, line->line, line->text, tally->lines[i]});
    }
    return places;
}

static void scale_sums(void *sums, size_t bytes, double factor)
{
    for (uint64_t *sum = sums; sum != (uint64_t *)sums + bytes / sizeof *sum; sum++)
        *sum = (uint64_t)llround((double)*sum * factor);
}

void tally_scale(Tally *tally, double factor)
{
    scale_sums(tally->lines, tally->map->lines.count * sizeof(Counts), factor);
    for (uint32_t i = 0; i < tally->map->instrs.count; i++) {
        for (Evidence *evidence = tally->evidence[i]; evidence; evidence = evidence->next) {
            if (tally->map->instrs.at[i].is_access) {
                scale_sums(&evidence->access.cost, sizeof(Cost), factor);
            } else {
                scale_sums(&evidence->branch.divergences, sizeof(uint64_t), factor);
                scale_sums(&evidence->branch.idled_lanes, sizeof(uint64_t), factor);
            }
        }
    }
}

void tally_describe(const Tally *tally, Arena *arena, LaunchRecord *record)
{
    const CodeMap *map = tally->map;
    const uint32_t *places = describe_lines(tally, arena, record);
    for (uint32_t i = 0; i < map->instrs.count; i++) {
        for (const Evidence *evidence = tally->evidence[i]; evidence; evidence = evidence->next) {
            if (map->instrs.at[i].is_access) {
                AccessRecord access = evidence->access;
                access.line = places[access.line];
                if (traffic_is_shared(access.traffic))
                    name_array(&access, map->program, arena);
                VEC_PUSH(arena, record->accesses, access);
            } else {
                BranchRecord branch = evidence->branch;
                branch.line = places[branch.line];
                record->lines.at[branch.line].counts.idled_lanes += branch.idled_lanes;
                VEC_PUSH(arena, record->branches, branch);
            }
        }
    }
    VEC_FOR_EACH (line, record->lines)
        counts_add(&record->total, &line->counts);
}
