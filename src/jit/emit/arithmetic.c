#include "jit/emit/arithmetic.h"

#include "ir/spaces.h"
#include "jit/emit/nans.h"

static bool is_real(Type type)
{
    return type == TYPE_F32 || type == TYPE_F64;
}

static Ref compare_integers(const Builder *b, const Instr *instr, const Ref *sources)
{
    static const LLVMIntPredicate predicates[][2] = {
        [COMPARE_EQ] = {LLVMIntEQ, LLVMIntEQ},   [COMPARE_NE] = {LLVMIntNE, LLVMIntNE},
        [COMPARE_LT] = {LLVMIntULT, LLVMIntSLT}, [COMPARE_LE] = {LLVMIntULE, LLVMIntSLE},
        [COMPARE_GT] = {LLVMIntUGT, LLVMIntSGT}, [COMPARE_GE] = {LLVMIntUGE, LLVMIntSGE},
    };
    return ll_compare(b, predicates[instr->comparison][type_is_signed(instr->type)], sources[0], sources[1]);
}

static Ref combine(const Builder *b, Reduction how, Ref p, Ref q)
{
    switch (how) {
    case REDUCE_AND: return ll_and(b, p, q);
    case REDUCE_OR: return ll_or(b, p, q);
    case REDUCE_XOR: return ll_xor(b, p, q);
    default: return p;
    }
}

static bool emit_setp(const Builder *b, const Instr *instr, Ref *values)
{
    const Ref *sources = values + instr->destination_count;
    if (!is_real(instr->type) && !type_is_integer(instr->type))
        return false;
    Ref holds =
        is_real(instr->type) ? emit_real_comparison(b, instr, sources) : compare_integers(b, instr, sources);
    for (unsigned i = 0; i < instr->destination_count; i++)
        values[i] = combine(b, instr->reduction, i ? ll_not(b, holds) : holds, sources[2]);
    return true;
}

static Ref emit_pack(const Builder *b, const Instr *instr, const Ref *parts)
{
    unsigned bits = type_bits(instr->type), count = instr_source_count(instr);
    Ref whole = ll_resize(b, parts[0], bits, false);
    for (unsigned i = 1; i < count; i++)
        whole =
            ll_or(b, whole, ll_shl(b, ll_resize(b, parts[i], bits, false), ll_like(whole, i * bits / count)));
    return whole;
}

static bool emit_unpack(const Builder *b, const Instr *instr, Ref *values)
{
    unsigned count = instr->destination_count, bits = type_bits(instr->type) / count;
    for (unsigned i = 0; i < count; i++)
        values[i] =
            ll_resize(b, ll_lshr(b, values[count], ll_like(values[count], (uint64_t)i * bits)), bits, false);
    return true;
}

/* The registers may be wider than the types. */
static Ref emit_conversion(const Builder *b, const Instr *instr, Ref source)
{
    Type to = instr->type, from = instr->source_type;
    unsigned register_bits = type_bits(instr->operands[0].type);
    Ref result = NULL;
    if (type_is_integer(to) && type_is_integer(from) && !(instr->flags & FLAG_SAT))
        result =
            ll_resize(b, ll_resize(b, source, type_bits(from), false), type_bits(to), type_is_signed(from));
    else if (is_real(to) ? register_bits == type_bits(to) && (is_real(from) || type_is_integer(from))
                         : type_is_integer(to) && is_real(from))
        result = emit_real_conversion(b, instr, ll_resize(b, source, type_bits(from), false));
    return result ? ll_resize(b, result, register_bits, type_is_signed(to)) : NULL;
}

static Ref emit_single_result(const Builder *b, const Instr *instr, const Ref *sources, Ref *doubt)
{
    switch (instr->op) {
    case OP_MOV: return sources[0];
    case OP_PACK: return emit_pack(b, instr, sources);
    case OP_SELP: return ll_select(b, sources[2], sources[0], sources[1]);
    case OP_CVT: return emit_conversion(b, instr, sources[0]);
    case OP_SET:
    case OP_SLCT: return NULL; /* their sources are not all of the instruction's type */
    case OP_CVTA: {
        Ref window = ll_like(sources[0], space_window(instr->space));
        return instr->flags & FLAG_TO ? ll_sub(b, sources[0], window) : ll_add(b, sources[0], window);
    }
    default:
        if (is_real(instr->type))
            return emit_real(b, instr, sources, doubt);
        return type_is_integer(instr->type) || instr->type == TYPE_PRED ? emit_integer(b, instr, sources)
                                                                        : NULL;
    }
}

bool emit_arithmetic(const Builder *b, const Instr *instr, Ref *values, Ref *doubt)
{
    if (instr->op == OP_SETP)
        return emit_setp(b, instr, values);
    if (instr->op == OP_UNPACK)
        return emit_unpack(b, instr, values);
    if (instr->destination_count != 1 || instr->operands[0].kind != OPERAND_REGISTER)
        return false;
    bool moves = instr->op == OP_MOV || instr->op == OP_PACK || instr->op == OP_SELP;
    if (!moves && (is_half(instr->type) || is_half(instr->source_type)))
        return (values[0] = emit_half(b, instr, values + 1));
    values[0] = emit_single_result(b, instr, values + 1, doubt);
    /* A double's NaN keeps a payload, by rules that differ between hosts and that LLVM is free to ignore. */
    if (values[0] && may_give_double_nan(instr))
        *doubt = is_nan(b, values[0]);
    return values[0];
}
