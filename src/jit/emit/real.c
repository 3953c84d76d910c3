/* Single and double precision. */
#include <math.h>

#include "jit/emit/arithmetic.h"
#include "jit/llvm/x86.h"

static Ref flush_subnormal(const Builder *b, Ref real)
{
    Ref bits = ll_as_bits(b, real);
    Ref is_tiny = ll_is_zero(b, ll_and(b, bits, ll_like(bits, 0x7f800000)));
    return ll_as_real(b, ll_select(b, is_tiny, ll_and(b, bits, ll_like(bits, 0x80000000)), bits));
}

static Ref read_real(const Builder *b, const Instr *instr, Ref bits)
{
    Ref real = ll_as_real(b, bits);
    /* 2 to a subnormal power is 1 either way. */
    return instr->flags & FLAG_FTZ && ll_bits(bits) == 32 && instr->op != OP_EX2 ? flush_subnormal(b, real)
                                                                                 : real;
}

/* The limit, where `x` is beyond it or is a NaN. */
static Ref clamp(const Builder *b, Ref x, LLVMRealPredicate within, double limit)
{
    return ll_select(b, ll_compare_reals(b, within, x, ll_real_like(x, limit)), x, ll_real_like(x, limit));
}

static Ref finish_real(const Builder *b, const Instr *instr, Ref real)
{
    if (instr->flags & FLAG_FTZ && instr->type == TYPE_F32)
        real = flush_subnormal(b, real);
    if (instr->flags & FLAG_SAT)
        real = clamp(b, clamp(b, real, LLVMRealOGT, 0), LLVMRealOLT, 1);
    return ll_as_bits(b, real);
}

/* A NaN loses to a number, and -0 is less than +0. */
static Ref extremum(const Builder *b, bool is_max, Ref x, Ref y)
{
    Ref quick = ll_extremum(b, is_max, x, y);
    if (quick)
        return quick;
    Ref takes_x = ll_or(b, ll_compare_reals(b, is_max ? LLVMRealOGT : LLVMRealOLT, x, y),
                        ll_compare_reals(b, LLVMRealUNO, y, y));
    Ref x_bits = ll_as_bits(b, x), y_bits = ll_as_bits(b, y);
    Ref if_equal = ll_as_real(b, is_max ? ll_and(b, x_bits, y_bits) : ll_or(b, x_bits, y_bits));
    return ll_select(b, ll_compare_reals(b, LLVMRealOEQ, x, y), if_equal, ll_select(b, takes_x, x, y));
}

static Ref reciprocal(const Builder *b, Ref x)
{
    return ll_fdiv(b, ll_real_like(x, 1), x);
}

static bool is_directed(Rounding rounding)
{
    return rounding == ROUND_RZ || rounding == ROUND_RM || rounding == ROUND_RP;
}

static Ref compute_directed(const Builder *b, const Instr *instr, const Ref *reals, Ref *doubt)
{
    static const char *const names[OPCODE_COUNT] = {
        [OP_ADD] = "add", [OP_SUB] = "sub", [OP_MUL] = "mul", [OP_DIV] = "div", [OP_FMA] = "vfmadd"};
    if (!names[instr->op])
        return NULL;
    Ref result = ll_directed(b, names[instr->op], instr->rounding, reals, instr_source_count(instr));
    if (result || instr->op != OP_FMA || instr->type != TYPE_F32)
        return result;
    return emit_directed_fma(b, instr->rounding, reals[0], reals[1], reals[2], doubt);
}

static Ref compute(const Builder *b, const Instr *instr, Ref x, Ref y, Ref z)
{
    switch (instr->op) {
    case OP_ADD: return ll_fadd(b, x, y);
    case OP_SUB: return ll_fsub(b, x, y);
    case OP_MUL: return ll_fmul(b, x, y);
    case OP_FMA: return ll_intrinsic(b, "llvm.fma", x, y, z);
    case OP_EX2: return emit_exponential(b, x);
    case OP_LG2: return emit_logarithm(b, x);
    case OP_DIV:
        return instr->rounding == ROUND_APPROX ? ll_fmul(b, x, flush_subnormal(b, reciprocal(b, y)))
                                               : ll_fdiv(b, x, y);
    case OP_RCP: return reciprocal(b, x);
    case OP_SQRT: return ll_intrinsic(b, "llvm.sqrt", x);
    case OP_RSQRT: return reciprocal(b, ll_intrinsic(b, "llvm.sqrt", x));
    case OP_ABS: return ll_intrinsic(b, "llvm.fabs", x);
    case OP_NEG: return ll_fneg(b, x);
    case OP_COPYSIGN: return ll_intrinsic(b, "llvm.copysign", y, x);
    case OP_MIN:
    case OP_MAX: return z ? NULL : extremum(b, instr->op == OP_MAX, x, y);
    default: return NULL;
    }
}

Ref emit_real(const Builder *b, const Instr *instr, const Ref *sources, Ref *doubt)
{
    bool is_gross = instr->type == TYPE_F64 && instr->flags & FLAG_FTZ;
    if (is_gross || instr->flags & (FLAG_NAN | FLAG_XORSIGN | FLAG_ABS))
        return NULL;
    Ref reals[3] = {0};
    for (unsigned i = 0; i < instr_source_count(instr); i++)
        reals[i] = read_real(b, instr, sources[i]);
    if (instr->flags & FLAG_NEGATE_PRODUCT)
        reals[0] = ll_fneg(b, reals[0]);
    if (instr->flags & FLAG_NEGATE_ADDEND)
        reals[2] = ll_fneg(b, reals[2]);
    Ref result = is_directed(instr->rounding) ? compute_directed(b, instr, reals, doubt)
                                              : compute(b, instr, reals[0], reals[1], reals[2]);
    return result ? finish_real(b, instr, result) : NULL;
}

Ref emit_real_comparison(const Builder *b, const Instr *instr, const Ref *sources)
{
    static const LLVMRealPredicate predicates[] = {
        [COMPARE_EQ] = LLVMRealOEQ,  [COMPARE_NE] = LLVMRealONE,  [COMPARE_LT] = LLVMRealOLT,
        [COMPARE_LE] = LLVMRealOLE,  [COMPARE_GT] = LLVMRealOGT,  [COMPARE_GE] = LLVMRealOGE,
        [COMPARE_EQU] = LLVMRealUEQ, [COMPARE_NEU] = LLVMRealUNE, [COMPARE_LTU] = LLVMRealULT,
        [COMPARE_LEU] = LLVMRealULE, [COMPARE_GTU] = LLVMRealUGT, [COMPARE_GEU] = LLVMRealUGE,
        [COMPARE_NUM] = LLVMRealORD, [COMPARE_NAN] = LLVMRealUNO,
    };
    return ll_compare_reals(b, predicates[instr->comparison], read_real(b, instr, sources[0]),
                            read_real(b, instr, sources[1]));
}

static Ref round_to_integral(const Builder *b, Rounding rounding, Ref x)
{
    switch (rounding) {
    case ROUND_RNI: return ll_intrinsic(b, "llvm.nearbyint", x);
    case ROUND_RZI: return ll_intrinsic(b, "llvm.trunc", x);
    case ROUND_RMI: return ll_intrinsic(b, "llvm.floor", x);
    case ROUND_RPI: return ll_intrinsic(b, "llvm.ceil", x);
    default: return x;
    }
}

/* Out of range, the result saturates. A NaN gives zero, or just the top bit if either type has 64 bits. */
static Ref to_integer(const Builder *b, const Instr *instr, Ref whole)
{
    unsigned bits = type_bits(instr->type);
    bool is_signed = type_is_signed(instr->type);
    double beyond = ldexp(1, (int)bits - is_signed);
    Ref is_high = ll_compare_reals(b, LLVMRealOGE, whole, ll_real_like(whole, beyond));
    Ref in_range =
        ll_select(b, is_high, ll_real_like(whole, 0), clamp(b, whole, LLVMRealOGT, is_signed ? -beyond : 0));
    Ref result = ll_convert(b, is_signed ? LLVMFPToSI : LLVMFPToUI, in_range, ll_int(b, bits));
    result = ll_select(b, is_high, ll_like(result, low_bits(bits - is_signed)), result);
    uint64_t if_nan = bits == 64 || instr->source_type == TYPE_F64 ? top_bit(bits) : 0;
    return ll_select(b, ll_compare_reals(b, LLVMRealUNO, whole, whole), ll_like(result, if_nan), result);
}

Ref emit_real_conversion(const Builder *b, const Instr *instr, Ref source)
{
    if (is_directed(instr->rounding))
        return NULL;
    LLVMTypeRef real = ll_real(b, type_bits(instr->type));
    if (type_is_integer(instr->source_type))
        return finish_real(
            b, instr,
            ll_convert(b, type_is_signed(instr->source_type) ? LLVMSIToFP : LLVMUIToFP, source, real));
    Ref x = round_to_integral(b, instr->rounding, read_real(b, instr, source));
    if (type_is_integer(instr->type))
        return to_integer(b, instr, x);
    return finish_real(b, instr, LLVMBuildFPCast(b->at, x, ll_type_like(x, real), ""));
}
