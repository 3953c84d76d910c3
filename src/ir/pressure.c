#include "ir/pressure.h"

#include "base/bits.h"

LiveWeight live_weight_create(const Function *function, const uint8_t *weights, Arena *arena)
{
    return (LiveWeight){weights, .is_live = NEW_ARRAY(arena, bool, function->registers.count)};
}

void live_weight_set(LiveWeight *live, uint32_t reg, bool is_live)
{
    if (live->is_live[reg] == is_live)
        return;
    live->is_live[reg] = is_live;
    live->now = is_live ? live->now + live->weights[reg] : live->now - live->weights[reg];
    live->peak = MAX(live->peak, live->now);
}

uint32_t live_weight_of(const LiveWeight *live, const Liveness *liveness, Bitset members)
{
    uint32_t sum = 0;
    BITSET_FOR_EACH (member, members)
        sum += live->weights[liveness->carried.at[member]];
    return sum;
}

static void set_all(LiveWeight *live, const Liveness *liveness, Bitset members, bool is_live)
{
    BITSET_FOR_EACH (member, members)
        live_weight_set(live, liveness->carried.at[member], is_live);
}

void live_weight_walk(LiveWeight *live, const Instr *first, const Instr *end)
{
    for (const Instr *instr = end; instr-- != first;) {
        for (unsigned i = 0; i < instr->operand_count; i++) {
            bool is_source = i >= instr->destination_count;
            if (instr->operands[i].kind == OPERAND_REGISTER && (is_source || !instr_is_guarded(instr)))
                live_weight_set(live, instr->operands[i].index, is_source);
        }
    }
}

void live_weight_walk_block(LiveWeight *live, const Function *function, const Liveness *liveness,
                            uint32_t index)
{
    const Block *block = &function->blocks.at[index];
    set_all(live, liveness, liveness->out[index], true);
    live_weight_walk(live, block->instrs.at, block->instrs.at + block->instrs.count);
    set_all(live, liveness, liveness->in[index], false);
}
