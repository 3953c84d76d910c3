#include "ir/edit.h"

#define VEC_DUPLICATE(arena, vec)                                                                            \
    ((vec).at = arena_copy(arena, (vec).at, (vec).count, sizeof *(vec).at), (vec).capacity = (vec).count)

Instr synthetic_instr(Arena *arena, Opcode op, Type type, unsigned destinations, const Operand *operands,
                      unsigned count, SrcLoc loc)
{
    return (Instr){
        .op = op,
        .type = type,
        .vector = 1,
        .flags = FLAG_SYNTHETIC,
        .destination_count = (uint16_t)destinations,
        .operand_count = (uint16_t)count,
        .operands = arena_copy(arena, operands, count, sizeof *operands),
        .loc = loc,
    };
}

/* PTX has no mov of a byte. */
Instr register_move(Arena *arena, Operand to, Operand from, SrcLoc loc)
{
    unsigned bits = type_bits(to.type);
    Instr move =
        SYNTHETIC(arena, OP_MOV, to.type == TYPE_PRED ? TYPE_PRED : type_of_bits(bits), loc, to, from);
    if (bits == 8) {
        move.op = OP_CVT;
        move.type = move.source_type = TYPE_U8;
    }
    return move;
}

static bool names_register(const Operand *first, const Operand *end, uint32_t reg)
{
    for (; first != end; first++)
        if (first->kind == OPERAND_REGISTER && first->index == reg)
            return true;
    return false;
}

bool instr_reads(const Instr *instr, uint32_t reg)
{
    return names_register(instr_sources(instr), instr->operands + instr->operand_count, reg);
}

bool instr_reads_any(const Instr *instr, const bool *is_marked)
{
    for (unsigned i = instr->destination_count; i < instr->operand_count; i++)
        if (instr->operands[i].kind == OPERAND_REGISTER && is_marked[instr->operands[i].index])
            return true;
    return false;
}

bool instr_writes(const Instr *instr, uint32_t reg)
{
    return names_register(instr->operands, instr_sources(instr), reg);
}

Instr instr_copy(Arena *arena, const Instr *instr)
{
    Instr copy = *instr;
    copy.operands = arena_copy(arena, instr->operands, instr->operand_count, sizeof(Operand));
    return copy;
}

Block block_copy(Arena *arena, const Block *block)
{
    Block copy = *block;
    VEC_DUPLICATE(arena, copy.instrs);
    VEC_DUPLICATE(arena, copy.successors);
    VEC_FOR_EACH (instr, copy.instrs)
        *instr = instr_copy(arena, instr);
    return copy;
}

Function function_copy(Arena *arena, const Function *function)
{
    Function copy = *function;
    VEC_DUPLICATE(arena, copy.registers);
    VEC_DUPLICATE(arena, copy.blocks);
    VEC_FOR_EACH (block, copy.blocks)
        *block = block_copy(arena, block);
    return copy;
}

void block_jump(Arena *arena, Block *block, uint32_t target, SrcLoc loc)
{
    VEC_PUSH(arena, block->instrs, synthetic_instr(arena, OP_BRA, TYPE_NONE, 0, NULL, 0, loc));
    VEC_PUSH(arena, block->successors, target);
}

Operand add_register(Arena *arena, Function *function, Type type)
{
    VEC_PUSH(arena, function->registers, (Register){.type = type});
    return register_operand(function->registers.count - 1, type);
}

RegisterCounts count_registers(Arena *arena, const Function *function)
{
    RegisterCounts counts = {NEW_ARRAY(arena, uint32_t, function->registers.count),
                             NEW_ARRAY(arena, uint32_t, function->registers.count)};
    FOR_EACH_INSTR (instr, function) {
        if (instr_is_guarded(instr))
            counts.reads[instr->guard.index]++;
        FOR_EACH_OPERAND (operand, instr)
            if (operand->kind == OPERAND_REGISTER)
                (operand < instr_sources(instr) ? counts.writes : counts.reads)[operand->index]++;
    }
    return counts;
}

bool result_is_read(const Instr *instr, const RegisterCounts *counts)
{
    for (unsigned i = 0; i < instr->destination_count; i++)
        if (instr->operands[i].kind == OPERAND_REGISTER && counts->reads[instr->operands[i].index])
            return true;
    return false;
}
