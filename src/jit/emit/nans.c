#include "jit/emit/nans.h"

#include "interp/alu/formats.h"
#include "ir/edit.h"

static bool is_arithmetic(Opcode op)
{
    switch (op) {
    case OP_ADD:
    case OP_SUB:
    case OP_MUL:
    case OP_FMA:
    case OP_DIV:
    case OP_ABS:
    case OP_NEG:
    case OP_MIN:
    case OP_MAX:
    case OP_RCP:
    case OP_SQRT:
    case OP_RSQRT:
    case OP_SIN:
    case OP_COS:
    case OP_LG2:
    case OP_EX2:
    case OP_TANH: return true;
    default: return false;
    }
}

bool gives_loose_nan(const Instr *instr)
{
    bool rounds =
        instr->op == OP_CVT && instr->source_type == TYPE_F32 && type_bits(instr->operands[0].type) == 32;
    return instr->type == TYPE_F32 && (rounds || is_arithmetic(instr->op));
}

bool is_double_arithmetic(const Instr *instr)
{
    return instr->type == TYPE_F64 && is_arithmetic(instr->op) && instr->operands->kind == OPERAND_REGISTER;
}

bool may_give_double_nan(const Instr *instr)
{
    if (instr->op != OP_CVT)
        return is_double_arithmetic(instr);
    return !type_is_integer(instr->type) && !type_is_integer(instr->source_type) && !gives_loose_nan(instr);
}

/* How many sources, from the first, the first result may be a copy of. */
static unsigned copied_sources(const Instr *instr)
{
    unsigned count = instr->op == OP_SELP ? 2 : instr->op == OP_MOV || instr->op == OP_SHFL;
    return count && type_bits(instr->type) == 32 && instr->operands[0].kind == OPERAND_REGISTER ? count : 0;
}

bool accepts_loose_nans(const Instr *instr, unsigned operand, const bool *loose)
{
    if (operand - instr->destination_count < copied_sources(instr))
        return loose[instr->operands[0].index];
    if (instr->op == OP_CVT)
        return instr->source_type == TYPE_F32 && (type_is_integer(instr->type) || gives_loose_nan(instr));
    bool sees_sign = instr->flags & FLAG_XORSIGN;
    return instr->type == TYPE_F32 && (instr->op == OP_SETP || is_arithmetic(instr->op)) && !sees_sign;
}

typedef struct Sources {
    bool *arithmetic; /* by register: some value in it comes from arithmetic */
    bool *foreign;    /* by register: some NaN in it may have a payload that matters */
} Sources;

static bool raise_flag(bool *flag, bool value)
{
    bool news = value && !*flag;
    *flag |= value;
    return news;
}

static bool is_foreign(const Sources *s, const Operand *source)
{
    if (source->kind == OPERAND_REGISTER)
        return s->foreign[source->index];
    uint32_t bits = (uint32_t)source->value;
    return source->kind != OPERAND_IMMEDIATE || (bits != F32_NAN && (bits & INT32_MAX) > 0x7f800000);
}

static bool note_write(const Sources *s, const Instr *instr, unsigned destination)
{
    uint32_t reg = instr->operands[destination].index;
    unsigned copied = destination ? 0 : copied_sources(instr);
    bool arithmetic = gives_loose_nan(instr), foreign = !arithmetic && !copied;
    for (unsigned i = 0; i < copied; i++) {
        const Operand *source = instr_sources(instr) + i;
        arithmetic |= source->kind == OPERAND_REGISTER && s->arithmetic[source->index];
        foreign |= is_foreign(s, source);
    }
    bool news = raise_flag(&s->arithmetic[reg], arithmetic);
    return raise_flag(&s->foreign[reg], foreign) || news;
}

const bool *find_loose_registers(const Function *function, Arena *arena)
{
    uint32_t count = function->registers.count;
    Sources s = {NEW_ARRAY(arena, bool, count), NEW_ARRAY(arena, bool, count)};
    for (bool changed = true; changed;) {
        changed = false;
        FOR_EACH_INSTR (instr, function)
            for (unsigned i = 0; i < instr->destination_count; i++)
                if (instr->operands[i].kind == OPERAND_REGISTER)
                    changed |= note_write(&s, instr, i);
    }
    for (uint32_t reg = 0; reg < count; reg++)
        s.arithmetic[reg] &= !s.foreign[reg];
    return s.arithmetic;
}

Ref is_nan(const Builder *b, Ref bits)
{
    Ref real = ll_as_real(b, bits);
    return ll_compare_reals(b, LLVMRealUNO, real, real);
}

Ref canonical_nan(const Builder *b, Ref bits)
{
    return ll_select(b, is_nan(b, bits), ll_like(bits, F32_NAN), bits);
}
