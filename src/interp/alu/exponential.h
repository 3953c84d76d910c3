/* The constants of ex2.approx and lg2.approx, which the JIT emits too. */
#pragma once

#include <math.h>

/* Beyond 2 to this power, either way, a float is infinite or zero. */
enum { EXPONENT_LIMIT = 160 };

/* Of e^t, from the constant term up. */
static const float exponential_series[] = {1,        1,         1.F / 2,   1.F / 6,
                                           1.F / 24, 1.F / 120, 1.F / 720, 1.F / 5040};

/* Of 2 atanh(s) / (s ln(2)), in powers of s squared. */
static const float logarithm_series[] = {(float)(2 * M_LOG2E), (float)(2 * M_LOG2E / 3),
                                         (float)(2 * M_LOG2E / 5), (float)(2 * M_LOG2E / 7),
                                         (float)(2 * M_LOG2E / 9)};
