/* Most varying addresses are `array + i`, with a 32-bit index. Testing the indices takes half the registers
 * that testing the addresses does. */
#pragma once

#include "jit/fast/codegen.h"

/* Each lane's address is start + scale * its index, extended to 64 bits. */
typedef struct Indexed {
    Ref start, indices;
    uint64_t scale;
    bool is_signed;
} Indexed;

/* False unless the instructions before the access, in its block, compute its address so. */
bool find_indices(FastEmitter *f, const Operation *access, Indexed *indexed);
