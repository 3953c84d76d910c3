/* What LLVM offers only under the names of x86's own instructions. The vectors fill whole registers. Each
 * function returns NULL for scalars, and on a host that has no quick way. */
#pragma once

#include "ir/ir.h"
#include "jit/llvm/builder.h"

/* Element indices[i] of 32 words, for each of 32 indices below that. */
Ref ll_permute(const Builder *b, Ref values, Ref indices);

/* A NaN loses to a number, and -0 is less than +0. */
Ref ll_extremum(const Builder *b, bool is_max, Ref x, Ref y);

/* x * 2^exponent, for a whole real exponent, rounded once. */
Ref ll_scale(const Builder *b, Ref x, Ref exponent);

/* "add", "sub", "mul", "div" or "vfmadd", rounded down, up or towards zero. */
Ref ll_directed(const Builder *b, const char *operation, Rounding rounding, const Ref *operands,
                unsigned count);

/* At the start of a function, has it save the vector registers too. Only with AVX2: LLVM's convention for
 * that leaves out the wider ones. */
void ll_keep_vectors(const Builder *b, Ref function);
