/* The instructions that expf, logf and powf are built on, which would cost several times the rest as calls.
 */
#include <float.h>
#include <math.h>

#include "interp/alu/exponential.h"
#include "interp/alu/formats.h"
#include "jit/emit/arithmetic.h"
#include "jit/llvm/x86.h"

static Ref two_to_the(const Builder *b, Ref n)
{
    return ll_as_real(b, ll_shl(b, ll_add(b, n, ll_like(n, F32_BIAS)), ll_like(n, F32_FRACTION_BITS)));
}

static Ref polynomial(const Builder *b, Ref x, const float *coefficients, size_t count)
{
    Ref sum = ll_real_like(x, coefficients[count - 1]);
    for (size_t i = count - 1; i-- > 0;)
        sum = ll_intrinsic(b, "llvm.fma", sum, x, ll_real_like(x, coefficients[i]));
    return sum;
}

/* This and the next go step for step as in interp/alu/approximate.c. */
Ref emit_exponential(const Builder *b, Ref a)
{
    Ref high = ll_real_like(a, EXPONENT_LIMIT), low = ll_real_like(a, -EXPONENT_LIMIT);
    Ref above = ll_select(b, ll_compare_reals(b, LLVMRealOLT, a, low), low, a);
    Ref x = ll_select(b, ll_compare_reals(b, LLVMRealOGT, above, high), high, above);
    Ref whole = ll_intrinsic(b, "llvm.nearbyint", x),
        t = ll_fmul(b, ll_fsub(b, x, whole), ll_real_like(a, (float)M_LN2));
    Ref power = polynomial(b, t, exponential_series, COUNT_OF(exponential_series));
    Ref scaled = ll_scale(b, power, whole);
    if (scaled)
        return scaled;
    Ref n = ll_convert(b, LLVMFPToSI, whole, b->i32), half = ll_ashr(b, n, ll_like(n, 1));
    Ref result = ll_fmul(b, ll_fmul(b, power, two_to_the(b, half)), two_to_the(b, ll_sub(b, n, half)));
    return ll_select(b, ll_compare_reals(b, LLVMRealUNO, a, a), a, result);
}

Ref emit_logarithm(const Builder *b, Ref a)
{
    Ref zero = ll_real_like(a, 0), one = ll_real_like(a, 1), given = ll_as_bits(b, a);
    Ref fraction_bits = ll_like(given, F32_FRACTION_BITS);
    Ref is_tiny = ll_compare_reals(b, LLVMRealOLT, a, ll_real_like(a, FLT_MIN));
    Ref boost = ll_select(b, is_tiny, fraction_bits, ll_like(given, 0));
    Ref bits = ll_as_bits(b, ll_fmul(b, a, two_to_the(b, boost)));
    Ref n = ll_ashr(b, ll_sub(b, bits, ll_like(bits, bits_of_f32((float)M_SQRT1_2))), fraction_bits);
    Ref m = ll_as_real(b, ll_sub(b, bits, ll_shl(b, n, fraction_bits)));
    Ref s = ll_fdiv(b, ll_fsub(b, m, one), ll_fadd(b, m, one));
    Ref series = polynomial(b, ll_fmul(b, s, s), logarithm_series, COUNT_OF(logarithm_series));
    Ref d = ll_intrinsic(b, "llvm.fma", s, series,
                         ll_convert(b, LLVMSIToFP, ll_sub(b, n, boost), ll_real(b, 32)));
    d = ll_select(b, ll_compare_reals(b, LLVMRealOEQ, a, ll_real_like(a, INFINITY)), a, d);
    d = ll_select(b, ll_compare_reals(b, LLVMRealOEQ, a, zero), ll_real_like(a, -INFINITY), d);
    return ll_select(b, ll_compare_reals(b, LLVMRealOGE, a, zero), d, ll_real_like(a, NAN));
}

/* Directed rounding mostly serves to round a product to a whole number, by adding a large constant. While the
 * nearest result has the addend's sign and exponent, their difference is exact, so a second fma gives the
 * sign of the error, even if that underflows. Elsewhere the result is in doubt. */
Ref emit_directed_fma(const Builder *b, Rounding rounding, Ref x, Ref y, Ref z, Ref *doubt)
{
    Ref nearest = ll_intrinsic(b, "llvm.fma", x, y, z), bits = ll_as_bits(b, nearest),
        addend = ll_as_bits(b, z);
    Ref zero = ll_like(bits, 0), sign = ll_ashr(b, bits, ll_like(bits, 31));
    Ref too_high = ll_as_bits(b, ll_intrinsic(b, "llvm.fma", x, y, ll_fsub(b, z, nearest)));
    Ref too_low = ll_as_bits(b, ll_intrinsic(b, "llvm.fma", ll_fneg(b, x), y, ll_fsub(b, nearest, z)));
    Ref goes_up = rounding == ROUND_RZ ? sign : ll_like(bits, rounding == ROUND_RP ? UINT32_MAX : 0);
    Ref is_wrong = ll_compare(b, LLVMIntSLT, ll_select(b, ll_is_zero(b, goes_up), too_high, too_low), zero);
    /* The bits grow by one on a step away from zero. */
    Ref step = ll_or(b, ll_not(b, ll_xor(b, goes_up, sign)), ll_like(bits, 1));

    Ref exponent = ll_and(b, ll_lshr(b, addend, ll_like(bits, F32_FRACTION_BITS)), ll_like(bits, 0xff));
    Ref is_extreme =
        ll_compare(b, LLVMIntUGE, ll_sub(b, exponent, ll_like(bits, 2)), ll_like(bits, 0xff - 2));
    *doubt = ll_or(b, is_extreme,
                   ll_compare(b, LLVMIntUGE, ll_xor(b, bits, addend), ll_like(bits, 1 << F32_FRACTION_BITS)));
    return ll_as_real(b, ll_add(b, bits, ll_select(b, is_wrong, step, zero)));
}
