#include "host/registers.h"

#include "base/bits.h"
#include "ir/pressure.h"

/* What machine code needs besides: a stack pointer, and room to form addresses. */
enum { OVERHEAD_REGISTERS = 8 };

/* Machine code reads arguments and constants where they lie, so a copy of one takes no register. */
static bool only_copies_constant(const Instr *instr, Bitset costly)
{
    bool copies =
        instr->op == OP_MOV || instr->op == OP_CVTA || (instr->op == OP_LD && instr->space == SPACE_PARAM);
    for (unsigned i = instr->destination_count; i < instr->operand_count && copies; i++)
        copies = instr->operands[i].kind != OPERAND_REGISTER || !bitset_has(costly, instr->operands[i].index);
    return copies;
}

static Bitset costly_registers(const Function *function, Arena *arena)
{
    Bitset written = bitset_new(arena, function->registers.count);
    Bitset costly = bitset_new(arena, function->registers.count);
    VEC_FOR_EACH (block, function->blocks)
        VEC_FOR_EACH (instr, block->instrs)
            for (unsigned i = 0; i < instr->destination_count; i++) {
                uint32_t reg = instr->operands[i].index;
                if (instr->operands[i].kind != OPERAND_REGISTER)
                    continue;
                if (bitset_has(written, reg) || !only_copies_constant(instr, costly))
                    bitset_add(costly, reg);
                bitset_add(written, reg);
            }
    return costly;
}

static uint32_t peak_words(const Function *function, Arena *arena)
{
    Liveness liveness = liveness_of(function, arena);
    uint8_t *words = NEW_ARRAY(arena, uint8_t, function->registers.count);
    Bitset costly = costly_registers(function, arena);
    BITSET_FOR_EACH (reg, costly) {
        Type type = function->registers.at[reg].type;
        words[reg] = type == TYPE_PRED ? 0 : type_bytes(type) > 4 ? 2 : 1;
    }
    LiveWeight live = live_weight_create(function, words, arena);
    for (uint32_t block = 0; block < function->blocks.count; block++)
        live_weight_walk_block(&live, function, &liveness, block);
    return live.peak;
}

static uint32_t program_peak(const Program *program, Arena *arena)
{
    if (ARENA_EXHAUSTED(arena))
        return 0;
    uint32_t peak = 0;
    VEC_FOR_EACH (routine, program->routines) {
        uint32_t words = peak_words(&(*routine)->function, arena);
        peak = MAX(peak, words);
    }
    return peak;
}

uint32_t estimate_registers(const Program *program)
{
    Arena arena = {0};
    uint32_t peak = program_peak(program, &arena);
    arena_free(&arena);
    return peak + OVERHEAD_REGISTERS;
}
