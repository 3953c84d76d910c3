#include "jit/emit/emitter.h"

#include "interp/cta.h"
#include "jit/emit/arithmetic.h"
#include "jit/emit/nans.h"

Emitter emitter_create(const Builder *b, unsigned row_width, const Function *function, Arena *arena)
{
    return (Emitter){
        .rows = {b, row_width, 0, WARP_SIZE},
        .function = function,
        .loose = find_loose_registers(function, arena),
        .variables = NEW_ARRAY(arena, Value, function->registers.count),
        .eras = NEW_ARRAY(arena, uint32_t, function->registers.count),
    };
}

void emitter_begin_function(Emitter *e)
{
    e->scratch = e->scratch_pointers = NULL;
    e->faulted = ll_label(e->rows.b, "faulted");
    emitter_forget_registers(e);
}

void emitter_forget_registers(Emitter *e)
{
    e->era++;
}

const Value *register_variables(Emitter *e, uint32_t reg)
{
    Value *variables = &e->variables[reg];
    if (e->eras[reg] != e->era) {
        const Register *declared = &e->function->registers.at[reg];
        Operand operand = register_operand(reg, declared->type);
        Shape shape = shape_of_operand(e->shapes, &operand);
        *variables = variables_for(e->rows, &shape, declared->type, declared->name);
        e->eras[reg] = e->era;
    }
    return variables;
}

void place_register(Emitter *e, uint32_t reg, Ref memory)
{
    e->variables[reg] = (Value){e->shapes[reg], .lanes = memory};
    e->eras[reg] = e->era;
}

/* Applies a lane-by-lane function that keeps a flat value flat. */
static Value map_value(const Emitter *e, Value value, Ref (*function)(const Builder *, Ref))
{
    if (value.shape.kind == SHAPE_VARYING)
        value.lanes = function(e->rows.b, value.lanes);
    else
        for (unsigned row = 0; row < row_count(e->rows, &value.shape); row++)
            value.base[row] = function(e->rows.b, value.base[row]);
    return value;
}

static Ref scalar_operand(const Emitter *e, const Operand *operand)
{
    const Builder *b = e->rows.b;
    Ref value = ll_i64(b, (uint64_t)operand->value);
    if (operand->kind == OPERAND_FRAME) {
        value = ll_add(b, ll_resize(b, e->frame_base, 64, false), value);
    } else if (operand->kind == OPERAND_VARIABLE) {
        Ref addresses = ll_load_fixed(b, b->ptr, e->launch, offsetof(Launch, variables));
        value = ll_add(b, ll_load_fixed(b, b->i64, addresses, operand->variable->index * sizeof(uint64_t)),
                       value);
    }
    return ll_resize(b, value, operand->type ? type_bits(operand->type) : 32, false);
}

/* As the register has it: without its `!`, and perhaps with a loose NaN. */
static Value read_raw(Emitter *e, const Operand *operand)
{
    if (operand->kind == OPERAND_REGISTER)
        return variables_get(e->rows, register_variables(e, operand->index), operand->type);
    return (Value){shape_of_operand(NULL, operand), .base = {scalar_operand(e, operand)}};
}

static Value read_exact(Emitter *e, const Operand *operand)
{
    Value value = read_raw(e, operand);
    bool is_loose = operand->kind == OPERAND_REGISTER && e->loose[operand->index];
    return is_loose ? map_value(e, value, canonical_nan) : value;
}

Value read_operand(Emitter *e, const Operand *operand)
{
    Value value = read_exact(e, operand);
    return operand->negated ? map_value(e, value, ll_not) : value;
}

/* `merge_mask` is the lanes to write, or NULL if it is harmless to write them all. */
static void write_register(Emitter *e, const Operand *reg, const Value *value, Ref merge_mask)
{
    const Value *variables = register_variables(e, reg->index);
    if (merge_mask) {
        Ref fresh = to_stored(e->rows, value_lanes(e->rows, value));
        variables_set_stored(
            e->rows, variables,
            blend_stored(e->rows, merge_mask, fresh, variables_get_stored(e->rows, variables, reg->type)));
    } else {
        variables_set(e->rows, variables, value);
    }
}

/* `values` has the sources at their places, and receives the destinations at theirs. Adds to `*doubtful`, a
 * scalar, whether any lane that matters is in doubt. */
static bool compute(Rows rows, const Operation *op, Ref *values, Ref *doubtful)
{
    const Builder *b = rows.b;
    const Instr *instr = op->instr;
    for (unsigned i = instr->destination_count; i < instr->operand_count; i++)
        if (instr->operands[i].negated && instr->operands[i].type == TYPE_PRED)
            values[i] = ll_not(b, values[i]);
    Ref doubt = NULL;
    if (!emit_arithmetic(b, instr, values, &doubt))
        return false;
    if (doubt && ll_is_vector(doubt))
        doubt = ll_is_nonzero(b, ll_and(b, op->active, mask_of_lanes(rows, doubt)));
    if (doubt)
        *doubtful = *doubtful ? ll_or(b, *doubtful, doubt) : doubt;
    return true;
}

static bool emit_bases(const Emitter *e, Operation *op, Ref *doubtful)
{
    const Instr *instr = op->instr;
    for (unsigned row = 0; row < row_count(e->rows, &op->operands[0].shape); row++) {
        Ref values[MAX_OPERANDS] = {0};
        for (unsigned i = instr->destination_count; i < instr->operand_count; i++)
            values[i] = value_base(&op->operands[i], row);
        if (!compute(e->rows, op, values, doubtful))
            return false;
        for (unsigned i = 0; i < instr->destination_count; i++)
            op->operands[i].base[row] = values[i];
    }
    return true;
}

static bool emit_lanes(const Emitter *e, Operation *op, Ref *doubtful)
{
    const Instr *instr = op->instr;
    Ref values[MAX_OPERANDS] = {0};
    for (unsigned i = instr->destination_count; i < instr->operand_count; i++)
        values[i] = value_lanes(e->rows, &op->operands[i]);
    if (!compute(e->rows, op, values, doubtful))
        return false;
    for (unsigned i = 0; i < instr->destination_count; i++)
        op->operands[i].lanes = values[i];
    return true;
}

static void emit_operation(Emitter *e, Operation *op)
{
    if (e->specialise && e->specialise(e, op))
        return;
    Ref doubtful = NULL;
    bool is_double = is_double_arithmetic(op->instr);
    bool is_native = op_is(op->instr->op, OP_IS_PURE) && !(is_double && e->version == RUN_RARE) &&
                     (op->operands[0].shape.kind == SHAPE_LINEAR ? emit_bases : emit_lanes)(e, op, &doubtful);
    if (!is_native) {
        if (e->called && !(is_double && e->version == RUN_RARE))
            e->called[op->site] = true;
        emit_call(e, op);
    } else if (doubtful && !(is_double && e->version == RUN_USUAL)) {
        Detour detour = detour_create(e);
        ll_expect(e->rows.b, ll_not(e->rows.b, doubtful), detour.start);
        detour_begin(e, &detour, op);
        emit_call(e, op);
        detour_end(e, &detour, op);
    }
}

static void read_sources(Emitter *e, Operation *op)
{
    const Instr *instr = op->instr;
    for (unsigned i = 0; i < instr->operand_count; i++) {
        const Operand *operand = &instr->operands[i];
        if (i < instr->destination_count)
            op->operands[i] = (Value){.shape = shape_varying(type_bits(operand->type))};
        else
            op->operands[i] =
                accepts_loose_nans(instr, i, e->loose) ? read_raw(e, operand) : read_exact(e, operand);
    }
}

static void write_results(Emitter *e, const Operation *op, bool guard_varies)
{
    const Instr *instr = op->instr;
    for (unsigned i = 0; i < instr->destination_count; i++) {
        const Operand *reg = &instr->operands[i];
        if (reg->kind != OPERAND_REGISTER)
            continue;
        Value value = op->operands[i];
        if (gives_loose_nan(instr) && !e->loose[reg->index] && !shape_is_constant(&value.shape))
            value = map_value(e, value, canonical_nan);
        bool merges = guard_varies || (e->kept && is_live(e->liveness, *e->kept, reg->index));
        write_register(e, reg, &value, merges ? op->active : NULL);
    }
}

void emit_instruction(Emitter *e, const Instr *instr, uint32_t site)
{
    const Builder *b = e->rows.b;
    if (instr->op == OP_HINT)
        return;
    Operation op = {instr, site, .active = e->active};
    Ref wanted = NULL;
    bool guard_varies = false;
    if (instr_is_guarded(instr)) {
        Value guard = read_operand(e, &instr->guard);
        guard_varies = !shape_is_uniform(&guard.shape);
        if (guard_varies)
            op.active = ll_and(b, op.active, mask_of_lanes(e->rows, value_lanes(e->rows, &guard)));
        if (!guard_varies || !op_is(instr->op, OP_IS_PURE))
            wanted = guard_varies ? ll_is_nonzero(b, op.active) : guard.base[0];
    }

    Label after = wanted ? ll_label(b, "unguarded") : NULL;
    if (wanted)
        ll_proceed_if(b, wanted, after);
    read_sources(e, &op);
    emit_operation(e, &op);
    write_results(e, &op, guard_varies);
    if (wanted) {
        ll_jump(b, after);
        ll_move_to(b, after);
    }
}
