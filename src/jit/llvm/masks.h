/* The last step before code generation. LLVM's optimiser prefers vectors of conditions to integer masks, and
 * its x86 code generator is poor at going between the two. */
#pragma once

#include "jit/llvm/builder.h"

void lower_masks(const Builder *b);
