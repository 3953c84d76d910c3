#include "jit/llvm/x86.h"

#include <stdio.h>

enum { ELEMENTS = 32, MOST_ARGUMENTS = 6 };

/* The last argument of AVX-512's arithmetic. */
enum { CURRENT_ROUNDING = 4, ROUND_DOWN = 9, ROUND_UP = 10, ROUND_TO_ZERO = 11 };

static Ref part_of(const Builder *b, Ref vector, unsigned width, unsigned part)
{
    return ll_pick(b, vector, width, (int)(part * width), 1);
}

static Ref permute_512(const Builder *b, Ref values, Ref indices)
{
    return ll_plain_intrinsic(b, "llvm.x86.avx512.vpermi2var.d.512",
                              LL_LIST(Ref, part_of(b, values, 16, 0), indices, part_of(b, values, 16, 1)));
}

/* From `count` registers, starting at `first`. */
static Ref permute_256(const Builder *b, Ref values, Ref indices, unsigned first, unsigned count)
{
    if (count == 1)
        return ll_plain_intrinsic(b, "llvm.x86.avx2.permd",
                                  LL_LIST(Ref, part_of(b, values, 8, first), indices));
    Ref is_low = ll_is_zero(b, ll_and(b, indices, ll_like(indices, (uint64_t)8 * count / 2)));
    return ll_select(b, is_low, permute_256(b, values, indices, first, count / 2),
                     permute_256(b, values, indices, first + count / 2, count / 2));
}

Ref ll_permute(const Builder *b, Ref values, Ref indices)
{
    if (b->vector_bits < 256)
        return NULL;
    unsigned width = b->vector_bits / 32;
    Ref parts[ELEMENTS / 8];
    for (unsigned i = 0; i < ELEMENTS / width; i++)
        parts[i] = width == 16 ? permute_512(b, values, part_of(b, indices, width, i))
                               : permute_256(b, values, part_of(b, indices, width, i), 0, ELEMENTS / width);
    return ll_concatenate(b, parts, ELEMENTS / width);
}

static bool fills_512(const Builder *b, Ref value)
{
    return b->vector_bits == 512 && ll_is_vector(value);
}

static bool is_single(Ref reals)
{
    return LLVMGetTypeKind(LLVMGetElementType(LLVMTypeOf(reals))) == LLVMFloatTypeKind;
}

static unsigned reals_in_512(Ref reals)
{
    return is_single(reals) ? 16 : 8;
}

/* Calls the intrinsic for each register's worth of the vectors among `args`. */
static Ref on_reals(const Builder *b, const char *operation, const Ref *args, unsigned count)
{
    char name[64];
    snprintf(name, sizeof name, "llvm.x86.avx512.%s.p%c.512", operation, is_single(args[0]) ? 's' : 'd');
    unsigned width = reals_in_512(args[0]), part_count = LLVMGetVectorSize(LLVMTypeOf(args[0])) / width;
    Ref parts[ELEMENTS / 8] = {0}, pieces[MOST_ARGUMENTS];
    for (unsigned part = 0; part < part_count; part++) {
        for (unsigned i = 0; i < count; i++)
            pieces[i] = ll_is_vector(args[i]) ? part_of(b, args[i], width, part) : args[i];
        parts[part] = ll_plain_intrinsic(b, name, pieces, count);
    }
    return ll_concatenate(b, parts, part_count);
}

static Ref no_mask(const Builder *b, Ref reals)
{
    return ll_const(ll_int(b, reals_in_512(reals)), low_bits(reals_in_512(reals)));
}

static Ref range(const Builder *b, bool is_max, Ref x, Ref y)
{
    enum { SIGN_OF_RESULT = 4 };
    return on_reals(b, "mask.range",
                    LL_LIST(Ref, x, y, ll_i32(b, SIGN_OF_RESULT | is_max), x, no_mask(b, x),
                            ll_i32(b, CURRENT_ROUNDING)));
}

/* A signalling NaN would win, so each operand is first made quiet. */
Ref ll_extremum(const Builder *b, bool is_max, Ref x, Ref y)
{
    return fills_512(b, x) ? range(b, is_max, range(b, is_max, x, x), range(b, is_max, y, y)) : NULL;
}

Ref ll_scale(const Builder *b, Ref x, Ref exponent)
{
    if (!fills_512(b, x))
        return NULL;
    return on_reals(b, "mask.scalef",
                    LL_LIST(Ref, x, exponent, x, no_mask(b, x), ll_i32(b, CURRENT_ROUNDING)));
}

Ref ll_directed(const Builder *b, const char *operation, Rounding rounding, const Ref *operands,
                unsigned count)
{
    if (!fills_512(b, operands[0]))
        return NULL;
    Ref args[MOST_ARGUMENTS];
    for (unsigned i = 0; i < count; i++)
        args[i] = operands[i];
    args[count] = ll_i32(b, rounding == ROUND_RM   ? ROUND_DOWN
                            : rounding == ROUND_RP ? ROUND_UP
                                                   : ROUND_TO_ZERO);
    return on_reals(b, operation, args, count + 1);
}

/* LLVM would clear the registers' upper halves on the way out, after restoring them. */
void ll_keep_vectors(const Builder *b, Ref function)
{
    if (b->vector_bits != 256)
        return;
    LLVMSetFunctionCallConv(function, LLVMPreserveAllCallConv);
    LLVMAddTargetDependentFunctionAttr(function, "target-cpu", "x86-64");
    LLVMAddTargetDependentFunctionAttr(function, "target-features", "+avx,-vzeroupper");
    ll_plain_intrinsic(b, "llvm.x86.avx.vzeroupper", NULL, 0);
}
