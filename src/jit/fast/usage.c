#include "jit/fast/usage.h"

#include "jit/emit/arithmetic.h"

enum {
    SPARE_REGISTERS = 2,     /* for constants and temporaries */
    HALF_WORKING_BYTES = 24, /* what arithmetic on a pair of halves needs besides */
    LONGEST_SPLIT_RUN = 100, /* beyond this, the CPU cannot overlap one part with the next */
    INSTRS_PER_SPILL = 5,    /* a loop that does more for each word that it carries hides their spills */
};

Surveyor surveyor_create(const Plan *plan, Arena *arena)
{
    const Function *function = plan->function;
    uint8_t *weights = NEW_ARRAY(arena, uint8_t, function->registers.count);
    return (Surveyor){plan,
                      arena,
                      count_registers(arena, function),
                      NEW_ARRAY(arena, uint32_t, function->registers.count),
                      weights,
                      live_weight_create(function, weights, arena)};
}

static uint8_t lane_bytes_of(const Plan *plan, uint32_t reg)
{
    Type type = plan->function->registers.at[reg].type;
    return plan->shapes[reg].kind == SHAPE_VARYING ? (uint8_t)(varying_bytes(type) / WARP_SIZE) : 0;
}

static void note(const Surveyor *s, Usage *usage, const Operand *operand, bool is_written)
{
    if (operand->kind != OPERAND_REGISTER)
        return;
    uint32_t reg = operand->index;
    if (!s->places[reg]) {
        Type type = s->plan->function->registers.at[reg].type;
        VEC_PUSH(s->arena, usage->registers, (Used){register_operand(reg, type), .comes_in = !is_written});
        s->places[reg] = usage->registers.count;
        s->weights[reg] = lane_bytes_of(s->plan, reg);
    }
    Used *used = &usage->registers.at[s->places[reg] - 1];
    used->reads += !is_written;
    used->is_written |= is_written;
}

static bool takes_long(const Instr *instr)
{
    switch (instr->op) {
    case OP_DIV:
    case OP_REM:
    case OP_RCP:
    case OP_SQRT:
    case OP_RSQRT:
    case OP_EX2:
    case OP_LG2:
    case OP_SIN:
    case OP_COS:
    case OP_TANH: return true;
    default: return false;
    }
}

static void note_all(const Surveyor *s, Usage *usage, const Instr *first, const Instr *end)
{
    for (const Instr *instr = first; instr != end; instr++) {
        note(s, usage, &instr->guard, false);
        for (unsigned i = instr->operand_count; i-- > 0;)
            note(s, usage, &instr->operands[i], i < instr->destination_count);
        if (!instr->destination_count ||
            shape_of_operand(s->plan->shapes, instr->operands).kind != SHAPE_VARYING)
            continue;
        usage->vector_instrs++;
        usage->has_long_waits |= takes_long(instr);
        if (instr->op == OP_FMA && is_half(instr->type))
            usage->lane_bytes = HALF_WORKING_BYTES;
    }
}

static void finish(Surveyor *s, Usage *usage)
{
    usage->lane_bytes += s->live.peak;
    VEC_FOR_EACH (used, usage->registers) {
        live_weight_set(&s->live, used->reg.index, false);
        s->places[used->reg.index] = s->weights[used->reg.index] = 0;
    }
    s->live.peak = 0;
}

Usage survey_run(Surveyor *s, const Instr *first, const Instr *end)
{
    Usage usage = {0};
    note_all(s, &usage, first, end);
    VEC_FOR_EACH (used, usage.registers) {
        uint32_t reg = used->reg.index;
        bool is_carried = s->plan->liveness.member[reg] != NOT_CARRIED;
        used->comes_in |= is_carried;
        used->goes_out = used->is_written; /* even one that nothing reads may be a later gather's index */
        live_weight_set(&s->live, reg,
                        used->is_written && (is_carried || used->reads < s->counts.reads[reg]));
    }
    live_weight_walk(&s->live, first, end);
    finish(s, &usage);
    return usage;
}

Usage survey_stretch(Surveyor *s, uint32_t entry, uint32_t end)
{
    const Plan *plan = s->plan;
    const Liveness *liveness = &plan->liveness;
    const Block *blocks = plan->function->blocks.at;
    Usage usage = {0};
    const Instr *branch = block_terminator(&blocks[entry]);
    note_all(s, &usage, branch, branch + 1);
    for (const Block *block = blocks + entry + 1; block != blocks + end; block++)
        note_all(s, &usage, block->instrs.at, block->instrs.at + block->instrs.count);
    VEC_FOR_EACH (used, usage.registers) {
        uint32_t reg = used->reg.index;
        bool is_kept = is_live(liveness, plan->kept[entry], reg);
        used->comes_in = is_kept || is_live(liveness, liveness->out[entry], reg) ||
                         (instr_is_guarded(branch) && branch->guard.index == reg);
        used->goes_out = used->is_written && (is_kept || is_live(liveness, liveness->in[end], reg));
    }
    finish(s, &usage);
    return usage;
}

static unsigned room_in(const Builder *b)
{
    return (b->vector_count - SPARE_REGISTERS) * b->vector_bits / 8;
}

/* A quarter of the values may spill, at no cost that shows. A part's words fill one register at least. */
static unsigned lanes_that_fit(unsigned lane_bytes, unsigned fewest, const Builder *b)
{
    unsigned lanes = WARP_SIZE;
    while (lanes > MAX(fewest, b->vector_bits / 32) && lanes * (lane_bytes * 3 / 4) > room_in(b))
        lanes /= 2;
    return lanes;
}

/* Spills cost little, and a narrower part has fewer chains to fill the pipes with. So parts pay only for code
 * that waits on nothing, and that spills much for the work it does. */
unsigned lanes_for_run(const Usage *usage, const Builder *b)
{
    if (usage->has_long_waits || usage->vector_instrs > LONGEST_SPLIT_RUN)
        return WARP_SIZE;
    return lanes_that_fit(usage->lane_bytes, MIN(2 * b->vector_bits / 32, WARP_SIZE / 2U), b);
}

unsigned lanes_for_loop(const Usage *usage, const Plan *plan, const Builder *b)
{
    unsigned carried_bytes = 0;
    VEC_FOR_EACH (used, usage->registers)
        if (used->comes_in && used->is_written)
            carried_bytes += lane_bytes_of(plan, used->reg.index);
    if (usage->has_long_waits || usage->vector_instrs > carried_bytes / 4 * INSTRS_PER_SPILL)
        return WARP_SIZE;
    return lanes_that_fit(carried_bytes, WARP_SIZE / 4, b);
}
