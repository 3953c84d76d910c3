/* Making and copying IR. */
#pragma once

#include "base/bits.h"
#include "ir/ir.h"

/* An instruction of our own, with a copy of `operands`. */
Instr synthetic_instr(Arena *arena, Opcode op, Type type, unsigned destinations, const Operand *operands,
                      unsigned count, SrcLoc loc);

/* The same with one destination: the first of the operands listed. */
#define SYNTHETIC(arena, op, type, loc, ...)                                                                 \
    synthetic_instr(arena, op, type, 1, (Operand[]){__VA_ARGS__}, COUNT_OF(((Operand[]){__VA_ARGS__})), loc)

/* A move between two registers of one type, whatever that is. */
Instr register_move(Arena *arena, Operand to, Operand from, SrcLoc loc);

Instr instr_copy(Arena *arena, const Instr *instr);
Block block_copy(Arena *arena, const Block *block);
Function function_copy(Arena *arena, const Function *function);

/* Ends `block` with a jump. */
void block_jump(Arena *arena, Block *block, uint32_t target, SrcLoc loc);

Operand add_register(Arena *arena, Function *function, Type type);

bool instr_reads(const Instr *instr, uint32_t reg);              /* as a source */
bool instr_reads_any(const Instr *instr, const bool *is_marked); /* by register */
bool instr_writes(const Instr *instr, uint32_t reg);

/* How many times each register is read, and how many times written. */
typedef struct RegisterCounts {
    uint32_t *reads, *writes;
} RegisterCounts;

RegisterCounts count_registers(Arena *arena, const Function *function);
bool result_is_read(const Instr *instr, const RegisterCounts *counts);

#define FOR_EACH_INSTR(instr, function)                                                                      \
    VEC_FOR_EACH (instr##_block, (function)->blocks)                                                         \
        VEC_FOR_EACH (instr, instr##_block->instrs)

#define FOR_EACH_OPERAND(operand, instr)                                                                     \
    for (Operand *operand = (instr)->operands;                                                               \
         operand && operand != (instr)->operands + (instr)->operand_count; operand++)
