#include "jit/fast/plan.h"

#include "ir/edit.h"

/* Past this, compiling takes longer than the general form loses. Regions overlap, so it counts an instruction
 * once for each that holds it. */
enum { MAX_EMITTED = 80000 };

static StopKind stop_at(const Plan *plan, uint32_t index)
{
    const Block *block = &plan->function->blocks.at[index];
    Opcode first = block->instrs.at[0].op;
    if (!plan->flow.reached[index])
        return STOP_NONE;
    if (first == OP_BAR)
        return STOP_BARRIER;
    if (block->polls)
        return STOP_POLL;
    return op_is(first, OP_IS_WARP_SYNC) && flow_may_be_split(&plan->flow, index) ? STOP_MEMBERS : STOP_NONE;
}

/* Adds the blocks that can run before the next barrier. */
static void find_blocks(const Plan *plan, const Region *region, Bitset unvisited)
{
    bitset_add(unvisited, region->block);
    bitset_add(region->blocks, region->block);
    for (uint32_t block; (block = bitset_next(unvisited, 0)) != BITSET_END;) {
        bitset_remove(unvisited, block);
        bool passes = (plan->stops[block] != STOP_BARRIER && plan->stops[block] != STOP_TURN) ||
                      (block == region->block && region->resumes);
        flow_leave(&plan->flow, block, passes ? WAY_DIVERGE : WAY_EMPTY, plan->flow.scratch);
        bitset_add_all_but(unvisited, plan->flow.scratch, region->blocks);
        bitset_add_all(region->blocks, plan->flow.scratch);
    }
}

/* Returns about how many instructions the region's code has. */
static uint32_t add_region(Plan *plan, Arena *arena, uint32_t start, bool resumes)
{
    const Liveness *liveness = &plan->liveness;
    uint32_t block_count = plan->function->blocks.count, size = 0;
    Region region = {start, resumes, bitset_new(arena, block_count),
                     bitset_new(arena, liveness->carried.count)};
    find_blocks(plan, &region, bitset_new(arena, block_count));
    if (!resumes)
        bitset_add_all(region.written, liveness->in[0]);

    BITSET_FOR_EACH (block, region.blocks) {
        VEC_FOR_EACH (instr, plan->function->blocks.at[block].instrs)
            for (const Operand *reg = instr->operands; reg != instr_sources(instr); reg++)
                if (reg->kind == OPERAND_REGISTER && liveness->member[reg->index] != NOT_CARRIED)
                    bitset_add(region.written, liveness->member[reg->index]);
        size +=
            plan->function->blocks.at[block].instrs.count + plan->function->blocks.at[block].successors.count;
        BITSET_FOR_EACH (other, plan->flow.waiting[block])
            size++;
    }
    BITSET_FOR_EACH (block, region.blocks)
        if (plan->stops[block] != STOP_NONE)
            BITSET_FOR_EACH (member, region.written)
                size += plan_needs(plan, block, member);
    VEC_PUSH(arena, plan->regions, region);
    return size;
}

static uint32_t slot_bytes(const Plan *plan, uint32_t reg)
{
    const Shape *shape = &plan->shapes[reg];
    if (shape->kind == SHAPE_LINEAR)
        return plan_rows(plan, shape) * sizeof(SavedRow);
    return MAX(varying_bytes(plan->function->registers.at[reg].type), (uint32_t)sizeof(SavedRow));
}

/* The small slots come first and together, since most regions touch little else. */
static void lay_out_record(Plan *plan, Arena *arena)
{
    const Function *function = plan->function;
    Bitset saved = bitset_new(arena, plan->liveness.carried.count);
    uint32_t masks = 1;
    for (uint32_t block = 0; block < function->blocks.count; block++) {
        if (plan->stops[block] == STOP_NONE)
            continue;
        uint32_t count = 1;
        BITSET_FOR_EACH (other, plan->flow.waiting[block])
            count++;
        masks = MAX(masks, count);
        bitset_add_all(saved, plan->liveness.in[block]);
        bitset_add_all(saved, plan->kept[block]);
    }

    plan->slots = NEW_ARRAY(arena, uint32_t, function->registers.count);
    uint64_t end = align_up(masks * sizeof(LaneMask), sizeof(SavedRow));
    for (int large = 0; large <= 1; large++, end = align_up(end, _Alignof(Lanes))) {
        BITSET_FOR_EACH (member, saved) {
            uint32_t reg = plan->liveness.carried.at[member], bytes = slot_bytes(plan, reg);
            if ((bytes > _Alignof(Lanes)) == large) {
                plan->slots[reg] = (uint32_t)end;
                end += bytes;
                plan->varying_bytes += large ? bytes : 0;
            }
        }
    }
    plan->history = (uint32_t)end;
    plan->record_bytes = (uint32_t)align_up(end + plan->window_count * sizeof(uint64_t), _Alignof(Lanes));
}

/* Whether a trip round the loop can avoid every barrier. */
static bool is_tight(const Plan *plan, uint32_t latch, Bitset reached, Bitset unvisited)
{
    const Block *blocks = plan->function->blocks.at;
    bitset_clear(reached);
    bitset_clear(unvisited);
    bitset_add(unvisited, blocks[latch].successors.at[0]);
    for (uint32_t block; (block = bitset_next(unvisited, 0)) <= latch;) {
        bitset_remove(unvisited, block);
        bitset_add(reached, block);
        VEC_FOR_EACH (successor, blocks[block].successors)
            if (plan->stops[block] != STOP_BARRIER && !bitset_has(reached, *successor))
                bitset_add(unvisited, *successor);
    }
    return bitset_has(reached, latch);
}

static void find_tight_loops(Plan *plan, Arena *arena)
{
    const Block *blocks = plan->function->blocks.at;
    uint32_t count = plan->function->blocks.count;
    Bitset reached = bitset_new(arena, count), unvisited = bitset_new(arena, count);
    plan->in_tight_loop = NEW_ARRAY(arena, bool, count);
    for (uint32_t latch = 0; latch < count; latch++)
        if (blocks[latch].is_latch && is_tight(plan, latch, reached, unvisited))
            for (uint32_t block = blocks[latch].successors.at[0]; block <= latch; block++)
                plan->in_tight_loop[block] = true;
}

/* Other kernels do better in the order of their blocks, whose lines tend to use the same memory. */
static bool only_streams(const Plan *plan)
{
    if (dim3_is_line(plan->geometry.block))
        return true;
    for (uint32_t block = 0; block < plan->function->blocks.count; block++) {
        VEC_FOR_EACH (instr, plan->function->blocks.at[block].instrs) {
            if (!op_is(instr->op, OP_IS_READS | OP_IS_WRITES))
                continue;
            if (!instr_is_access(instr) || plan->in_tight_loop[block])
                return false;
            Shape address = shape_of_operand(plan->shapes, instr_address(instr));
            if (!is_linear_access(instr, &address) || !is_dense_access(instr, address.stride))
                return false;
        }
    }
    return true;
}

static void number_sites(Plan *plan, Arena *arena)
{
    VEC(uint32_t) windows = {0};
    plan->first_site = NEW_ARRAY(arena, uint32_t, plan->function->blocks.count);
    for (uint32_t block = 0; block < plan->function->blocks.count; block++) {
        plan->first_site[block] = windows.count;
        VEC_FOR_EACH (instr, plan->function->blocks.at[block].instrs) {
            VEC_PUSH(arena, windows, plan->window_count);
            plan->window_count += instr_is_access(instr);
        }
    }
    plan->windows = windows.at;
    plan->site_count = windows.count;
}

bool plan_kernel(Plan *plan, const Program *flat, Geometry geometry, Arena *arena)
{
    const Function *function = &program_kernel(flat)->function;
    uint32_t count = function->blocks.count;
    plan->program = flat;
    plan->function = function;
    plan->geometry = geometry;
    plan->liveness = liveness_of(function, arena);
    number_sites(plan, arena);
    choose_rows(plan, arena);
    bundle_accesses(plan, arena);

    plan->stops = NEW_ARRAY(arena, StopKind, count);
    for (uint32_t block = 0; block < count; block++)
        plan->stops[block] = stop_at(plan, block);
    find_tight_loops(plan, arena);
    find_turns(plan, arena);
    find_unison(plan, arena);
    plan->strip_reach = geometry.in_strips && only_streams(plan) ? UINT32_MAX : 1;

    uint32_t emitted = add_region(plan, arena, 0, false);
    for (uint32_t block = 0; block < count && emitted <= MAX_EMITTED; block++)
        if (plan->stops[block] != STOP_NONE && plan->stops[block] != STOP_MEMBERS)
            emitted += add_region(plan, arena, block, true);
    lay_out_record(plan, arena);
    return emitted <= MAX_EMITTED;
}
