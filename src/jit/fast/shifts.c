/* nvcc folds the scaling of an index into shifts that hide its shape. These are spelled out again, and where
 * that does not help, LLVM folds them back. */
#include "ir/edit.h"
#include "jit/fast/flatten.h"

enum { FARTHEST_SHIFT = 16 };

static bool has_constant(const Instr *instr, Opcode op)
{
    return instr->op == op && !instr_is_guarded(instr) && instr->operands[1].kind == OPERAND_REGISTER &&
           instr->operands[2].kind == OPERAND_IMMEDIATE;
}

/* The shift that made what `user` reads, if its own source is still the same. */
static const Instr *find_shift(const Instr *first, const Instr *user, Opcode op)
{
    const Instr *shift = user;
    do {
        if (shift == first || user - shift == FARTHEST_SHIFT)
            return NULL;
    } while (!instr_writes(--shift, user->operands[1].index));
    if (!has_constant(shift, op) || type_bits(shift->type) != type_bits(user->type))
        return NULL;
    for (const Instr *between = shift; between != user; between++)
        if (instr_writes(between, shift->operands[1].index))
            return NULL;
    return shift;
}

/* `&array[threadIdx.x / 32]` is (x >> 3) & ~3, whose first step varies along a warp. As (x >> 5) << 2 every
 * step is uniform. */
static void spell_division(Function *function, Block *block, const Instr *shift, Instr *mask, Arena *arena)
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

/* `&array[(int)x]` is (x << 32) >> 30. As the product of x's low half and 4, it is linear where x is. */
static void spell_extension(Function *function, Block *block, const Instr *up, Instr *down, Arena *arena)
{
    uint64_t count = (uint32_t)down->operands[2].value;
    if ((uint32_t)up->operands[2].value != 32 || count < 2 || count > 32)
        return;
    Operand low = add_register(arena, function, TYPE_U32);
    Instr narrowing = SYNTHETIC(arena, OP_CVT, TYPE_U32, down->loc, low, up->operands[1]);
    narrowing.source_type = TYPE_U64;
    VEC_PUSH(arena, block->instrs, narrowing);
    *down = SYNTHETIC(arena, OP_MUL, TYPE_S32, down->loc, down->operands[0], low,
                      immediate_operand(UINT64_C(1) << (32 - count), TYPE_S32));
    down->mode = MODE_WIDE;
}

void complete_shifts(Function *function, Arena *arena)
{
    VEC_FOR_EACH (block, function->blocks) {
        Block old = *block;
        block->instrs = (__typeof__(block->instrs)){0};
        VEC_FOR_EACH (instr, old.instrs) {
            bool masks = has_constant(instr, OP_AND) && instr->type != TYPE_PRED && instr->operands[2].value;
            bool extends = has_constant(instr, OP_SHR) && instr->type == TYPE_S64;
            const Instr *shift =
                masks || extends ? find_shift(old.instrs.at, instr, masks ? OP_SHR : OP_SHL) : NULL;
            if (shift)
                (masks ? spell_division : spell_extension)(function, block, shift, instr, arena);
            VEC_PUSH(arena, block->instrs, *instr);
        }
    }
}
