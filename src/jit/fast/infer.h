/* The shape of an instruction's result, from the shapes of its sources.
 *
 * Whenever a pure result is linear, its base is the same operation on the bases of the sources. */
#pragma once

#include "jit/emit/shape.h"
#include "jit/fast/strips.h"

/* What the fast form is specialised on. */
typedef struct Geometry {
    Dim3 block;
    unsigned row_width, warp_count;
    bool in_strips; /* see strips.h */
} Geometry;

Geometry geometry_of(Dim3 block, bool in_strips);

/* The special register that counts along a row. */
Special counting_special(const Geometry *geometry);

/* Whether threadIdx.x grows by one along every row. */
bool rows_follow_block(const Geometry *geometry);

typedef struct Inference {
    Shape shape;
    unsigned origin_source; /* if the shape has a step: the source that gives its origin */
    bool widens, is_signed; /* that source is the 32-bit value itself, rather than one with an origin */
} Inference;

/* `operands` has a shape for each of the instruction's sources, at that source's place. */
Inference infer_result(const Geometry *geometry, const Instr *instr, const Shape *operands,
                       unsigned destination);

/* The least shape that can hold the values of both. */
Shape shape_join(const Shape *a, const Shape *b);

/* The space that an access certainly goes to. */
Space space_of_access(const Instr *instr, const Shape *address);

/* Whether native code does an access a row at a time, or failing that a lane at a time. What other blocks may
 * be watching is neither: the host's own ordering of such accesses is the warp-wide function's business. */
bool is_linear_access(const Instr *instr, const Shape *address);
bool is_scattered_access(const Instr *instr);

/* Whether a row is cheaper as one wide vector and a shuffle than a lane at a time. */
bool is_dense_access(const Instr *instr, int64_t stride);

enum { MAX_LOAD_SPREAD = 8, MAX_STORE_SPREAD = 4 }; /* in elements */

/* Whether each row of a linear value keeps its sign, and crosses no multiple of 2^bits. */
bool cannot_wrap(const Shape *shape, unsigned bits, unsigned row_width);

/* Between infer.c and linear.c: the rules for integer arithmetic. */
Inference infer_integer(const Geometry *geometry, const Instr *instr, const Shape *operands);
