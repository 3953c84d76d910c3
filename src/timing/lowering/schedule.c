#include <stdlib.h>

#include "ir/liveness.h"
#include "timing/lowering/draft.h"

enum { FEWEST_SPARE_REGISTERS = 12, LONGEST_PREDICATED = 8, LONGEST_SEGMENT = 4096 };

typedef struct Builder {
    Schedule *schedule;
    const Device *device;
    const Pace *pace;
    Allotment allotment;
    Arena routine_arena, segment_arena;
    /* The routine at hand. */
    const Function *function;
    const RegisterFacts *facts;
    const Pressure *pressures;
    Liveness liveness;
    uint32_t first_slot, next_slot;
    uint32_t *slots; /* by register, plus 1, for those that do not outlive a block */
} Builder;

static bool runs_at_issue(const Instr *instr)
{
    switch (instr->op) {
    case OP_BAR:
    case OP_BAR_CLUSTER:
    case OP_MBARRIER:
    case OP_ASYNC_ARRIVE:
    case OP_NANOSLEEP:
    case OP_RET ... OP_TRAP: return true;
    default: return instr->op == OP_SREG && special_is_clock(instr->special);
    }
}

static uint32_t slot_of(Builder *builder, uint32_t reg, uint32_t first_temporary_slot)
{
    uint32_t own = builder->function->registers.count;
    if (reg >= own)
        return first_temporary_slot + reg - own;
    if (builder->liveness.member[reg] != NOT_CARRIED)
        return builder->first_slot + builder->liveness.member[reg];
    if (!builder->slots[reg])
        builder->slots[reg] = ++builder->next_slot;
    return builder->slots[reg] - 1;
}

static void add_slots(Builder *builder, Registers registers, uint32_t first_temporary_slot)
{
    Schedule *schedule = builder->schedule;
    const Function *function = builder->function;
    VEC_FOR_EACH (reg, registers) {
        VEC_PUSH(&schedule->arena, schedule->slots, slot_of(builder, *reg, first_temporary_slot));
        VEC_PUSH(&schedule->arena, schedule->names,
                 *reg < function->registers.count ? function->registers.at[*reg].name : NULL);
    }
}

static void emit(Builder *builder, const Draft *draft)
{
    Schedule *schedule = builder->schedule;
    uint32_t first_temporary_slot = builder->next_slot;
    builder->next_slot += draft->register_count - builder->function->registers.count;
    VEC_FOR_EACH (node, draft->nodes) {
        Op op = node->op;
        if (op.deed == DEED_FOLDED && !node->results.count)
            continue;
        op.first_slot = schedule->slots.count;
        op.sources = (uint8_t)node->sources.count;
        op.results = (uint8_t)node->results.count;
        add_slots(builder, node->sources, first_temporary_slot);
        add_slots(builder, node->results, first_temporary_slot);
        VEC_PUSH(&schedule->arena, schedule->ops, op);
    }
    schedule->slot_count = MAX(schedule->slot_count, builder->next_slot);
}

static bool skips_little(const Function *function, uint32_t index)
{
    const Block *block = &function->blocks.at[index], *next = block + 1;
    if (block->successors.count != 2 || index + 1 == function->blocks.count || next->is_latch ||
        next->successors.count != 1)
        return false;
    uint32_t join = next->successors.at[0], *ways = block->successors.at;
    return next->instrs.count <= LONGEST_PREDICATED &&
           ((ways[0] == index + 1 && ways[1] == join) || (ways[1] == index + 1 && ways[0] == join));
}

static void add_segment(Builder *builder, uint32_t index, uint32_t from, uint32_t to)
{
    Schedule *schedule = builder->schedule;
    const Block *block = &builder->function->blocks.at[index];
    Pressure pressure = builder->pressures[index];
    uint64_t length = block->instrs.count;
    arena_free(&builder->segment_arena);
    Draft draft = {&builder->segment_arena,
                   schedule,
                   builder->device,
                   builder->pace,
                   builder->function,
                   builder->facts,
                   builder->function->registers.count,
                   block->instrs.at + from,
                   schedule->instrs.count,
                   .count = to - from};
    for (uint32_t i = 0; i < draft.count; i++) {
        VEC_PUSH(&schedule->arena, schedule->instrs,
                 (ScheduledInstr){schedule->segments.count, .access = NO_ACCESS});
        expand(&draft, i);
    }
    merge_neighbours(&draft);
    reorder(&draft,
            MAX(builder->allotment.registers, pressure.carried + FEWEST_SPARE_REGISTERS) - pressure.carried);
    bool is_live = runs_at_issue(draft.instrs);
    if (!is_live)
        insert_spills(&draft, (uint32_t)((uint64_t)pressure.spills * draft.count / length),
                      (uint32_t)((uint64_t)pressure.reloads * draft.count / length));

    uint32_t first_op = schedule->ops.count;
    emit(builder, &draft);
    VEC_PUSH(&schedule->arena, schedule->segments,
             (Segment){schedule->instrs.count, first_op, schedule->ops.count - first_op, draft.access_count,
                       is_live, to == length && skips_little(builder->function, index), block->polls});
    schedule->most_accesses = MAX(schedule->most_accesses, draft.access_count);
    schedule->polls |= block->polls;
    schedule->reads_clock |= is_live && draft.instrs->op == OP_SREG;
}

static void add_block(Builder *builder, uint32_t index)
{
    const Block *block = &builder->function->blocks.at[index];
    builder->next_slot = builder->first_slot + builder->liveness.carried.count;
    for (uint32_t from = 0, to = 1; to <= block->instrs.count; to++) {
        const Instr *last = &block->instrs.at[to - 1];
        if (to == block->instrs.count || to - from == LONGEST_SEGMENT || last->op == OP_CALL ||
            runs_at_issue(last) || runs_at_issue(last + 1)) {
            add_segment(builder, index, from, to);
            from = to;
        }
    }
}

static void add_routine(Builder *builder, const Function *function)
{
    Arena *arena = &builder->routine_arena;
    arena_free(arena);
    builder->function = function;
    builder->facts = find_register_facts(arena, function);
    builder->pressures =
        find_pressures(arena, function, builder->allotment, &builder->schedule->spilled_words);
    builder->liveness = liveness_of(function, arena);
    builder->slots = NEW_ARRAY(arena, uint32_t, function->registers.count);
    builder->first_slot = builder->schedule->slot_count;
    for (uint32_t i = 0; i < function->blocks.count; i++)
        add_block(builder, i);
}

static bool build(Builder *builder, const Program *program)
{
    if (ARENA_EXHAUSTED(&builder->schedule->arena))
        return false;
    if (ARENA_EXHAUSTED(&builder->routine_arena))
        return false;
    if (ARENA_EXHAUSTED(&builder->segment_arena))
        return false;
    VEC_FOR_EACH (routine, program->routines)
        add_routine(builder, &(*routine)->function);
    return true;
}

Schedule *schedule_create(const Program *program, const Device *device, const Pace *pace, Allotment allotment)
{
    Builder builder = {calloc(1, sizeof(Schedule)), device, pace, .allotment = allotment};
    bool is_built = builder.schedule && build(&builder, program);
    arena_free(&builder.routine_arena);
    arena_free(&builder.segment_arena);
    if (is_built)
        return builder.schedule;
    schedule_free(builder.schedule);
    return NULL;
}

void schedule_free(Schedule *schedule)
{
    if (schedule)
        arena_free(&schedule->arena);
    free(schedule);
}
