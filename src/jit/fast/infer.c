#include "jit/fast/infer.h"

#include "interp/warp_op.h"
#include "ir/spaces.h"

bool rows_follow_block(const Geometry *geometry)
{
    return geometry->in_strips || dim3_is_line(geometry->block) ||
           geometry->block.x % geometry->row_width == 0;
}

Geometry geometry_of(Dim3 block, bool in_strips)
{
    unsigned width = MIN(block.x & -block.x, (unsigned)WARP_SIZE);
    if (in_strips || dim3_is_line(block) || width < WARP_SIZE / MAX_ROWS)
        width = WARP_SIZE;
    return (Geometry){block, width, (unsigned)(align_up(dim3_volume(block), WARP_SIZE) / WARP_SIZE),
                      in_strips};
}

Special counting_special(const Geometry *geometry)
{
    return geometry->in_strips && geometry->block.x == 1 ? SPECIAL_CTAID_X : SPECIAL_TID_X;
}

Shape shape_join(const Shape *a, const Shape *b)
{
    if (a->kind == SHAPE_UNSET || b->kind == SHAPE_UNSET)
        return a->kind == SHAPE_UNSET ? *b : *a;
    Shape joined = {SHAPE_VARYING, .zeros = a->zeros & b->zeros, .ones = a->ones & b->ones,
                    .max = MAX(a->max, b->max)};
    if (a->kind == SHAPE_LINEAR && b->kind == SHAPE_LINEAR && a->stride == b->stride &&
        (a->step == b->step || !a->step || !b->step)) {
        joined.kind = SHAPE_LINEAR;
        joined.per_row = a->per_row || b->per_row;
        joined.stride = a->stride;
        joined.step = a->step | b->step;
    }
    return joined;
}

Space space_of_access(const Instr *instr, const Shape *address)
{
    if (instr->space != SPACE_GENERIC || !shape_is_constant(address))
        return instr->space;
    const Operand *operand = instr_address(instr);
    uint64_t offset = operand->kind == OPERAND_REGISTER ? (uint64_t)operand->value : 0;
    return space_of_generic(address->ones + offset) == SPACE_LOCAL ? SPACE_LOCAL : SPACE_GENERIC;
}

bool is_scattered_access(const Instr *instr)
{
    if (instr->space == SPACE_CLUSTER || (instr->op == OP_ST && instr->vector > MAX_STORE_SPREAD))
        return false;
    if (instr->op != OP_ATOM)
        return instr->ordering == ORDER_WEAK || instr->space == SPACE_SHARED;
    return instr->space == SPACE_SHARED && type_is_integer(instr->type) && instr->reduction <= REDUCE_MAX;
}

bool is_linear_access(const Instr *instr, const Shape *address)
{
    enum { MAX_STRIDE = 1 << 20 };
    return instr->op != OP_ATOM && is_scattered_access(instr) && address->kind == SHAPE_LINEAR &&
           address->stride % instr_access_bytes(instr) == 0 && address->stride >= -MAX_STRIDE &&
           address->stride <= MAX_STRIDE;
}

bool is_dense_access(const Instr *instr, int64_t stride)
{
    enum { MAX_DENSE_BYTES = 32 };
    uint64_t distance = (uint64_t)(stride < 0 ? -stride : stride),
             spread = distance / type_bytes(instr->type);
    return spread <= MAX_STORE_SPREAD ||
           (instr->op == OP_LD && spread <= MAX_LOAD_SPREAD && distance <= MAX_DENSE_BYTES);
}

/* Counts up from a multiple of the row's width. */
static Shape counting(const Geometry *geometry, bool per_row, uint64_t max)
{
    uint64_t base_max = max + 1 - geometry->row_width;
    uint64_t zeros = base_max ? ~low_bits(64 - (unsigned)__builtin_clzll(base_max)) : UINT64_MAX;
    return (Shape){SHAPE_LINEAR, per_row, .stride = 1, .zeros = zeros | (geometry->row_width - 1),
                   .max = max};
}

/* The bounds also cover the lanes that a ragged warp lacks. */
static Shape thread_index(const Geometry *geometry, unsigned axis)
{
    Dim3 block = geometry->block;
    uint64_t last = (uint64_t)geometry->warp_count * WARP_SIZE - 1;
    if (axis == 0 && dim3_is_line(block))
        return counting(geometry, geometry->row_width < WARP_SIZE, last);
    if (dim3_axis(block, axis) == 1)
        return shape_constant(0);
    uint64_t max = axis == 2 ? last / block.x / block.y : dim3_axis(block, axis) - 1;
    bool has_rows = geometry->row_width < WARP_SIZE;
    if (!rows_follow_block(geometry))
        return (Shape){SHAPE_VARYING, .max = max};
    if (axis == 0)
        return counting(geometry, has_rows && block.x != geometry->row_width, max);
    return (Shape){SHAPE_LINEAR, has_rows, .max = max};
}

static Shape index_in_strip(const Geometry *geometry, Special special)
{
    Dim3 block = geometry->block;
    uint64_t threads =
        block.x == 1 ? UINT64_C(1) << 31 : (uint64_t)(MAX_STRIP_BLOCKS + STRIP_ALIGNMENT) * block.x;
    if (special == counting_special(geometry))
        return counting(geometry, geometry->row_width < WARP_SIZE, threads - 1);
    if (special == SPECIAL_CTAID_X)
        return (Shape){SHAPE_LINEAR, .zeros = STRIP_ALIGNMENT - 1, .max = INT32_MAX};
    uint32_t extent = dim3_axis(block, special - SPECIAL_TID_X);
    return extent == 1 ? shape_constant(0) : (Shape){SHAPE_LINEAR, .max = extent - 1};
}

static Shape infer_special(const Geometry *geometry, Special special, unsigned bits)
{
    if (geometry->in_strips &&
        (special == SPECIAL_CTAID_X || (special >= SPECIAL_TID_X && special <= SPECIAL_TID_Z)))
        return index_in_strip(geometry, special);
    switch (special) {
    case SPECIAL_TID_X ... SPECIAL_TID_Z: return thread_index(geometry, special - SPECIAL_TID_X);
    case SPECIAL_NTID_X ... SPECIAL_NTID_Z:
        return shape_constant(dim3_axis(geometry->block, special - SPECIAL_NTID_X));
    case SPECIAL_LANEID: return counting(geometry, geometry->row_width < WARP_SIZE, WARP_SIZE - 1);
    case SPECIAL_LANEMASK_EQ ... SPECIAL_LANEMASK_GT: return shape_varying(bits);
    default: return shape_uniform(bits);
    }
}

/* Lanes that load from one address get one value, except in local memory, where each has its own. */
static Shape infer_load(const Instr *instr, const Shape *address, unsigned bits)
{
    Shape shape = shape_varying(bits);
    bool is_common = instr->space != SPACE_LOCAL && instr->space != SPACE_GENERIC;
    if (is_common && shape_is_flat(address) && is_linear_access(instr, address))
        shape = (Shape){SHAPE_LINEAR, address->per_row, .max = shape.max};
    if (!type_is_signed(instr->type))
        shape.max = low_bits(type_bits(instr->type));
    return shape;
}

static Shape fold_constant(const Instr *instr, const Shape *operands, unsigned destination)
{
    Lanes lanes[MAX_OPERANDS], *pointers[MAX_OPERANDS];
    for (unsigned i = 0; i < instr->operand_count; i++) {
        lanes[i] = (Lanes){.u64 = {0}};
        pointers[i] = &lanes[i];
        if (i >= instr->destination_count)
            lane_set(&lanes[i], instr->operands[i].type, 0, operands[i].ones);
    }
    warp_op_for(instr)(instr, pointers, 1, NULL);
    return shape_constant(lane_get(&lanes[destination], instr->operands[destination].type, 0));
}

static bool is_plain_integer(const Instr *instr)
{
    return instr->destination_count == 1 && type_is_integer(instr->type) &&
           type_is_integer(instr->source_type) && !(instr->flags & FLAG_SAT);
}

/* `index < n`, where the index counts from a multiple of the row's width and n is one, is the same along a
 * row. */
static bool compares_whole_rows(const Geometry *geometry, const Instr *instr, const Shape *operands)
{
    if (instr->op != OP_SETP || instr->destination_count != 1 || instr->reduction ||
        !type_is_integer(instr->type))
        return false;
    const Shape *index = &operands[1], *limit = &operands[2];
    uint64_t low = geometry->row_width - 1;
    bool is_below = instr->comparison == COMPARE_LT || instr->comparison == COMPARE_GE,
         is_at_most = instr->comparison == COMPARE_LE || instr->comparison == COMPARE_GT;
    return index->kind == SHAPE_LINEAR && index->stride == 1 && !index->step && (index->zeros & low) == low &&
           shape_is_flat(limit) &&
           ((is_below     ? limit->zeros
             : is_at_most ? limit->ones
                          : 0) &
            low) == low;
}

static Inference infer_pure(const Geometry *geometry, const Instr *instr, const Shape *operands,
                            unsigned destination)
{
    bool constant = true, flat = true, per_row = false;
    for (unsigned i = instr->destination_count; i < instr->operand_count; i++) {
        constant &= shape_is_constant(&operands[i]);
        flat &= shape_is_flat(&operands[i]);
        per_row |= operands[i].per_row;
    }
    if (constant && warp_op_for(instr))
        return (Inference){.shape = fold_constant(instr, operands, destination)};
    flat |= compares_whole_rows(geometry, instr, operands);
    Inference result = instr->op != OP_SETP && is_plain_integer(instr)
                           ? infer_integer(geometry, instr, operands)
                           : (Inference){0};
    if (result.shape.kind == SHAPE_UNSET)
        result.shape = (Shape){flat ? SHAPE_LINEAR : SHAPE_VARYING, flat && per_row,
                               .max = low_bits(type_bits(instr->operands[destination].type))};
    result.shape.per_row &= result.shape.zeros != UINT64_MAX || result.shape.step;
    return result;
}

/* Whether every lane gets the same from a warp-wide operation. */
static bool is_broadcast(const Instr *instr, const Shape *operands)
{
    const Shape *members = &operands[instr->operand_count - 1];
    switch (instr->op) {
    case OP_ACTIVEMASK:
    case OP_BAR: return true;
    case OP_VOTE:
    case OP_REDUX: return shape_is_uniform(members);
    case OP_SHFL: {
        const Shape *lane = &operands[3], *limits = &operands[4];
        return instr->mode == MODE_IDX && shape_is_uniform(lane) && shape_is_constant(limits) &&
               limits->ones == WARP_SIZE - 1 && shape_is_constant(members) && members->ones == ALL_LANES;
    }
    default: return false;
    }
}

Inference infer_result(const Geometry *geometry, const Instr *instr, const Shape *operands,
                       unsigned destination)
{
    unsigned bits = type_bits(instr->operands[destination].type);
    if (op_is(instr->op, OP_IS_PURE))
        return infer_pure(geometry, instr, operands, destination);
    if (instr->op == OP_SREG)
        return (Inference){.shape = infer_special(geometry, instr->special, bits)};
    if (instr->op == OP_LD)
        return (Inference){.shape = infer_load(instr, &operands[instr->destination_count], bits)};
    return (Inference){.shape = is_broadcast(instr, operands) ? shape_uniform(bits) : shape_varying(bits)};
}
