/* Double-precision arithmetic. */
#include "interp/alu/forms.h"
#include "interp/alu/lanewise.h"
#include "interp/alu/rounding.h"

/* IEEE binary128, which holds the product of any two doubles exactly. */
typedef float Quad __attribute__((mode(TF)));

/* A NaN source comes through with its payload, the first of these if there are several. Hosts differ in which
 * they pick and in the NaN that they invent, so we leave neither to them. */
LANE_INLINE double with_nan_of(double d, double first, double second, double third)
{
    double source = isnan(first)    ? first
                    : isnan(second) ? second
                    : isnan(third)  ? third
                                    : f64_of_bits(F64_NAN);
    return isnan(d) ? quiet_f64(source) : d;
}

LANE_INLINE double unary(double d, double a)
{
    return with_nan_of(d, a, 0, 0);
}

LANE_INLINE double binary(double d, double a, double b)
{
    return with_nan_of(d, b, a, 0);
}

LANE_INLINE double negate_if(bool condition, double x)
{
    return f64_of_bits(bits_of_f64(x) ^ (uint64_t)condition << 63);
}

LANE_INLINE double fused(const Instr *instr, double a, double b, double c)
{
    return fma(negate_if(instr->flags & FLAG_NEGATE_PRODUCT, a), b,
               negate_if(instr->flags & FLAG_NEGATE_ADDEND, c));
}

WARP_WIDE BINARY(add_nearest, f64, f64, f64, binary(a + b, a, b));
WARP_WIDE BINARY(sub_nearest, f64, f64, f64, binary(a - b, a, b));
WARP_WIDE BINARY(mul_nearest, f64, f64, f64, binary(a *b, a, b));
WARP_WIDE BINARY(div_nearest, f64, f64, f64, with_nan_of(a / b, a, b, 0));
WARP_WIDE TERNARY(fma_nearest, f64, f64, f64, f64, with_nan_of(fused(&form, a, b, c), b, c, a));
WARP_WIDE UNARY(rcp_nearest, f64, f64, unary(1 / a, a));
WARP_WIDE UNARY(sqrt_nearest, f64, f64, unary(sqrt(a), a));

/* Dekker's error term, unlike Knuth's, has the right sign when the sum overflows. Terms that cancel give -0
 * when rounding down. */
LANE_INLINE double sum(double a, double b, Rounding rounding)
{
    double large = fabs(a) > fabs(b) ? a : b, small = fabs(a) > fabs(b) ? b : a;
    bool mirrored = rounding == ROUND_RM;
    double nearest = negate_if(mirrored, negate_if(mirrored, a) + negate_if(mirrored, b));
    return round_f64((Inexact){nearest, small - (nearest - large)}, rounding);
}

/* The sign of a * b - c, or 0. A difference too small for a double still shows as the sign of a zero. */
LANE_INLINE double sign_of_residual(double a, double b, double c)
{
    double residual = fma(a, b, -c), opposite = fma(-a, b, c);
    return isnan(residual) ? 0 : copysign(1, residual) - copysign(1, opposite);
}

LANE_INLINE double product(double a, double b, Rounding rounding)
{
    return round_f64((Inexact){a * b, sign_of_residual(a, b, a * b)}, rounding);
}

LANE_INLINE double quotient(double a, double b, Rounding rounding)
{
    return round_f64((Inexact){a / b, sign_of_residual(a / b, b, a) * -b}, rounding);
}

LANE_INLINE double root(double a, Rounding rounding)
{
    return round_f64((Inexact){sqrt(a), -sign_of_residual(sqrt(a), sqrt(a), fabs(a))}, rounding);
}

double product_and_sum(double a, double b, double c, Rounding rounding)
{
    Quad exact_product = (Quad)a * b, total = exact_product + c;
    /* Rounding down, a zero is negative if either term is. On Arm, gcc loses that from -fma(-a, b, -c). */
    bool is_minus_zero = total == 0 && rounding == ROUND_RM && (signbit(a * b) || signbit(c));
    double nearest = is_minus_zero ? -0.0 : fma(a, b, c);
    Quad error = total != nearest ? total - nearest : SUM_ERROR(exact_product, c, total);
    return round_f64((Inexact){nearest, (error > 0) - (error < 0)}, rounding);
}

WARP_WIDE BINARY(add_directed, f64, f64, f64, binary(sum(a, b, form.rounding), a, b));
WARP_WIDE BINARY(sub_directed, f64, f64, f64, binary(sum(a, -b, form.rounding), a, b));
WARP_WIDE BINARY(mul_directed, f64, f64, f64, binary(product(a, b, form.rounding), a, b));
WARP_WIDE BINARY(div_directed, f64, f64, f64, with_nan_of(quotient(a, b, form.rounding), a, b, 0));
TERNARY(fma_directed, f64, f64, f64, f64, with_nan_of(product_and_sum(a, b, c, form.rounding), b, c, a));
UNARY(rcp_directed, f64, f64, unary(quotient(1, a, form.rounding), a));
UNARY(sqrt_directed, f64, f64, unary(root(a, form.rounding), a));

WARP_WIDE UNARY(abs_f64, f64, f64, unary(fabs(a), a));
WARP_WIDE UNARY(neg_f64, f64, f64, unary(-a, a));
WARP_WIDE BINARY(copysign_f64, f64, f64, f64, copysign(b, a));

WARP_WIDE BINARY(min_f64, f64, f64, f64, binary(extremum_f64(a, b, false), a, b));
WARP_WIDE BINARY(max_f64, f64, f64, f64, binary(extremum_f64(a, b, true), a, b));

#define ROUNDED(op, name, ...)                                                                               \
    FORM(op, T(F64), name##_nearest, .roundings = NEAREST, __VA_ARGS__),                                     \
        FORM(op, T(F64), name##_directed, .roundings = DIRECTED)

const Form double_forms[] = {
    ROUNDED(ADD, add),
    ROUNDED(SUB, sub),
    ROUNDED(MUL, mul),
    ROUNDED(FMA, fma, .may = FUSION_FLAGS),
    ROUNDED(DIV, div),
    ROUNDED(RCP, rcp),
    ROUNDED(SQRT, sqrt),
    FORM(ABS, T(F64), abs_f64),
    FORM(NEG, T(F64), neg_f64),
    FORM(COPYSIGN, T(F64), copysign_f64),
    FORM(MIN, T(F64), min_f64),
    FORM(MAX, T(F64), max_f64),
    END_OF_FORMS,
};
