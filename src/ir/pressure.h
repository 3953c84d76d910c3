/* How much the live registers weigh, during a walk backwards through code. */
#pragma once

#include "ir/liveness.h"

typedef struct LiveWeight {
    const uint8_t *weights; /* by register */
    bool *is_live;          /* likewise */
    uint32_t now, peak;
} LiveWeight;

LiveWeight live_weight_create(const Function *function, const uint8_t *weights, Arena *arena);
void live_weight_set(LiveWeight *live, uint32_t reg, bool is_live);
void live_weight_set_all(LiveWeight *live, const Liveness *liveness, Bitset members, bool is_live);

/* From the end of some instructions to their start. */
void live_weight_walk(LiveWeight *live, const Instr *first, const Instr *end);
