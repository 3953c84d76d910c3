/* The approximate instructions. They are built from correctly rounded operations alone, so that every host
 * gives the same bits. The polynomials are Taylor series, cut off where the rest is below a float's
 * precision. */
#include "interp/alu/exponential.h"
#include "interp/alu/forms.h"
#include "interp/alu/halves.h"

LANE_INLINE float polynomial(float x, const float *coefficients, unsigned count)
{
    float sum = coefficients[count - 1];
#pragma GCC unroll 8
    for (unsigned i = count - 1; i-- > 0;)
        sum = fmaf(sum, x, coefficients[i]);
    return sum;
}

/* The coefficients start with the constant term. */
#define POLYNOMIAL(x, ...)                                                                                   \
    polynomial(x, (const float[]){__VA_ARGS__}, COUNT_OF(((const float[]){__VA_ARGS__})))

/* 2^a = 2^n e^t, with n an integer and |t| at most ln(2) / 2. */
LANE_INLINE float exponential(float a)
{
    float x = a > -EXPONENT_LIMIT ? MIN(a, EXPONENT_LIMIT) : -EXPONENT_LIMIT, whole = rintf(x),
          t = (x - whole) * (float)M_LN2;
    float power = polynomial(t, exponential_series, COUNT_OF(exponential_series));
    /* In two steps, since 2^n itself may be out of range. */
    int32_t n = (int32_t)whole, half = n >> 1;
    return isnan(a) ? a : power * power_of_two(half) * power_of_two(n - half);
}

/* log2(2^n m) = n + 2 atanh(s) / ln(2), with m within a factor of sqrt(2) of 1, and s = (m - 1) / (m + 1). */
LANE_INLINE float logarithm(float a)
{
    int32_t boost = a < FLT_MIN ? F32_FRACTION_BITS : 0;
    uint32_t bits = bits_of_f32(a * power_of_two(boost));
    int32_t n = (int32_t)(bits - bits_of_f32((float)M_SQRT1_2)) >> F32_FRACTION_BITS;
    float m = f32_of_bits(bits - ((uint32_t)n << F32_FRACTION_BITS)), s = (m - 1) / (m + 1);
    float series = polynomial(s * s, logarithm_series, COUNT_OF(logarithm_series));
    float d = fmaf(s, series, (float)(n - boost));
    d = a == INFINITY ? a : d;
    d = a == 0 ? -INFINITY : d;
    return a >= 0 ? d : NAN;
}

/* The sine of a number of whole turns, folded into the quarter turns on either side of zero. */
LANE_INLINE float sine_of_turns(double turns)
{
    double part = turns - rint(turns);
    double folded = fabs(part) > 0.25 ? copysign(0.5, part) - part : part;
    float x = (float)(folded * (2 * M_PI));
    float tail = POLYNOMIAL(x * x, -1.F / 6, 1.F / 120, -1.F / 5040, 1.F / 362880, -1.F / 39916800,
                            1.F / 6227020800.F);
    float d = fmaf(x * x * tail, x, x);
    return fabs(folded) > 0.25 - 0x1p-15 ? copysignf(1, x) : d;
}

LANE_INLINE float sine(float a)
{
    return a == 0 ? a : sine_of_turns(a * (M_1_PI / 2));
}

LANE_INLINE float cosine(float a)
{
    return sine_of_turns(fabsf(a) * (M_1_PI / 2) + 0.25);
}

/* Near zero the quotient would cancel. */
LANE_INLINE float hyperbolic_tangent(float a)
{
    float x = fabsf(a);
    float near_zero = x * POLYNOMIAL(x * x, 1, -1.F / 3, 2.F / 15, -17.F / 315, 62.F / 2835);
    float elsewhere = 1 - 2 / (exponential(x * (float)(2 * M_LOG2E)) + 1);
    return copysignf(x < 0.25F ? near_zero : elsewhere, a);
}

WARP_WIDE UNARY(ex2_f32, ftz, ftz, exponential(a));
WARP_WIDE UNARY(lg2_f32, ftz, ftz, logarithm(a));
WARP_WIDE UNARY(sin_f32, ftz, ftz, sine(a));
WARP_WIDE UNARY(cos_f32, ftz, ftz, cosine(a));
WARP_WIDE UNARY(tanh_f32, ftz, ftz, hyperbolic_tangent(a));
WARP_WIDE UNARY(rsqrt_f32, ftz, ftz, 1 / sqrtf(a));
WARP_WIDE BINARY(div_f32, ftz, ftz, ftz, a *flush_f32(1 / b));

WARP_WIDE HALF_UNARY(ex2_half, exponential(a));
WARP_WIDE HALF_UNARY(tanh_half, hyperbolic_tangent(a));

/* The gross approximations of a double read and write only its upper word. */
LANE_INLINE double upper_word(double x)
{
    uint64_t kept = fabs(x) < DBL_MIN ? bits_of_f64(-0.0) : UINT64_MAX << 32;
    return f64_of_bits(bits_of_f64(x) & kept);
}

LANE_INLINE uint64_t gross(double d)
{
    return isnan(d) ? (uint64_t)F32_NAN << 32 : bits_of_f64(upper_word(d));
}

WARP_WIDE UNARY(rcp_gross, u64, f64, gross(1 / upper_word(a)));
WARP_WIDE UNARY(rsqrt_gross, u64, f64, gross(1 / sqrt(upper_word(a))));
WARP_WIDE UNARY(rsqrt_f64, f64, f64, isnan(a) ? quiet_f64(a) : a < 0 ? f64_of_bits(F64_NAN) : 1 / sqrt(a));

const Form approximate_forms[] = {
    FORM(EX2, T(F32), ex2_f32, .may = FLAG_FTZ),
    FORM(LG2, T(F32), lg2_f32, .may = FLAG_FTZ),
    FORM(SIN, T(F32), sin_f32, .may = FLAG_FTZ),
    FORM(COS, T(F32), cos_f32, .may = FLAG_FTZ),
    FORM(TANH, T(F32), tanh_f32),
    FORM(RSQRT, T(F32), rsqrt_f32, .may = FLAG_FTZ),
    FORM(DIV, T(F32), div_f32, .roundings = R(APPROX), .may = FLAG_FTZ),
    FORM(EX2, HALVES, ex2_half, .may = FLAG_FTZ),
    FORM(TANH, HALVES, tanh_half),
    FORM(RCP, T(F64), rcp_gross, .roundings = R(APPROX), .must = FLAG_FTZ),
    FORM(RSQRT, T(F64), rsqrt_gross, .must = FLAG_FTZ),
    FORM(RSQRT, T(F64), rsqrt_f64),
    END_OF_FORMS,
};
