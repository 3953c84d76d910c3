/* A GPU's single-precision arithmetic gives one NaN, whatever went in; a CPU's passes payloads on. Mending
 * every result would double the work, so a register may hold any NaN in place of that one, which we call
 * loose, until something that can see its bits reads it. */
#pragma once

#include "ir/ir.h"
#include "jit/llvm/builder.h"

/* By register: every NaN in it stands for the canonical one. */
const bool *find_loose_registers(const Function *function, Arena *arena);

bool gives_loose_nan(const Instr *instr);
bool accepts_loose_nans(const Instr *instr, unsigned operand, const bool *loose);
bool may_give_double_nan(const Instr *instr);
bool is_double_arithmetic(const Instr *instr);

Ref is_nan(const Builder *b, Ref bits);
Ref canonical_nan(const Builder *b, Ref bits);
