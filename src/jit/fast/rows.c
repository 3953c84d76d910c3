/* How wide a warp's rows should be. Those of the block are the first choice, but a kernel that cuts its index
 * up itself, as in `threadIdx.x / 16`, has linear addresses only in narrower ones. */
#include "ir/edit.h"
#include "jit/fast/plan.h"

enum { MOST_INSTRUCTIONS = 6000 };

/* Very roughly in cycles. */
enum { COST_OF_LANES = 48, COST_OF_STRIDE = 36, COST_OF_ROW = 3, TRIPS = 8 };

static uint64_t cost_of_access(const Plan *plan, const Instr *instr)
{
    Shape address = shape_of_operand(plan->shapes, instr_address(instr));
    if (!is_linear_access(instr, &address))
        return COST_OF_LANES;
    return is_dense_access(instr, address.stride) ? COST_OF_ROW * WARP_SIZE / plan->geometry.row_width
                                                  : COST_OF_STRIDE;
}

static uint64_t cost_of_accesses(const Plan *plan, Arena *arena)
{
    const Block *blocks = plan->function->blocks.at;
    VEC(uint32_t) headers = {0};
    uint64_t cost = 0;
    for (uint32_t index = plan->function->blocks.count; index-- > 0;) {
        while (headers.count && VEC_LAST(headers) > index)
            headers.count--;
        if (blocks[index].is_latch)
            VEC_PUSH(arena, headers, blocks[index].successors.at[0]);
        VEC_FOR_EACH (instr, blocks[index].instrs)
            if ((instr->op == OP_LD || instr->op == OP_ST) && instr->space != SPACE_PARAM)
                cost += cost_of_access(plan, instr) * (1 + (uint64_t)TRIPS * headers.count);
    }
    return cost;
}

static bool cuts_an_index(const Plan *plan)
{
    FOR_EACH_INSTR (instr, plan->function)
        if ((instr->op == OP_AND || instr->op == OP_SHR) &&
            shape_of_operand(plan->shapes, &instr->operands[1]).stride &&
            shape_of_operand(plan->shapes, instr->operands).kind == SHAPE_VARYING)
            return true;
    return false;
}

void choose_rows(Plan *plan, Arena *arena)
{
    analyse_shapes(plan, NULL, arena);
    if (plan->site_count > MOST_INSTRUCTIONS || !rows_follow_block(&plan->geometry) || !cuts_an_index(plan))
        return;
    uint64_t least = cost_of_accesses(plan, arena);
    for (Plan trial = *plan; (trial.geometry.row_width /= 2) >= WARP_SIZE / MAX_ROWS;) {
        analyse_shapes(&trial, NULL, arena);
        uint64_t cost = cost_of_accesses(&trial, arena);
        if (cost < least - least / 8) {
            least = cost;
            *plan = trial;
        }
    }
}
