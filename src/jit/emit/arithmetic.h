/* Native code for the common pure operations, on scalars or on vectors alike. Each must give the bits that
 * its function in interp/alu does, except in NaNs: see nans.h. */
#pragma once

#include "ir/ir.h"
#include "jit/llvm/builder.h"

/* `values` has the sources at their places, and receives the destinations at theirs. False if this form is
 * left to the interpreter's function. Some forms set `*doubt`, to the lanes that must be left to it after
 * all. */
bool emit_arithmetic(const Builder *b, const Instr *instr, Ref *values, Ref *doubt);

/* By family. Each returns NULL for a form that it does not have. */
Ref emit_integer(const Builder *b, const Instr *instr, const Ref *sources);
Ref emit_real(const Builder *b, const Instr *instr, const Ref *sources, Ref *doubt);
Ref emit_half(const Builder *b, const Instr *instr, const Ref *sources);
Ref emit_real_comparison(const Builder *b, const Instr *instr, const Ref *sources);
Ref emit_real_conversion(const Builder *b, const Instr *instr, Ref source);

bool is_half(Type type);

/* On single-precision reals, rather than their bits. */
Ref emit_exponential(const Builder *b, Ref a);
Ref emit_logarithm(const Builder *b, Ref a);
Ref emit_directed_fma(const Builder *b, Rounding rounding, Ref x, Ref y, Ref z, Ref *doubt);
