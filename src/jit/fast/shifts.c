/* nvcc writes `&array[threadIdx.x / 32]` as (x >> 3) & ~3, whose first step varies along a warp. As
 * (x >> 5) << 2 every step is uniform. Where that does not help, LLVM folds it back. */
#include "ir/edit.h"
#include "jit/fast/flatten.h"

enum { FARTHEST_SHIFT = 16 };

static bool has_constant(const Instr *instr, Opcode op)
{
    return instr->op == op && !instr_is_guarded(instr) && instr->operands[1].kind == OPERAND_REGISTER &&
           instr->operands[2].kind == OPERAND_IMMEDIATE;
}

/* The shift that made what `mask` reads, if its own source is still the same. */
static const Instr *find_shift(const Instr *first, const Instr *mask)
{
    const Instr *shift = mask;
    do {
        if (shift == first || mask - shift == FARTHEST_SHIFT)
            return NULL;
    } while (!instr_writes(--shift, mask->operands[1].index));
    if (!has_constant(shift, OP_SHR) || type_bits(shift->type) != type_bits(mask->type))
        return NULL;
    for (const Instr *between = shift; between != mask; between++)
        if (instr_writes(between, shift->operands[1].index))
            return NULL;
    return shift;
}

static void rewrite(Function *function, Block *block, const Instr *shift, Instr *mask, Arena *arena)
{
    uint64_t dropped = (uint64_t)__builtin_ctzll((uint64_t)mask->operands[2].value);
    uint64_t count = (uint32_t)shift->operands[2].value + dropped;
    if (!dropped || count >= type_bits(mask->type))
        return;
    Operand down = add_register(arena, function, mask->type), up = add_register(arena, function, mask->type);
    VEC_PUSH(arena, block->instrs,
             SYNTHETIC(arena, OP_SHR, shift->type, mask->loc, down, shift->operands[1],
                       immediate_operand(count, TYPE_U32)));
    VEC_PUSH(arena, block->instrs,
             SYNTHETIC(arena, OP_SHL, mask->type, mask->loc, up, down, immediate_operand(dropped, TYPE_U32)));
    mask->operands[1] = up;
}

void complete_shifts(Function *function, Arena *arena)
{
    VEC_FOR_EACH (block, function->blocks) {
        Block old = *block;
        block->instrs = (__typeof__(block->instrs)){0};
        VEC_FOR_EACH (instr, old.instrs) {
            bool masks = has_constant(instr, OP_AND) && instr->type != TYPE_PRED && instr->operands[2].value;
            const Instr *shift = masks ? find_shift(old.instrs.at, instr) : NULL;
            if (shift)
                rewrite(function, block, shift, instr, arena);
            VEC_PUSH(arena, block->instrs, *instr);
        }
    }
}
