/* Leaving native code for a C function, and coming back. */
#include "jit/emit/emitter.h"
#include "jit/emit/site.h"

Ref scratch_operand(Emitter *e, unsigned operand)
{
    const Builder *b = e->rows.b;
    if (!e->scratch) {
        e->scratch = ll_variable(b, LLVMArrayType2(b->i8, MAX_OPERANDS * sizeof(Lanes)), "scratch");
        LLVMSetAlignment(e->scratch, _Alignof(Lanes));
        e->scratch_pointers = ll_variable(b, LLVMArrayType2(b->ptr, MAX_OPERANDS), "operands");
    }
    return ll_field(b, e->scratch, (int64_t)(operand * sizeof(Lanes)));
}

void pass_operand(Emitter *e, const Operation *op, unsigned operand)
{
    const Value *value = &op->operands[operand];
    Rows whole = whole_warp(e->rows);
    Ref stored = to_stored(whole, value->shape.kind == SHAPE_VARYING ? widen_lanes(e->rows, value->lanes)
                                                                     : value_lanes(whole, value));
    ll_store(e->rows.b, stored, scratch_operand(e, operand), _Alignof(Lanes));
}

void receive_results(Emitter *e, Operation *op)
{
    const Builder *b = e->rows.b;
    Rows whole = whole_warp(e->rows);
    for (unsigned i = 0; i < op->instr->destination_count; i++) {
        const Operand *reg = &op->instr->operands[i];
        if (reg->kind != OPERAND_REGISTER)
            continue;
        Ref stored = ll_load(b, stored_type(whole, reg->type), scratch_operand(e, i), _Alignof(Lanes));
        op->operands[i] =
            value_from_lanes(e->rows, from_stored(whole, stored, reg->type), &op->operands[i].shape);
    }
}

void take_from_active_lane(const Emitter *e, Operation *op)
{
    const Builder *b = e->rows.b;
    for (unsigned i = 0; i < op->instr->destination_count; i++) {
        Value *result = &op->operands[i];
        if (result->lanes && result->shape.kind == SHAPE_LINEAR)
            result->base[0] =
                ll_extract(b, result->lanes, ll_intrinsic(b, "llvm.cttz", op->active, ll_const(b->i1, 1)));
    }
}

void emit_call(Emitter *e, Operation *op)
{
    const Builder *b = e->rows.b;
    const Instr *instr = op->instr;
    scratch_operand(e, 0);
    for (unsigned i = 0; i < instr->operand_count; i++) {
        ll_store(b, scratch_operand(e, i), ll_field(b, e->scratch_pointers, (int64_t)(i * sizeof(Lanes *))),
                 _Alignof(Lanes *));
        if (i >= instr->destination_count)
            pass_operand(e, op, i);
    }

    bool is_pure = op_is(instr->op, OP_IS_PURE);
    Ref site = ll_field(b, e->sites, (int64_t)(op->site * sizeof(Site)));
    Ref succeeded =
        ll_call_predicate(b, ll_load_fixed(b, b->ptr, site, offsetof(Site, run)),
                          LL_LIST(Ref, ll_load_fixed(b, b->ptr, site, offsetof(Site, instr)),
                                  e->scratch_pointers, is_pure ? ll_i32(b, ALL_LANES) : op->active, e->warp));
    if (!is_pure)
        ll_expect(b, succeeded, e->faulted);
    receive_results(e, op);
    if (!is_pure)
        take_from_active_lane(e, op);
}

Detour detour_create(const Emitter *e)
{
    return (Detour){ll_label(e->rows.b, "detour"), .end = ll_label(e->rows.b, "rejoin")};
}

static Value fitted(const Emitter *e, const Value *value, const Shape *shape)
{
    Value result = value_reshape(e->rows, value, shape);
    if (shape->kind == SHAPE_VARYING)
        result.lanes = to_stored(e->rows, result.lanes);
    return result;
}

void detour_begin(Emitter *e, Detour *detour, const Operation *op)
{
    for (unsigned i = 0; i < op->instr->destination_count; i++)
        if (op->instr->operands[i].kind == OPERAND_REGISTER)
            detour->results[i] = fitted(e, &op->operands[i], &op->operands[i].shape);
    detour->from_usual = ll_here(e->rows.b);
    ll_jump(e->rows.b, detour->end);
    ll_move_to(e->rows.b, detour->start);
}

static Ref join(const Emitter *e, const Detour *detour, Ref usual, Ref other, Label from_other)
{
    return usual ? ll_phi_add(ll_phi(e->rows.b, usual, detour->from_usual), other, from_other) : NULL;
}

void detour_end(Emitter *e, const Detour *detour, Operation *op)
{
    const Builder *b = e->rows.b;
    const Instr *instr = op->instr;
    for (unsigned i = 0; i < instr->destination_count; i++)
        if (instr->operands[i].kind == OPERAND_REGISTER)
            op->operands[i] = fitted(e, &op->operands[i], &detour->results[i].shape);
    Label from = ll_here(b);
    ll_jump(b, detour->end);
    ll_move_to(b, detour->end);
    for (unsigned i = 0; i < instr->destination_count; i++) {
        const Value *usual = &detour->results[i];
        Value *result = &op->operands[i];
        result->lanes = join(e, detour, usual->lanes, result->lanes, from);
        for (unsigned row = 0; row < MAX_ROWS; row++) {
            result->base[row] = join(e, detour, usual->base[row], result->base[row], from);
            result->origin[row] = join(e, detour, usual->origin[row], result->origin[row], from);
        }
    }
    for (unsigned i = 0; i < instr->destination_count; i++)
        if (op->operands[i].lanes)
            op->operands[i].lanes = from_stored(e->rows, op->operands[i].lanes, instr->operands[i].type);
}
