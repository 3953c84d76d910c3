/* `index < n` and its kin, where the index counts along the row: the mask is a run of low bits, which a few
 * scalar instructions make. Nearly every kernel starts with one. */
#include "jit/fast/codegen.h"

/* The lanes l of a row with l < limit. */
static Ref lanes_below(const Builder *b, Ref limit, unsigned width)
{
    Ref count =
        ll_intrinsic(b, "llvm.smin", ll_intrinsic(b, "llvm.smax", limit, ll_i64(b, 0)), ll_i64(b, width));
    return ll_sub(b, ll_shl(b, ll_i64(b, 1), count), ll_i64(b, 1));
}

/* The lanes l for which the comparison of l with `distance` holds. */
static Ref row_mask(const Builder *b, Comparison comparison, Ref distance, unsigned width)
{
    Ref less = lanes_below(b, distance, width),
        at_most = lanes_below(b, ll_add(b, distance, ll_i64(b, 1)), width);
    Ref equal = ll_select(b, ll_compare(b, LLVMIntULT, distance, ll_i64(b, width)),
                          ll_shl(b, ll_i64(b, 1), distance), ll_i64(b, 0));
    Ref all = ll_i64(b, low_bits(width));
    switch (comparison) {
    case COMPARE_LT: return less;
    case COMPARE_LE: return at_most;
    case COMPARE_GT: return ll_xor(b, at_most, all);
    case COMPARE_GE: return ll_xor(b, less, all);
    case COMPARE_EQ: return equal;
    default: return ll_xor(b, equal, all);
    }
}

static Comparison mirrored(Comparison comparison)
{
    switch (comparison) {
    case COMPARE_LT: return COMPARE_GT;
    case COMPARE_LE: return COMPARE_GE;
    case COMPARE_GT: return COMPARE_LT;
    case COMPARE_GE: return COMPARE_LE;
    default: return comparison;
    }
}

/* limit - index, as 64 bits with a sign. Beyond a row's width it need not be exact. */
static Ref distance_between(const Builder *b, Ref index, Ref limit, bool is_signed)
{
    if (ll_bits(index) < 64)
        return ll_sub(b, ll_resize(b, limit, 64, is_signed), ll_resize(b, index, 64, is_signed));
    return ll_select(b, ll_compare(b, is_signed ? LLVMIntSLT : LLVMIntULT, limit, index),
                     ll_i64(b, UINT64_MAX),
                     ll_intrinsic(b, "llvm.umin", ll_sub(b, limit, index), ll_i64(b, WARP_SIZE)));
}

/* Narrows `compared` by one row of an ordering. */
static void summarise(const Builder *b, Compared *compared, Comparison comparison, Ref distance,
                      unsigned width)
{
    bool counts_equal = comparison == COMPARE_LE || comparison == COMPARE_GT;
    bool takes_low = comparison == COMPARE_LT || comparison == COMPARE_LE;
    Ref all_low = ll_compare(b, LLVMIntSGE, distance, ll_i64(b, width - counts_equal));
    Ref none_low = ll_compare(b, LLVMIntSLT, distance, ll_i64(b, !counts_equal));
    compared->holds_for_all = ll_and(b, compared->holds_for_all, takes_low ? all_low : none_low);
    compared->holds_for_none = ll_and(b, compared->holds_for_none, takes_low ? none_low : all_low);
}

bool emit_index_comparison(FastEmitter *f, Operation *op)
{
    const Builder *b = f->b;
    const Instr *instr = op->instr;
    unsigned width = f->emitter.rows.width, bits = type_bits(instr->type);
    if (instr->destination_count != 1 || instr->reduction || !type_is_integer(instr->type) || bits < 32 ||
        op->operands[0].shape.kind == SHAPE_LINEAR)
        return false;
    bool index_first = shape_is_flat(&op->operands[2].shape), is_signed = type_is_signed(instr->type);
    const Value *index = &op->operands[index_first ? 1 : 2], *limit = &op->operands[index_first ? 2 : 1];
    if (index->shape.stride != 1 || index->shape.step || !shape_is_flat(&limit->shape) ||
        !cannot_wrap(&index->shape, bits, width))
        return false;

    Comparison comparison = index_first ? instr->comparison : mirrored(instr->comparison);
    Compared compared = {instr->operands, ll_const(b->i1, true), ll_const(b->i1, true)};
    Ref mask = ll_i64(b, 0);
    for (unsigned row = 0; row < WARP_SIZE / width; row++) {
        Ref distance = distance_between(b, value_base(index, row), value_base(limit, row), is_signed);
        mask = ll_or(b, mask,
                     ll_shl(b, row_mask(b, comparison, distance, width), ll_i64(b, (uint64_t)row * width)));
        summarise(b, &compared, comparison, distance, width);
    }
    op->operands[0].lanes = lanes_of_mask(f->emitter.rows, ll_resize(b, mask, WARP_SIZE, false));
    if (comparison != COMPARE_EQ && comparison != COMPARE_NE && !instr_is_guarded(instr))
        f->compared = compared;
    return true;
}
