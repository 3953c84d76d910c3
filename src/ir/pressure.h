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
uint32_t live_weight_of(const LiveWeight *live, const Liveness *liveness, Bitset members);

/* From the end of some instructions to their start. */
void live_weight_walk(LiveWeight *live, const Instr *first, const Instr *end);

/* Only the peak remains of it. */
void live_weight_walk_block(LiveWeight *live, const Function *function, const Liveness *liveness,
                            uint32_t index);
