/* Which of the host's vector instructions the engines use: the widest, unless SOFTWARP_VECTORS names others.
 */
#pragma once

#include "base/error.h"

typedef struct Vectors {
    const char *cpu; /* LLVM's name for a processor that has just these; NULL for all that the host has */
    unsigned bits, count; /* of the registers */
    bool converts_halves, has_mask_registers;
} Vectors;

/* ERROR_BAD_CONFIG if the variable names none that this processor has. */
bool vectors_choose(Vectors *vectors, Error *error);
