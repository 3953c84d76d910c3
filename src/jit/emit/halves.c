/* f16 and bf16, alone and in pairs, worked on as floats as in interp/alu/half.c. */
#include "jit/emit/arithmetic.h"
#include "jit/emit/nans.h"

enum { HALF_BITS = 16, HALF_NAN = 0x7fff };

static bool is_bfloat(Type type)
{
    return type == TYPE_BF16 || type == TYPE_BF16X2;
}

bool is_half(Type type)
{
    return type == TYPE_F16 || type == TYPE_F16X2 || is_bfloat(type);
}

/* Pairs become a vector that is twice as long. */
static Ref decode(const Builder *b, Type type, Ref bits)
{
    unsigned count = ll_is_vector(bits) ? LLVMGetVectorSize(LLVMTypeOf(bits)) : 1;
    if (type_bits(type) > HALF_BITS)
        bits = ll_bitcast(b, bits, LLVMVectorType(ll_int(b, HALF_BITS), 2 * count));
    if (!is_bfloat(type))
        return ll_convert(b, LLVMFPExt, ll_convert(b, LLVMBitCast, bits, LLVMHalfTypeInContext(b->context)),
                          ll_real(b, 32));
    Ref wide = ll_resize(b, bits, 32, false);
    return ll_as_real(b, ll_shl(b, wide, ll_like(wide, HALF_BITS)));
}

static Ref encode(const Builder *b, Type type, Ref real)
{
    Ref bits = ll_as_bits(b, real), narrow;
    if (is_bfloat(type)) {
        Ref is_odd = ll_and(b, ll_lshr(b, bits, ll_like(bits, HALF_BITS)), ll_like(bits, 1));
        Ref rounded = ll_add(b, ll_add(b, bits, ll_like(bits, 0x7fff)), is_odd);
        narrow = ll_resize(b, ll_lshr(b, rounded, ll_like(bits, HALF_BITS)), HALF_BITS, false);
    } else {
        narrow =
            ll_convert(b, LLVMBitCast, ll_convert(b, LLVMFPTrunc, real, LLVMHalfTypeInContext(b->context)),
                       ll_int(b, HALF_BITS));
    }
    return ll_select(b, is_nan(b, bits), ll_like(narrow, HALF_NAN), narrow);
}

/* Rounding to odd, by Knuth's exact error of a sum, lets a second rounding give the right result. */
static Ref sum_rounded_to_odd(const Builder *b, Ref x, Ref y)
{
    Ref sum = ll_fadd(b, x, y), from_y = ll_fsub(b, sum, x);
    Ref error = ll_fadd(b, ll_fsub(b, x, ll_fsub(b, sum, from_y)), ll_fsub(b, y, from_y));
    Ref bits = ll_as_bits(b, sum);
    Ref overshot = ll_ashr(b, ll_xor(b, bits, ll_as_bits(b, error)), ll_like(bits, 31));
    Ref odd = ll_or(b, ll_add(b, bits, overshot), ll_like(bits, 1));
    return ll_as_real(
        b, ll_select(b, ll_compare_reals(b, LLVMRealONE, error, ll_real_like(error, 0)), odd, bits));
}

static Ref compute(const Builder *b, const Instr *instr, const Ref *reals)
{
    switch (instr->op) {
    case OP_ADD: return ll_fadd(b, reals[0], reals[1]);
    case OP_SUB: return ll_fsub(b, reals[0], reals[1]);
    case OP_MUL: return ll_fmul(b, reals[0], reals[1]);
    case OP_NEG: return ll_fneg(b, reals[0]);
    case OP_ABS: return ll_intrinsic(b, "llvm.fabs", reals[0]);
    case OP_FMA: {
        /* A product of two f16 is exact in a float, but one of bf16 may be out of its range. */
        Ref product = ll_fmul(b, reals[0], reals[1]);
        return is_bfloat(instr->type)
                   ? NULL
                   : sum_rounded_to_odd(b, instr->flags & FLAG_NEGATE_PRODUCT ? ll_fneg(b, product) : product,
                                        instr->flags & FLAG_NEGATE_ADDEND ? ll_fneg(b, reals[2]) : reals[2]);
    }
    default: return NULL;
    }
}

static Ref convert(const Builder *b, const Instr *instr, const Ref *sources)
{
    if (instr->type == TYPE_F32)
        return canonical_nan(b, ll_as_bits(b, decode(b, instr->source_type, sources[0])));
    if (instr->source_type != TYPE_F32)
        return NULL;
    Ref first = encode(b, instr->type, ll_as_real(b, sources[0]));
    if (type_bits(instr->type) == HALF_BITS)
        return first;
    Ref high = ll_resize(b, first, 32, false), low = encode(b, instr->type, ll_as_real(b, sources[1]));
    return ll_or(b, ll_shl(b, high, ll_like(high, HALF_BITS)), ll_resize(b, low, 32, false));
}

static bool registers_fit(const Instr *instr)
{
    for (unsigned i = 0; i < instr->operand_count; i++)
        if (type_bits(instr->operands[i].type) !=
            type_bits(i && instr->op == OP_CVT ? instr->source_type : instr->type))
            return false;
    return true;
}

Ref emit_half(const Builder *b, const Instr *instr, const Ref *sources)
{
    bool is_plain = !(instr->flags & ~(Flags)(FLAG_NEGATE_PRODUCT | FLAG_NEGATE_ADDEND)) &&
                    (instr->rounding == ROUND_NONE || instr->rounding == ROUND_RN);
    if (!is_plain || !b->converts_halves || !registers_fit(instr))
        return NULL;
    if (instr->op == OP_CVT)
        return convert(b, instr, sources);
    Ref reals[3] = {0};
    for (unsigned i = 0; i < MIN(instr_source_count(instr), COUNT_OF(reals)); i++)
        reals[i] = decode(b, instr->type, sources[i]);
    Ref result = compute(b, instr, reals);
    return result ? ll_bitcast(b, encode(b, instr->type, result), LLVMTypeOf(sources[0])) : NULL;
}
