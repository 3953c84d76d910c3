/* The assembler says how much it spills, but not where. It is taken to be where too many values are live. */
#include "ir/pressure.h"
#include "timing/lowering/draft.h"

enum { WORD_BYTES = 4, RELOAD_LEAD = 8 };

static Pressure pressure_in(const Function *function, const Liveness *liveness, uint32_t index,
                            LiveWeight *live)
{
    live->peak = 0;
    live_weight_walk_block(live, function, liveness, index);
    return (Pressure){live_weight_of(live, liveness, liveness->in[index]), .peak = live->peak,
                      .left = live_weight_of(live, liveness, liveness->out[index])};
}

/* However long a crowded block is, it stores each value that it leaves behind about once, and loads each that
 * it is handed. */
static void share_out(const Function *function, Pressure *pressures, uint32_t limit, Allotment allotment)
{
    uint64_t stored = 0, loaded = 0;
    for (uint32_t i = 0; i < function->blocks.count; i++) {
        uint32_t most = pressures[i].peak >= limit ? function->blocks.at[i].instrs.count : 0;
        stored += pressures[i].spills = MIN(most, pressures[i].left + 1);
        loaded += pressures[i].reloads = MIN(most, pressures[i].carried + 1);
    }
    for (Pressure *own = pressures; own != pressures + function->blocks.count; own++) {
        own->spills =
            (uint32_t)((uint64_t)allotment.spill_store_bytes * own->spills / MAX(stored, 1) / WORD_BYTES);
        own->reloads =
            (uint32_t)((uint64_t)allotment.spill_load_bytes * own->reloads / MAX(loaded, 1) / WORD_BYTES);
    }
}

Pressure *find_pressures(Arena *arena, const Function *function, Allotment allotment, uint32_t *spilled_words)
{
    Liveness liveness = liveness_of(function, arena);
    Pressure *pressures = NEW_ARRAY(arena, Pressure, function->blocks.count);
    uint8_t *words = NEW_ARRAY(arena, uint8_t, function->registers.count);
    for (uint32_t reg = 0; reg < function->registers.count; reg++)
        words[reg] = (uint8_t)((type_bits(function->registers.at[reg].type) + 16) / 32);
    LiveWeight live = live_weight_create(function, words, arena);
    uint32_t highest = 0;
    for (uint32_t i = 0; i < function->blocks.count; i++) {
        pressures[i] = pressure_in(function, &liveness, i, &live);
        highest = MAX(highest, pressures[i].peak);
    }
    if (!function->is_kernel)
        return pressures;
    uint32_t limit = MIN(allotment.registers, highest);
    share_out(function, pressures, limit, allotment);
    *spilled_words = MAX(MIN(allotment.spill_store_bytes / WORD_BYTES, highest - limit + RELOAD_LEAD), 1);
    return pressures;
}

void insert_spills(Draft *draft, uint32_t spills, uint32_t reloads)
{
    Nodes all = {0};
    uint32_t count = draft->nodes.count, spilled = 0, reloaded = 0;
    for (uint32_t i = 0; i < count && spills + reloads; i++) {
        Node *reader = &draft->nodes.at[MIN(i + RELOAD_LEAD, count - 1)];
        for (; (uint64_t)reloaded * count < (uint64_t)reloads * (i + 1); reloaded++) {
            Node reload = {.op = access_op(draft, DEED_RELOAD, GATE_GLOBAL)};
            reload.op.instr = draft->nodes.at[i].op.instr;
            reload.op.number = reloaded % draft->schedule->spilled_words;
            VEC_PUSH(draft->arena, reload.results, draft->register_count);
            if (reader->sources.count < MAX_OPERANDS)
                VEC_PUSH(draft->arena, reader->sources, draft->register_count);
            draft->register_count++;
            VEC_PUSH(draft->arena, all, reload);
        }
        for (; (uint64_t)spilled * count < (uint64_t)spills * (i + 1); spilled++) {
            Node spill = {.op = access_op(draft, DEED_SPILL, GATE_GLOBAL)};
            spill.op.instr = draft->nodes.at[i].op.instr;
            spill.op.number = spilled % draft->schedule->spilled_words;
            VEC_PUSH(draft->arena, all, spill);
        }
        VEC_PUSH(draft->arena, all, draft->nodes.at[i]);
    }
    if (all.count)
        draft->nodes = all;
}
