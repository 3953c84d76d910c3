/* A loop over each thread's own run of elements, such as a row of a sparse matrix, is all gathers, and its
 * lanes idle while the longest run ends. It is faster as scalar code, for one lane after another. */
#include "jit/fast/access.h"
#include "jit/fast/regions.h"

/* A gather costs about as much as so many other instructions save by being vectors. */
enum { INSTRUCTIONS_PER_GATHER = 12 };

/* The registers that depend on what the stretch loads. */
static const bool *find_loaded(const Plan *plan, const Stretch *stretch, Arena *arena)
{
    bool *is_loaded = NEW_ARRAY(arena, bool, plan->function->registers.count);
    for (bool changed = true; changed;) {
        changed = false;
        FOR_EACH_IN_STRETCH (instr, plan, stretch) {
            bool has_data =
                (instr->op == OP_LD && instr->space != SPACE_PARAM) || instr_reads_any(instr, is_loaded);
            for (const Operand *reg = instr->operands; has_data && reg != instr_sources(instr); reg++)
                if (reg->kind == OPERAND_REGISTER && !is_loaded[reg->index])
                    changed = is_loaded[reg->index] = true;
        }
    }
    return is_loaded;
}

static bool is_gather(const Plan *plan, const Instr *instr)
{
    Shape address = shape_of_operand(plan->shapes, instr_address(instr));
    return !is_linear_access(instr, &address);
}

static bool has_scalar_form(const Plan *plan, const Instr *load)
{
    Shape address = shape_of_operand(plan->shapes, instr_address(load));
    return !instr_is_guarded(load) && space_of_access(load, &address) != SPACE_LOCAL &&
           is_scattered_access(load) &&
           (is_gather(plan, load) || (shape_is_uniform(&address) && load->space != SPACE_GENERIC));
}

/* A search, whose branches wait for its loads, does better with the misses of 32 lanes under way at once. */
bool suits_single_lanes(const Plan *plan, const Stretch *stretch, Arena *arena)
{
    unsigned gathers = 0, size = 0;
    FOR_EACH_IN_STRETCH (instr, plan, stretch) {
        if (instr->op == OP_LD && !has_scalar_form(plan, instr))
            return false;
        gathers += instr->op == OP_LD && is_gather(plan, instr);
        size++;
    }
    if (gathers * INSTRUCTIONS_PER_GATHER < size)
        return false;
    VEC_FOR_EACH (used, stretch->usage.registers) {
        const Shape *shape = &plan->shapes[used->reg.index];
        if (used->goes_out && shape->kind == SHAPE_LINEAR && !shape_is_uniform(shape))
            return false;
    }
    const bool *is_loaded = find_loaded(plan, stretch, arena);
    for (uint32_t index = stretch->entry + 1; index < stretch->end; index++) {
        const Operand *guard = &block_terminator(&plan->function->blocks.at[index])->guard;
        if (guard->kind == OPERAND_REGISTER && is_loaded[guard->index])
            return false;
    }
    return true;
}

/* Emitter.specialise. Everything is uniform, and the active mask has one lane. */
static bool specialise_for_lane(Emitter *e, Operation *op)
{
    FastEmitter *f = (FastEmitter *)e;
    const Instr *instr = op->instr;
    if (instr->op == OP_LD && !is_gather(f->plan, instr))
        return specialise(e, op);
    for (unsigned i = 0; i < instr->destination_count; i++)
        op->operands[i].shape = shape_uniform(type_bits(instr->operands[i].type));
    if (instr->op == OP_LD)
        emit_load_of_lane(f, op);
    return instr->op == OP_LD;
}

static void emit_scalar_branch(RegionEmitter *r, uint32_t index, const Label *labels)
{
    const Block *block = &r->plan->function->blocks.at[index];
    const Instr *branch = block_terminator(block);
    const uint32_t *ways = block->successors.at;
    if (instr_is_guarded(branch))
        ll_branch(r->b, read_operand(&r->fast.emitter, &branch->guard).base[0], labels[ways[0]],
                  labels[ways[1]]);
    else
        ll_jump(r->b, labels[ways[0]]);
}

/* Leaves the builder where the stretch ends. */
static void emit_scalar_blocks(RegionEmitter *r, const Stretch *stretch)
{
    const Plan *plan = r->plan;
    Label *labels = NEW_ARRAY(r->fast.arena, Label, stretch->end + 1);
    for (uint32_t index = stretch->entry + 1; index <= stretch->end; index++)
        labels[index] = ll_label(r->b, "lane_block");
    emit_scalar_branch(r, stretch->entry, labels);
    for (uint32_t index = stretch->entry + 1; index < stretch->end; index++) {
        const Block *block = &plan->function->blocks.at[index];
        ll_move_to(r->b, labels[index]);
        if (r->fast.notes.is_by_lane)
            r->fast.notes.is_by_lane[index] = true;
        if (block->is_latch)
            check_cancelled(r, index);
        for (uint32_t i = 0; i + 1 < block->instrs.count; i++)
            emit_instruction(&r->fast.emitter, &block->instrs.at[i], plan->first_site[index] + i);
        emit_scalar_branch(r, index, labels);
    }
    ll_move_to(r->b, labels[stretch->end]);
}

/* A register while the lanes take their turns. */
typedef struct Spread {
    Value whole;  /* the warp's variables */
    Value before; /* its value, if it is uniform */
    Ref array;    /* otherwise, that of each lane */
} Spread;

static unsigned cell_bits(const Used *used)
{
    return MAX(type_bits(used->reg.type), 32U);
}

static Ref cell_of(const Builder *b, const Used *used, const Spread *spread, Ref lane)
{
    return ll_element(b, spread->array, lane, cell_bits(used) / 8);
}

static Spread spread_out(Emitter *e, const Used *used)
{
    const Builder *b = e->rows.b;
    Spread spread = {.whole = *register_variables(e, used->reg.index)};
    if (used->comes_in)
        spread.before = variables_get(e->rows, &spread.whole, used->reg.type);
    if (shape_is_uniform(&spread.whole.shape))
        return spread;
    if (used->comes_in || used->goes_out)
        spread.array = ll_variable(b, LLVMVectorType(ll_int(b, cell_bits(used)), WARP_SIZE), "by_lane");
    if (used->comes_in)
        ll_set(b, spread.array, ll_resize(b, value_lanes(e->rows, &spread.before), cell_bits(used), false));
    Shape scalar = shape_uniform(type_bits(used->reg.type));
    e->variables[used->reg.index] = variables_for(e->rows, &scalar, used->reg.type, "of_lane");
    return spread;
}

static void begin_lane(Emitter *e, const Used *used, const Spread *spread, Ref lane)
{
    const Builder *b = e->rows.b;
    Value value = spread->before;
    if (spread->array) {
        Ref cell =
            ll_load(b, ll_int(b, cell_bits(used)), cell_of(b, used, spread, lane), cell_bits(used) / 8);
        value = uniform_value(ll_resize(b, cell, type_bits(used->reg.type), false));
    }
    variables_set(e->rows, &e->variables[used->reg.index], &value);
}

static void end_lane(Emitter *e, const Used *used, const Spread *spread, Ref lane)
{
    const Builder *b = e->rows.b;
    Ref value = ll_get(b, e->variables[used->reg.index].base[0]);
    ll_store(b, ll_resize(b, value, cell_bits(used), false), cell_of(b, used, spread, lane),
             cell_bits(used) / 8);
}

static void gather_back(Emitter *e, const Used *used, const Spread *spread)
{
    const Builder *b = e->rows.b;
    e->variables[used->reg.index] = spread->whole;
    if (used->goes_out && spread->array) {
        Value value = {spread->whole.shape,
                       .lanes = ll_resize(b, ll_get(b, spread->array), type_bits(used->reg.type), false)};
        variables_set(e->rows, &spread->whole, &value);
    }
}

void emit_single_lanes(RegionEmitter *r, const Stretch *stretch)
{
    const Builder *b = r->b;
    Emitter *e = &r->fast.emitter;
    const Used *used = stretch->usage.registers.at;
    uint32_t count = stretch->usage.registers.count;
    Spread *spreads = NEW_ARRAY(r->fast.arena, Spread, count);
    for (uint32_t i = 0; i < count; i++)
        spreads[i] = spread_out(e, &used[i]);
    if (r->was_busy)
        ll_set(b, r->was_busy, ll_const(b->i1, true));

    BitLoop lanes = ll_begin_bit_loop(b, e->active);
    for (uint32_t i = 0; i < count; i++)
        if (used[i].comes_in)
            begin_lane(e, &used[i], &spreads[i], lanes.index);
    e->active = ll_resize(b, ll_xor(b, lanes.left, lanes.rest), WARP_SIZE, false);
    e->kept = NULL;
    e->specialise = specialise_for_lane;
    emit_scalar_blocks(r, stretch);
    e->specialise = specialise;
    for (uint32_t i = 0; i < count; i++)
        if (used[i].goes_out && spreads[i].array)
            end_lane(e, &used[i], &spreads[i], lanes.index);
    ll_end_bit_loop(b, &lanes);

    for (uint32_t i = 0; i < count; i++)
        gather_back(e, &used[i], &spreads[i]);
}
