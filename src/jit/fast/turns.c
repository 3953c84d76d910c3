/* The trips of a grid-stride loop lie far apart, and a warp that made them all at once would touch a few
 * cache lines in each of many pages. In a strip, the warps take a trip each in turn, and walk memory in long
 * rows. */
#include "ir/edit.h"
#include "jit/fast/plan.h"

/* In instructions. A larger kernel does not wait for memory, and each loop that takes turns copies the code.
 */
enum { MOST_SITES = 1000 };

/* The warps of a strip share one thread's local memory, and atomics keep the interpreter's order. */
static bool can_take_turns(const Plan *plan)
{
    if (!plan->geometry.in_strips || !dim3_is_line(plan->geometry.block) || plan->site_count > MOST_SITES ||
        program_kernel(plan->program)->frame_bytes)
        return false;
    FOR_EACH_INSTR (instr, plan->function)
        if (instr->op == OP_ATOM)
            return false;
    return true;
}

static const bool *find_multiples_of_grid(const Function *function, Arena *arena)
{
    bool *has_grid = NEW_ARRAY(arena, bool, function->registers.count);
    for (bool changed = true; changed;) {
        changed = false;
        FOR_EACH_INSTR (instr, function) {
            bool gives_grid = (instr->op == OP_SREG && instr->special == SPECIAL_NCTAID_X) ||
                              (op_is(instr->op, OP_IS_PURE) && instr_reads_any(instr, has_grid));
            if (gives_grid && instr->operands->kind == OPERAND_REGISTER && !has_grid[instr->operands->index])
                changed = has_grid[instr->operands->index] = true;
        }
    }
    return has_grid;
}

static bool streams_by_grid(const Plan *plan, const Instr *instr, const bool *has_grid)
{
    if (!instr_is_access(instr) || instr_address(instr)->kind != OPERAND_REGISTER)
        return false;
    const Shape *address = &plan->shapes[instr_address(instr)->index];
    return has_grid[instr_address(instr)->index] && is_linear_access(instr, address) && address->stride &&
           is_dense_access(instr, address->stride);
}

static bool is_innermost_stream(const Plan *plan, uint32_t latch, const bool *has_grid)
{
    const Block *blocks = plan->function->blocks.at;
    bool streams = false;
    for (uint32_t index = blocks[latch].successors.at[0]; index < latch; index++) {
        if (blocks[index].is_latch)
            return false;
        VEC_FOR_EACH (instr, blocks[index].instrs)
            streams |= streams_by_grid(plan, instr, has_grid);
    }
    return streams;
}

void find_turns(Plan *plan, Arena *arena)
{
    if (!can_take_turns(plan))
        return;
    const bool *has_grid = find_multiples_of_grid(plan->function, arena);
    for (uint32_t index = 0; index < plan->function->blocks.count; index++) {
        if (plan->function->blocks.at[index].is_latch && plan->flow.reached[index] &&
            is_innermost_stream(plan, index, has_grid)) {
            plan->stops[index] = STOP_TURN;
            plan->takes_turns = true;
        }
    }
}
