/* A warp's value in the code being emitted. Floating-point numbers travel as integers. */
#pragma once

#include "interp/lanes.h"
#include "jit/emit/shape.h"
#include "jit/llvm/builder.h"

/* The same structure holds a register's variables, in place of their values. */
typedef struct Value {
    Shape shape;
    Ref lanes;                            /* if it varies */
    Ref base[MAX_ROWS], origin[MAX_ROWS]; /* if it is linear: one, or one for each row */
} Value;

/* Emits code for warps that are cut into rows of this width. The vectors of varying values may hold only a
 * part of the warp; masks and linear values always cover it all. */
typedef struct Rows {
    const Builder *b;
    unsigned width;
    unsigned first, lanes; /* the part */
} Rows;

static inline Rows whole_warp(Rows rows)
{
    return (Rows){rows.b, rows.width, 0, WARP_SIZE};
}

static inline bool is_part(Rows rows)
{
    return rows.lanes < WARP_SIZE;
}

static inline unsigned row_count(Rows rows, const Shape *shape)
{
    return shape->per_row ? WARP_SIZE / rows.width : 1;
}

static inline Ref value_base(const Value *value, unsigned row)
{
    return value->base[value->shape.per_row ? row : 0];
}

static inline Ref value_origin(const Value *value, unsigned row)
{
    return value->origin[value->shape.per_row ? row : 0];
}

Value uniform_value(Ref scalar);

/* Every lane of the part, as one vector. */
Ref value_lanes(Rows rows, const Value *value);

/* Between vectors of the warp and of the part. The other lanes become zero. */
Ref narrow_lanes(Rows rows, Ref lanes);
Ref widen_lanes(Rows rows, Ref lanes);

/* Between the part's conditions and their bits in a mask. */
Ref mask_of_lanes(Rows rows, Ref conditions);
Ref lanes_of_mask(Rows rows, Ref mask);
Ref part_mask(Rows rows);

/* The same value in a shape that can hold it. */
Value value_reshape(Rows rows, const Value *value, const Shape *shape);

/* A flat or varying value, from a vector of the warp in which each row's first lane, at least, is right. */
Value value_from_lanes(Rows rows, Ref lanes, const Shape *shape);

/* Between a vector and the member of Lanes that holds its type. */
LLVMTypeRef stored_type(Rows rows, Type type);
Ref to_stored(Rows rows, Ref lanes);
Ref from_stored(Rows rows, Ref stored, Type type);

/* `fresh` in the lanes of `mask` and `old` in the others; both are as stored. */
Ref blend_stored(Rows rows, Ref mask, Ref fresh, Ref old);

/* Variables for a value of this shape. Constants need none. */
Value variables_for(Rows rows, const Shape *shape, Type type, const char *name);
Value variables_get(Rows rows, const Value *variables, Type type);
void variables_set(Rows rows, const Value *variables, const Value *value);

/* A varying value's variable may also be a place in memory. */
Ref variables_get_stored(Rows rows, const Value *variables, Type type);
void variables_set_stored(Rows rows, const Value *variables, Ref stored);
