/* Accesses of one block that differ only by constant offsets share the range test of the first. Unrolled
 * loops, stencils and structures are full of them. */
#include "ir/edit.h"
#include "jit/fast/plan.h"

enum { MOST_OPEN = 32, WIDEST_BUNDLE = 1 << 26 };

typedef struct Leader {
    const Instr *instr;
    uint32_t site;
} Leader;

bool is_proven_access(const Plan *plan, const Instr *instr)
{
    const Operand *address = instr_address(instr);
    Shape shape = shape_of_operand(plan->shapes, address);
    int64_t offset = address->kind == OPERAND_REGISTER ? address->value : 0;
    bool reads_parameter = instr->space == SPACE_PARAM && instr->op == OP_LD && !shape.stride;
    uint64_t size = instr->space == SPACE_SHARED ? plan->program->dynamic_shared_start
                    : reads_parameter            ? plan->program->param_bytes
                                                 : 0;
    uint64_t bytes = instr_access_bytes(instr);
    bool is_aligned = !((~shape.zeros | (uint64_t)offset) & (bytes - 1));
    return is_aligned && !shape.step && offset >= 0 && shape.max < size &&
           shape.max + (uint64_t)offset + bytes <= size;
}

static bool can_bundle(const Plan *plan, const Instr *instr)
{
    if (!instr_is_access(instr) || instr_is_guarded(instr))
        return false;
    const Operand *address = instr_address(instr);
    Shape shape = shape_of_operand(plan->shapes, address);
    return (address->kind == OPERAND_REGISTER || address->kind == OPERAND_VARIABLE) &&
           is_linear_access(instr, &shape) && space_of_access(instr, &shape) != SPACE_LOCAL &&
           !is_proven_access(plan, instr);
}

static bool belong_together(const Instr *first, const Instr *second)
{
    const Operand *a = instr_address(first), *b = instr_address(second);
    int64_t distance = (int64_t)((uint64_t)b->value - (uint64_t)a->value);
    return a->kind == b->kind &&
           (a->kind == OPERAND_REGISTER ? a->index == b->index : a->variable == b->variable) &&
           first->space == second->space && instr_access_bytes(first) == instr_access_bytes(second) &&
           distance % instr_access_bytes(first) == 0 && distance > -WIDEST_BUNDLE && distance < WIDEST_BUNDLE;
}

static bool changes_address(const Instr *instr, const Instr *access)
{
    const Operand *address = instr_address(access);
    return address->kind == OPERAND_REGISTER && instr_writes(instr, address->index);
}

static void join(Plan *plan, uint32_t site, const Instr *instr, const Leader *leader)
{
    Bundling *first = &plan->bundlings[leader->site];
    int32_t offset = (int32_t)(instr_address(instr)->value - instr_address(leader->instr)->value);
    plan->bundlings[site] = (Bundling){leader->site, .offset = offset};
    first->low = MIN(first->low, offset);
    first->high = MAX(first->high, offset);
    first->has_followers = true;
}

static void bundle_block(Plan *plan, const Block *block, uint32_t site)
{
    Leader open[MOST_OPEN];
    unsigned count = 0;
    VEC_FOR_EACH (instr, block->instrs) {
        plan->bundlings[site].leader = site;
        if (can_bundle(plan, instr)) {
            unsigned found = 0;
            while (found < count && !belong_together(open[found].instr, instr))
                found++;
            if (found < count)
                join(plan, site, instr, &open[found]);
            else
                open[count < MOST_OPEN ? count++ : site % MOST_OPEN] = (Leader){instr, site};
        }
        for (unsigned i = count; i-- > 0;)
            if (changes_address(instr, open[i].instr))
                open[i] = open[--count];
        site++;
    }
}

void bundle_accesses(Plan *plan, Arena *arena)
{
    plan->bundlings = NEW_ARRAY(arena, Bundling, plan->site_count);
    for (uint32_t block = 0; block < plan->function->blocks.count; block++)
        bundle_block(plan, &plan->function->blocks.at[block], plan->first_site[block]);
}
