#include "jit/llvm/masks.h"

#include <llvm-c/Target.h>
#include <string.h>

/* How far to look into a tree of logic. */
enum { DEEPEST = 4 };

static bool has_conditions(const Builder *b, Ref value)
{
    return ll_is_vector(value) && LLVMGetElementType(LLVMTypeOf(value)) == b->i1;
}

static bool spreads_mask(const Builder *b, Ref value)
{
    return LLVMIsABitCastInst(value) && has_conditions(b, value);
}

static bool gathers_mask(const Builder *b, Ref value)
{
    return LLVMIsABitCastInst(value) && !ll_is_vector(value) && has_conditions(b, LLVMGetOperand(value, 0));
}

static bool is_logic(Ref value)
{
    return LLVMIsABinaryOperator(value) &&
           (LLVMGetInstructionOpcode(value) == LLVMAnd || LLVMGetInstructionOpcode(value) == LLVMOr ||
            LLVMGetInstructionOpcode(value) == LLVMXor);
}

static bool mixes_in_mask(const Builder *b, Ref conditions, unsigned depth)
{
    return spreads_mask(b, conditions) || (depth && is_logic(conditions) &&
                                           (mixes_in_mask(b, LLVMGetOperand(conditions, 0), depth - 1) ||
                                            mixes_in_mask(b, LLVMGetOperand(conditions, 1), depth - 1)));
}

/* `count` of the conditions, computed from as many elements of their sources. */
static Ref some_conditions(const Builder *b, Ref conditions, unsigned first, unsigned count, unsigned depth)
{
    bool compares = LLVMIsACmpInst(conditions);
    if (!compares && !(depth && is_logic(conditions)))
        return ll_pick(b, conditions, count, (int)first, 1);
    Ref sides[2];
    for (unsigned i = 0; i < COUNT_OF(sides); i++)
        sides[i] = compares ? ll_pick(b, LLVMGetOperand(conditions, i), count, (int)first, 1)
                            : some_conditions(b, LLVMGetOperand(conditions, i), first, count, depth - 1);
    if (!compares)
        return LLVMBuildBinOp(b->at, LLVMGetInstructionOpcode(conditions), sides[0], sides[1], "");
    return LLVMIsAICmpInst(conditions)
               ? ll_compare(b, LLVMGetICmpPredicate(conditions), sides[0], sides[1])
               : ll_compare_reals(b, LLVMGetFCmpPredicate(conditions), sides[0], sides[1]);
}

/* How many of the conditions come from one register. */
static unsigned conditions_in_register(const Builder *b, Ref conditions, unsigned depth)
{
    if (depth && is_logic(conditions))
        return conditions_in_register(b, LLVMGetOperand(conditions, 0), depth - 1);
    if (!LLVMIsACmpInst(conditions))
        return UINT32_MAX;
    LLVMTypeRef element = LLVMGetElementType(LLVMTypeOf(LLVMGetOperand(conditions, 0)));
    unsigned bits = (unsigned)LLVMSizeOfTypeInBits(LLVMGetModuleDataLayout(b->module), element);
    return bits < 32 ? UINT32_MAX : b->vector_bits / bits;
}

/* Logic on masks goes back to general registers. AVX2 packs slowly across the halves of a register, so there
 * each register gives its own bits. */
static Ref mask_of(const Builder *b, Ref conditions, unsigned depth)
{
    if (spreads_mask(b, conditions))
        return LLVMGetOperand(conditions, 0);
    if (mixes_in_mask(b, conditions, depth))
        return LLVMBuildBinOp(b->at, LLVMGetInstructionOpcode(conditions),
                              mask_of(b, LLVMGetOperand(conditions, 0), depth - 1),
                              mask_of(b, LLVMGetOperand(conditions, 1), depth - 1), "");
    unsigned total = LLVMGetVectorSize(LLVMTypeOf(conditions));
    unsigned count = conditions_in_register(b, conditions, DEEPEST);
    if (b->vector_bits < 256 || count >= total || total % count)
        return ll_to_mask(b, conditions);
    Ref mask = ll_const(ll_int(b, total), 0);
    for (unsigned first = 0; first < total; first += count) {
        Ref bits = ll_to_mask(b, some_conditions(b, conditions, first, count, DEEPEST));
        mask = ll_or(b, ll_shl(b, ll_resize(b, bits, total, false), ll_like(mask, first)), mask);
    }
    return mask;
}

/* LLVM answers "any" and "all" well, without making the mask. */
static bool is_only_summed_up(const Builder *b, Ref mask)
{
    LLVMUseRef use = LLVMGetFirstUse(mask);
    return use && !LLVMGetNextUse(use) && LLVMIsAICmpInst(LLVMGetUser(use)) &&
           !mixes_in_mask(b, LLVMGetOperand(mask, 0), DEEPEST);
}

static void gather_cheaply(const Builder *b, Ref instr)
{
    if (gathers_mask(b, instr) && !is_only_summed_up(b, instr))
        LLVMReplaceAllUsesWith(instr, mask_of(b, LLVMGetOperand(instr, 0), DEEPEST));
}

/* An empty asm statement hides where a mask came from. Without it, LLVM 19 may spread the mask a bit at a
 * time; and with AVX-512 it moves `a ^ b` between two kinds of register for ever, if all three are masks. */
static void hide_origin(const Builder *b, Ref instr)
{
    static const char constraints[] = "=r,0";
    Ref mask = spreads_mask(b, instr) ? LLVMGetOperand(instr, 0) : NULL;
    if (!mask || !LLVMIsAInstruction(mask) || LLVMIsAPHINode(mask) || LLVMIsALoadInst(mask))
        return;
    Ref word = ll_resize(b, mask, MAX(ll_bits(mask), 32U), false);
    LLVMTypeRef type = LLVMTypeOf(word), signature = LLVMFunctionType(type, &type, 1, false);
    Ref nothing = LLVMGetInlineAsm(signature, "", 0, constraints, strlen(constraints), false, false,
                                   LLVMInlineAsmDialectATT, false);
    LLVMSetOperand(
        instr, 0,
        ll_resize(b, LLVMBuildCall2(b->at, signature, nothing, &word, 1, ""), ll_bits(mask), false));
}

static void visit_casts(const Builder *b, void (*visit)(const Builder *, Ref))
{
    for (Ref function = LLVMGetFirstFunction(b->module); function; function = LLVMGetNextFunction(function))
        for (Label block = LLVMGetFirstBasicBlock(function); block; block = LLVMGetNextBasicBlock(block))
            for (Ref instr = LLVMGetFirstInstruction(block); instr; instr = LLVMGetNextInstruction(instr))
                if (LLVMIsABitCastInst(instr)) {
                    LLVMPositionBuilderBefore(b->at, instr);
                    visit(b, instr);
                }
}

void lower_masks(const Builder *b)
{
    if (!b->has_mask_registers)
        visit_casts(b, gather_cheaply);
    visit_casts(b, hide_origin);
}
