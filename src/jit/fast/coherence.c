/* A second copy of the loops whose lanes may part, but seldom do.
 *
 * In `for (i = threadIdx.x; i < n; i += blockDim.x)` lanes can leave at different trips. nvcc makes two loops
 * of it, so the index varies in the second, and its accesses are scattered. In the copy, each such branch
 * asks whether the lanes agree. While they do, indices stay linear and no mask is needed. The first time that
 * they do not, the warp goes over to the original, at the same place. */
#include "ir/edit.h"
#include "ir/passes.h"
#include "jit/fast/flatten.h"
#include "jit/fast/plan.h"

/* In instructions, for a whole kernel. A block brings votes and moves with it. */
enum { MOST_COPIED = 1500, COST_OF_BLOCK = 12 };

typedef struct Copier {
    Arena *arena;
    Function *function;
    Plan wary, hopeful;
    uint32_t *latches; /* by block: that of the loop which it heads, or 0 */
    uint32_t copied;
    /* The stretch at hand: its entry, which is not copied, and the blocks after it. */
    uint32_t entry, end, first_copy;
    Operand *twins; /* by register, for those that it writes */
} Copier;

/* The registers whose lanes may differ because memory's contents do. */
static const bool *find_data(const Plan *plan, Arena *arena)
{
    bool *is_data = NEW_ARRAY(arena, bool, plan->function->registers.count);
    for (bool changed = true; changed;) {
        changed = false;
        FOR_EACH_INSTR (instr, plan->function) {
            bool has_data =
                (!op_is(instr->op, OP_IS_PURE) && instr->op != OP_SREG) || instr_reads_any(instr, is_data);
            for (const Operand *reg = instr->operands; has_data && reg != instr_sources(instr); reg++)
                if (reg->kind == OPERAND_REGISTER && !is_data[reg->index] &&
                    !shape_is_uniform(&plan->shapes[reg->index]))
                    changed = is_data[reg->index] = true;
        }
    }
    return is_data;
}

/* As `lane == 0` does. */
static bool singles_out_a_lane(const Plan *plan, const Block *block, const Operand *predicate)
{
    VEC_FOR_EACH (test, block->instrs)
        if (test->op == OP_SETP && test->operands->index == predicate->index &&
            (test->comparison == COMPARE_EQ || test->comparison == COMPARE_NE))
            return shape_of_operand(plan->shapes, &test->operands[1]).stride !=
                   shape_of_operand(plan->shapes, &test->operands[2]).stride;
    return false;
}

/* The divergent branches that depend on indices alone. NULL if there are none. */
static bool *find_hopes(const Plan *plan, Arena *arena)
{
    const bool *is_data = find_data(plan, arena);
    bool *hopes = NEW_ARRAY(arena, bool, plan->function->blocks.count), any = false;
    for (uint32_t index = 0; index < plan->function->blocks.count; index++) {
        const Block *block = &plan->function->blocks.at[index];
        const Instr *branch = block_terminator(block);
        any |= hopes[index] = plan->flow.divergent[index] && branch->op == OP_BRA &&
                              !is_data[branch->guard.index] &&
                              !singles_out_a_lane(plan, block, &branch->guard);
    }
    return any ? hopes : NULL;
}

static bool is_linear_in(const Plan *plan, const Instr *access)
{
    Shape address = shape_of_operand(plan->shapes, instr_address(access));
    return is_linear_access(access, &address);
}

static bool is_hoped_for(const Copier *c, uint32_t block)
{
    return c->wary.flow.divergent[block] && !c->hopeful.flow.divergent[block];
}

/* A stretch ends after the last access that would become linear: outside its loops, at a block where the warp
 * is whole. No lane may wait in it for another. Returns 0 if there is none. */
static uint32_t find_end(const Copier *c, const bool *is_split, uint32_t count)
{
    uint32_t size = c->copied, end = 0, last_latch = 0;
    bool gains = false;
    for (uint32_t index = c->entry + 1; index < count; index++) {
        const Block *block = &c->function->blocks.at[index];
        if (gains && index > last_latch && (!is_split[index] || index + 1 == count)) {
            end = index;
            gains = false;
        }
        last_latch = MAX(last_latch, c->latches[index]);
        size += block->instrs.count + COST_OF_BLOCK;
        if (size > MOST_COPIED || block->polls)
            break;
        VEC_FOR_EACH (instr, block->instrs) {
            if (op_is(instr->op, OP_IS_CROSS_LANE))
                return end;
            gains |=
                instr_is_access(instr) && is_linear_in(&c->hopeful, instr) && !is_linear_in(&c->wary, instr);
        }
    }
    return end;
}

static uint32_t add_block(const Copier *c, Block block)
{
    VEC_PUSH(c->arena, c->function->blocks, block);
    return c->function->blocks.count - 1;
}

static void rename_operand(const Copier *c, Operand *operand)
{
    if (operand->kind == OPERAND_REGISTER && c->twins[operand->index].kind)
        operand->index = c->twins[operand->index].index;
}

static void add_moves(const Copier *c, Block *block, Bitset live, bool to_twins, SrcLoc loc)
{
    BITSET_FOR_EACH (member, live) {
        uint32_t reg = c->wary.liveness.carried.at[member];
        Operand twin = c->twins[reg], own = register_operand(reg, twin.type);
        if (twin.kind)
            VEC_PUSH(c->arena, block->instrs,
                     register_move(c->arena, to_twins ? twin : own, to_twins ? own : twin, loc));
    }
}

/* Where the copy goes in place of a block: to its copy, or out of the stretch by way of moves. */
static uint32_t target_for(const Copier *c, uint32_t original, SrcLoc loc)
{
    if (original > c->entry && original < c->end)
        return c->first_copy + original - c->entry - 1;
    Block way_out = {0};
    add_moves(c, &way_out, c->wary.liveness.in[original], false, loc);
    block_jump(c->arena, &way_out, original, loc);
    return add_block(c, way_out);
}

static Operand add_vote(const Copier *c, Block *block, Mode mode, Operand predicate, Operand members,
                        SrcLoc loc)
{
    Operand result = add_register(c->arena, c->function, TYPE_PRED);
    VEC_PUSH(c->arena, block->instrs,
             SYNTHETIC(c->arena, OP_VOTE, TYPE_PRED, loc, result, predicate, members));
    VEC_LAST(block->instrs).mode = mode;
    return result;
}

static void end_with_branch(const Copier *c, Block *block, Operand guard, uint32_t taken, uint32_t other,
                            SrcLoc loc)
{
    block_jump(c->arena, block, taken, loc);
    block_terminator(block)->guard = guard;
    VEC_PUSH(c->arena, block->successors, other);
}

/* `block` has lost its branch. It goes on in the copy if all lanes take that, or if none does. */
static void ask_lanes(const Copier *c, Block *block, uint32_t original, Operand guard, const uint32_t *ways,
                      SrcLoc loc)
{
    Operand members = add_register(c->arena, c->function, TYPE_B32);
    VEC_PUSH(c->arena, block->instrs, SYNTHETIC(c->arena, OP_ACTIVEMASK, TYPE_B32, loc, members));
    Operand all = add_vote(c, block, MODE_ALL, guard, members, loc),
            any = add_vote(c, block, MODE_ANY, guard, members, loc);
    Block parted = {.is_rare = true}, not_all = {0};
    add_moves(c, &parted, c->wary.liveness.out[original], false, loc);
    end_with_branch(c, &parted, guard, ways[0], ways[1], loc);
    end_with_branch(c, &not_all, any, add_block(c, parted), target_for(c, ways[1], loc), loc);
    uint32_t taken = target_for(c, ways[0], loc);
    end_with_branch(c, block, all, taken, add_block(c, not_all), loc);
}

static Block redirected(const Copier *c, Block block, uint32_t original)
{
    Instr branch = *block_terminator(&block);
    if (branch.op == OP_BRA && is_hoped_for(c, original)) {
        const uint32_t *ways = block.successors.at;
        block.instrs.count--;
        block.successors = (__typeof__(block.successors)){0};
        ask_lanes(c, &block, original, branch.guard, ways, branch.loc);
        return block;
    }
    VEC_FOR_EACH (successor, block.successors)
        *successor = target_for(c, *successor, branch.loc);
    return block;
}

static void make_twins(Copier *c)
{
    c->twins = NEW_ARRAY(c->arena, Operand, c->function->registers.count);
    for (uint32_t index = c->entry + 1; index < c->end; index++)
        VEC_FOR_EACH (instr, c->function->blocks.at[index].instrs)
            for (const Operand *reg = instr->operands; reg != instr_sources(instr); reg++)
                if (reg->kind == OPERAND_REGISTER && !c->twins[reg->index].kind)
                    c->twins[reg->index] = add_register(c->arena, c->function, reg->type);
}

static void copy_stretch(Copier *c)
{
    Function *function = c->function;
    make_twins(c);
    c->first_copy = function->blocks.count;
    for (uint32_t index = c->entry + 1; index < c->end; index++)
        add_block(c, (Block){0});
    for (uint32_t index = c->entry + 1; index < c->end; index++) {
        Block copy = block_copy(c->arena, &function->blocks.at[index]);
        c->copied += copy.instrs.count + COST_OF_BLOCK;
        VEC_FOR_EACH (instr, copy.instrs) {
            rename_operand(c, &instr->guard);
            FOR_EACH_OPERAND (operand, instr)
                rename_operand(c, operand);
        }
        copy = redirected(c, copy, index);
        function->blocks.at[c->first_copy + index - c->entry - 1] = copy;
    }
    Block entry = function->blocks.at[c->entry];
    Instr branch = entry.instrs.at[--entry.instrs.count];
    add_moves(c, &entry, c->wary.liveness.out[c->entry], true, branch.loc);
    VEC_PUSH(c->arena, entry.instrs, branch);
    entry = redirected(c, entry, c->entry);
    function->blocks.at[c->entry] = entry;
}

bool copy_coherent_loops(Program *flat, Geometry geometry)
{
    Function *function = &flat->routines.at[0]->function;
    Copier c = {&flat->arena, function, .wary = {flat, function, .geometry = geometry}};
    c.wary.liveness = liveness_of(function, c.arena);
    c.hopeful = c.wary;
    analyse_shapes(&c.wary, NULL, c.arena);
    const bool *hopes = find_hopes(&c.wary, c.arena);
    if (!hopes)
        return false;
    analyse_shapes(&c.hopeful, hopes, c.arena);

    const Flow *flow = &c.wary.flow;
    uint32_t count = function->blocks.count;
    bool *is_split = NEW_ARRAY(c.arena, bool, count);
    c.latches = NEW_ARRAY(c.arena, uint32_t, count);
    for (uint32_t index = 0; index < count; index++) {
        is_split[index] = flow_may_be_split(flow, index) || (!flow->reached[index] && index + 1 < count);
        if (function->blocks.at[index].is_latch)
            c.latches[function->blocks.at[index].successors.at[0]] = index;
    }
    for (c.entry = 0; c.entry + 1 < count; c.entry = c.end ? c.end : c.entry + 1) {
        bool may_part = !is_split[c.entry] && (is_split[c.entry + 1] || is_hoped_for(&c, c.entry)) &&
                        function->blocks.at[c.entry].instrs.at->op != OP_BAR;
        c.end = may_part ? find_end(&c, is_split, count) : 0;
        if (c.end)
            copy_stretch(&c);
    }
    return function->blocks.count != count;
}
