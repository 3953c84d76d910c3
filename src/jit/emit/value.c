#include "jit/emit/value.h"

Value uniform_value(Ref scalar)
{
    return (Value){shape_uniform(ll_bits(scalar)), .base = {scalar}};
}

Ref narrow_lanes(Rows rows, Ref lanes)
{
    if (!is_part(rows))
        return lanes;
    return ll_bits(lanes) == 1 ? lanes_of_mask(rows, ll_to_mask(rows.b, lanes))
                               : ll_pick(rows.b, lanes, rows.lanes, (int)rows.first, 1);
}

Ref widen_lanes(Rows rows, Ref lanes)
{
    Ref parts[WARP_SIZE] = {0};
    for (unsigned part = 0; part < WARP_SIZE / rows.lanes; part++)
        parts[part] = part * rows.lanes == rows.first ? lanes : ll_like(lanes, 0);
    return ll_concatenate(rows.b, parts, WARP_SIZE / rows.lanes);
}

Ref mask_of_lanes(Rows rows, Ref conditions)
{
    const Builder *b = rows.b;
    Ref bits = ll_resize(b, ll_to_mask(b, conditions), WARP_SIZE, false);
    return rows.first ? ll_shl(b, bits, ll_i32(b, rows.first)) : bits;
}

Ref lanes_of_mask(Rows rows, Ref mask)
{
    const Builder *b = rows.b;
    Ref bits = rows.first ? ll_lshr(b, mask, ll_i32(b, rows.first)) : mask;
    return ll_from_mask(b, ll_resize(b, bits, rows.lanes, false));
}

Ref part_mask(Rows rows)
{
    return ll_i32(rows.b, low_bits(rows.lanes) << rows.first);
}

static Ref row_lanes(const Builder *b, const Value *value, unsigned row, unsigned width)
{
    const Shape *shape = &value->shape;
    Ref base = value->base[row];
    if (!shape->stride)
        return ll_splat(b, base, width);
    if (!shape->step)
        return ll_add(b, ll_splat(b, base, width),
                      ll_ramp(LLVMTypeOf(base), width, 0, (uint64_t)shape->stride));

    uint64_t scale = (uint64_t)(shape->stride / shape->step);
    Ref origin = value->origin[row];
    Ref narrow = ll_add(b, ll_splat(b, origin, width), ll_ramp(b->i32, width, 0, (uint64_t)shape->step));
    Ref wide = ll_resize(b, narrow, 64, false);
    Ref start = ll_sub(b, base, ll_mul(b, ll_resize(b, origin, 64, false), ll_i64(b, scale)));
    return ll_add(b, ll_splat(b, start, width), ll_mul(b, wide, ll_like(wide, scale)));
}

/* Vectors of one-bit elements are costly to build from scalars, and masks are not. */
static Ref predicate_lanes(Rows rows, const Value *value)
{
    const Builder *b = rows.b;
    unsigned count = row_count(rows, &value->shape), width = WARP_SIZE / count;
    Ref mask = ll_i32(b, 0);
    for (unsigned row = 0; row < count; row++)
        mask = ll_or(b, mask,
                     ll_select(b, value->base[row],
                               ll_i32(b, low_bits((row + 1) * width) ^ low_bits(row * width)), ll_i32(b, 0)));
    return lanes_of_mask(rows, mask);
}

Ref value_lanes(Rows rows, const Value *value)
{
    if (value->shape.kind == SHAPE_VARYING)
        return value->lanes;
    if (ll_bits(value->base[0]) == 1)
        return predicate_lanes(rows, value);
    if (shape_is_uniform(&value->shape))
        return ll_splat(rows.b, value->base[0], rows.lanes);
    Ref parts[MAX_ROWS];
    for (unsigned row = 0; row < WARP_SIZE / rows.width; row++)
        parts[row] = row && !value->shape.per_row ? parts[0] : row_lanes(rows.b, value, row, rows.width);
    return narrow_lanes(rows, ll_concatenate(rows.b, parts, WARP_SIZE / rows.width));
}

/* An origin from which a row cannot wrap, whichever way it steps. */
#define SAFE_ORIGIN (UINT32_C(1) << 31)

Value value_reshape(Rows rows, const Value *value, const Shape *shape)
{
    Value result = {.shape = *shape};
    if (shape->kind == SHAPE_VARYING) {
        result.lanes = value_lanes(rows, value);
        return result;
    }
    for (unsigned row = 0; row < row_count(rows, shape); row++) {
        result.base[row] = value_base(value, row);
        if (shape->step)
            result.origin[row] = value->shape.step ? value_origin(value, row) : ll_i32(rows.b, SAFE_ORIGIN);
    }
    return result;
}

Value value_from_lanes(Rows rows, Ref lanes, const Shape *shape)
{
    Value value = {.shape = *shape, .lanes = shape->kind == SHAPE_LINEAR ? lanes : narrow_lanes(rows, lanes)};
    for (unsigned row = 0; shape->kind == SHAPE_LINEAR && row < row_count(rows, shape); row++)
        value.base[row] = ll_extract(rows.b, lanes, ll_i32(rows.b, (uint64_t)row * rows.width));
    return value;
}

LLVMTypeRef stored_type(Rows rows, Type type)
{
    const Builder *b = rows.b;
    return type == TYPE_PRED ? b->i32 : LLVMVectorType(type_bits(type) > 32 ? b->i64 : b->i32, rows.lanes);
}

Ref to_stored(Rows rows, Ref lanes)
{
    return ll_bits(lanes) == 1 ? mask_of_lanes(rows, lanes)
                               : ll_resize(rows.b, lanes, MAX(ll_bits(lanes), 32U), false);
}

Ref from_stored(Rows rows, Ref stored, Type type)
{
    return type == TYPE_PRED ? lanes_of_mask(rows, stored)
                             : ll_resize(rows.b, stored, type_bits(type), false);
}

Ref blend_stored(Rows rows, Ref mask, Ref fresh, Ref old)
{
    const Builder *b = rows.b;
    if (ll_is_vector(fresh))
        return ll_select(b, lanes_of_mask(rows, mask), fresh, old);
    return ll_or(b, ll_and(b, fresh, mask), ll_and(b, old, ll_not(b, mask)));
}

Value variables_for(Rows rows, const Shape *shape, Type type, const char *name)
{
    const Builder *b = rows.b;
    Value variables = {.shape = *shape};
    if (shape->kind == SHAPE_VARYING) {
        variables.lanes = ll_variable(b, stored_type(rows, type), name);
    } else if (!shape_is_constant(shape)) {
        for (unsigned row = 0; row < row_count(rows, shape); row++) {
            variables.base[row] = ll_variable(b, ll_int(b, type_bits(type)), name);
            variables.origin[row] = shape->step ? ll_variable(b, b->i32, "origin") : NULL;
        }
    }
    return variables;
}

Ref variables_get_stored(Rows rows, const Value *variables, Type type)
{
    return LLVMIsAAllocaInst(variables->lanes)
               ? ll_get(rows.b, variables->lanes)
               : ll_load(rows.b, stored_type(rows, type), variables->lanes, rows.b->vector_bits / 8);
}

void variables_set_stored(Rows rows, const Value *variables, Ref stored)
{
    if (LLVMIsAAllocaInst(variables->lanes))
        ll_set(rows.b, variables->lanes, stored);
    else
        ll_store(rows.b, stored, variables->lanes, rows.b->vector_bits / 8);
}

Value variables_get(Rows rows, const Value *variables, Type type)
{
    const Builder *b = rows.b;
    Value value = {.shape = variables->shape};
    if (variables->lanes)
        value.lanes = from_stored(rows, variables_get_stored(rows, variables, type), type);
    for (unsigned row = 0; value.shape.kind == SHAPE_LINEAR && row < row_count(rows, &value.shape); row++) {
        value.base[row] = variables->base[row] ? ll_get(b, variables->base[row])
                                               : ll_const(ll_int(b, type_bits(type)), value.shape.ones);
        value.origin[row] = variables->origin[row] ? ll_get(b, variables->origin[row]) : NULL;
    }
    return value;
}

void variables_set(Rows rows, const Value *variables, const Value *value)
{
    Value fitted = value_reshape(rows, value, &variables->shape);
    if (variables->lanes)
        variables_set_stored(rows, variables, to_stored(rows, fitted.lanes));
    for (unsigned row = 0; row < MAX_ROWS && variables->base[row]; row++) {
        ll_set(rows.b, variables->base[row], fitted.base[row]);
        if (variables->origin[row])
            ll_set(rows.b, variables->origin[row], fitted.origin[row]);
    }
}
