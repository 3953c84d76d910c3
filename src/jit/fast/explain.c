/* Tells `softwarp explain` what the fast form does with each instruction on the usual paths. */
#include "ir/explanation.h"
#include "jit/fast/codegen.h"
#include "jit/llvm/backend.h"

/* The emitter runs once more, for nothing else. */
static Notes take_notes(const Plan *plan, const Vectors *vectors, Arena *arena)
{
    Notes notes = {NEW_ARRAY(arena, bool, plan->site_count),
                   NEW_ARRAY(arena, bool, plan->function->blocks.count)};
    Builder b;
    backend_begin(&b, vectors);
    emit_regions_with_notes(&b, plan, notes, arena);
    backend_end(&b);
    return notes;
}

static Treatment treatment_of_access(const Plan *plan, const Instr *instr)
{
    Shape address = shape_of_operand(plan->shapes, instr_address(instr));
    bool loads = instr->op == OP_LD;
    if (instr->op == OP_ATOM)
        return TREATED_ATOMIC_LOOP;
    /* Local memory is interleaved by lane. */
    if (space_of_access(instr, &address) == SPACE_LOCAL)
        return loads ? TREATED_VECTOR_LOAD : TREATED_VECTOR_STORE;
    if (!is_linear_access(instr, &address) || !is_dense_access(instr, address.stride))
        return loads ? TREATED_GATHER : TREATED_SCATTER;
    if (!address.stride)
        return instr->space == SPACE_PARAM ? TREATED_SCALAR
               : loads                     ? TREATED_SCALAR_LOAD
                                           : TREATED_SCALAR_STORE;
    if (address.stride == instr_access_bytes(instr))
        return loads ? TREATED_VECTOR_LOAD : TREATED_VECTOR_STORE;
    return loads ? TREATED_STRIDED_LOAD : TREATED_STRIDED_STORE;
}

static Treatment treatment_of(const Plan *plan, Notes notes, uint32_t index, const Instr *instr)
{
    const Block *block = &plan->function->blocks.at[index];
    uint32_t site = plan->first_site[index] + (uint32_t)(instr - block->instrs.at);
    if (notes.is_called[site])
        return TREATED_CALL;
    if (notes.is_by_lane[index])
        return instr->op == OP_LD && instr->space != SPACE_PARAM ? TREATED_LANE_LOAD : TREATED_SCALAR;
    if (instr->op == OP_LD || instr->op == OP_ST || instr->op == OP_ATOM)
        return treatment_of_access(plan, instr);
    if (instr == block_terminator(block)) {
        Shape choice = shape_of_operand(plan->shapes, choice_of(instr));
        return shape_is_uniform(&choice) ? TREATED_SCALAR : TREATED_MASKED_BRANCH;
    }
    if (!instr->destination_count)
        return TREATED_SCALAR;
    Shape shapes[MAX_OPERANDS];
    for (unsigned i = instr->destination_count; i < instr->operand_count; i++)
        shapes[i] = shape_of_operand(plan->shapes, &instr->operands[i]);
    return infer_result(&plan->geometry, instr, shapes, 0).shape.kind == SHAPE_LINEAR ? TREATED_SCALAR
                                                                                      : TREATED_VECTOR;
}

/* Inlined code goes to the innermost line that is the user's. */
static Treated place_instr(const Instr *instr, Treatment treatment)
{
    const SourcePlace *place = instr->loc.source;
    while (place && place->inlined_at && source_is_library(place->file))
        place = place->inlined_at;
    return (Treated){place ? place->file : NULL, place ? place->line : instr->loc.ptx_line, instr->op,
                     treatment};
}

static bool does_nothing(const Block *block, const Instr *instr)
{
    return instr->op == OP_HINT || (instr == block_terminator(block) && block->successors.count < 2);
}

void explain_instructions(const Plan *plan, const Vectors *vectors, Explanation *explanation, Arena *arena)
{
    Notes notes = take_notes(plan, vectors, arena);
    bool *is_usual = NEW_ARRAY(arena, bool, plan->function->blocks.count);
    is_usual[0] = true;
    for (uint32_t index = 0; index < plan->function->blocks.count; index++) {
        const Block *block = &plan->function->blocks.at[index];
        if (!is_usual[index] || block->is_rare)
            continue;
        VEC_FOR_EACH (successor, block->successors)
            is_usual[*successor] = true;
        VEC_FOR_EACH (instr, block->instrs)
            if (!does_nothing(block, instr))
                VEC_PUSH(arena, explanation->instrs,
                         place_instr(instr, treatment_of(plan, notes, index, instr)));
    }
}
