/* Code whose values overflow the host's registers is emitted once for each part of the warp, with narrower
 * vectors. It has only arithmetic and vector loads, so no lane can tell. Masks stay as they are. */
#pragma once

#include "jit/fast/codegen.h"

typedef struct Parts {
    FastEmitter *f;
    const Usage *usage;
    unsigned lanes, count; /* in each, and of them */
    Ref active;
    Value *whole, *before; /* by used register: the warp's variables, and their values at the start */
    Value *own;            /* by used register and part: the variables of one that varies */
} Parts;

Parts split_warp(FastEmitter *f, const Usage *usage, unsigned lanes);

/* The mask of a part's lanes. */
Ref lanes_of_part(const Parts *parts, unsigned part);

/* What is emitted from now on is for that part. Linear registers go back to their values at the start. */
void begin_part(const Parts *parts, unsigned part);

void join_parts(const Parts *parts);
