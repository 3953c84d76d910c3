/* Each register has one shape, the join of all that is written to it. A write can keep a linear shape only if
 * it may overwrite every lane: so a register varies once it is written while other lanes, waiting elsewhere,
 * still need it. That one rule covers both the join after a divergent branch and the exit of a divergent
 * loop. The analysis starts from the best shapes and lowers them until nothing changes. */
#include "jit/fast/plan.h"

/* A bound that keeps rising belongs to a loop counter. */
enum { MAX_RISES = 3 };

typedef struct Analysis {
    Plan *plan;
    const bool *hopes;
    uint8_t *rises; /* by register */
    bool changed, flow_changed;
} Analysis;

static bool same_shape(const Shape *a, const Shape *b)
{
    return a->kind == b->kind && a->per_row == b->per_row && a->stride == b->stride && a->step == b->step &&
           a->zeros == b->zeros && a->ones == b->ones && a->max == b->max;
}

static void lower(Analysis *a, const Operand *reg, const Shape *written)
{
    Shape *shape = &a->plan->shapes[reg->index];
    Shape joined = shape_join(shape, written);
    if (same_shape(shape, &joined))
        return;
    if (a->rises[reg->index] < MAX_RISES) {
        a->rises[reg->index]++;
    } else {
        if (joined.max != shape->max)
            joined.max = low_bits(type_bits(reg->type));
        if (joined.zeros != shape->zeros)
            joined.zeros &= ~(joined.zeros + 1);
        joined.ones = 0;
    }
    *shape = joined;
    a->changed = true;
}

static void analyse_instr(Analysis *a, uint32_t block, const Instr *instr)
{
    const Plan *plan = a->plan;
    Shape operands[MAX_OPERANDS], guard = shape_of_operand(plan->shapes, &instr->guard);
    for (unsigned i = instr->destination_count; i < instr->operand_count; i++)
        if ((operands[i] = shape_of_operand(plan->shapes, &instr->operands[i])).kind == SHAPE_UNSET)
            return;
    if (guard.kind == SHAPE_UNSET)
        return;

    for (unsigned i = 0; i < instr->destination_count; i++) {
        const Operand *reg = &instr->operands[i];
        if (reg->kind != OPERAND_REGISTER)
            continue;
        Shape shape = infer_result(&plan->geometry, instr, operands, i).shape;
        if (!shape_is_uniform(&guard) || is_live(&plan->liveness, plan->kept[block], reg->index))
            shape = (Shape){SHAPE_VARYING, .zeros = shape.zeros, .max = shape.max};
        lower(a, reg, &shape);
    }
}

static void analyse_branch(Analysis *a, uint32_t block, const Instr *branch)
{
    Plan *plan = a->plan;
    Shape choice = shape_of_operand(plan->shapes, choice_of(branch));
    if (a->hopes && a->hopes[block] && !flow_may_be_split(&plan->flow, block))
        return;
    if (choice.kind != SHAPE_UNSET && !shape_is_uniform(&choice) && !plan->flow.divergent[block])
        plan->flow.divergent[block] = a->changed = a->flow_changed = true;
}

static void update_flow(Plan *plan)
{
    flow_update(&plan->flow);
    for (uint32_t block = 0; block < plan->function->blocks.count; block++) {
        bitset_clear(plan->kept[block]);
        BITSET_FOR_EACH (other, plan->flow.waiting[block])
            bitset_add_all(plan->kept[block], plan->liveness.in[other]);
    }
}

static void settle(Analysis *a)
{
    const Function *function = a->plan->function;
    do {
        if (a->flow_changed)
            update_flow(a->plan);
        a->changed = a->flow_changed = false;
        for (uint32_t block = 0; block < function->blocks.count; block++) {
            VEC_FOR_EACH (instr, function->blocks.at[block].instrs)
                analyse_instr(a, block, instr);
            analyse_branch(a, block, block_terminator(&function->blocks.at[block]));
        }
    } while (a->changed);
}

void analyse_shapes(Plan *plan, const bool *hopes, Arena *arena)
{
    const Function *function = plan->function;
    plan->shapes = NEW_ARRAY(arena, Shape, function->registers.count);
    plan->kept = bitset_array(arena, function->blocks.count, plan->liveness.carried.count);
    plan->flow = flow_create(function, arena);

    /* A register that is read before it is written holds zero, as in the interpreter. */
    BITSET_FOR_EACH (member, plan->liveness.in[0])
        plan->shapes[plan->liveness.carried.at[member]] = shape_constant(0);
    settle(
        &(Analysis){plan, hopes, NEW_ARRAY(arena, uint8_t, function->registers.count), .flow_changed = true});
}
