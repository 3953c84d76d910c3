/* The video instructions: integer arithmetic on parts of a word. */
#include <string.h>

#include "interp/alu/comparison.h"
#include "interp/alu/forms.h"
#include "interp/alu/integers.h"
#include "interp/alu/lanewise.h"

LANE_INLINE unsigned selected_bits(uint32_t selector)
{
    return selector & SELECT_BYTES ? 8 : selector & SELECT_HALVES ? 16 : 32;
}

static int64_t select_part(uint64_t word, uint32_t selector, Type type)
{
    unsigned bits = selected_bits(selector), part = selector & 0xf;
    return extend(word >> part * bits, bits, type_is_signed(type));
}

/* `b` is a shift's count as limited, and `relations` are those in which a comparison holds. */
LANE_INLINE int64_t operate(Opcode op, int64_t a, int64_t b, uint32_t relations)
{
    switch (op) {
    case OP_VADD: return a + b;
    case OP_VSUB: return a - b;
    case OP_VAVRG: return (a + b + (a + b >= 0)) >> 1;
    case OP_VABSDIFF: return MAX(a, b) - MIN(a, b);
    case OP_VMIN: return MIN(a, b);
    case OP_VMAX: return MAX(a, b);
    case OP_VSHL: return sign_extend((uint64_t)a << b, 34);
    case OP_VSHR: return a >> b;
    default: return (RELATION(a, b) & relations) != 0;
    }
}

static int64_t operate_on_parts(const Instr *instr, uint64_t a, uint64_t b)
{
    const Operand *operands = instr->operands;
    int64_t second = select_part(b, operands[2].selector, instr->third_type);
    if (instr->op == OP_VSHL || instr->op == OP_VSHR)
        second = clamp_or_wrap(instr, (uint32_t)second);
    int64_t d = operate(instr->op, select_part(a, operands[1].selector, instr->source_type), second,
                        relations_of(instr->comparison));
    return instr->flags & FLAG_SAT
               ? saturate(d, selected_bits(operands[0].selector), type_is_signed(instr->type))
               : d;
}

static uint64_t merge(uint64_t word, int64_t value, unsigned part, unsigned bits)
{
    uint64_t field = low_bits(bits) << part * bits;
    return (word & ~field) | ((uint64_t)value << part * bits & field);
}

PER_LANE(scalar)
{
    int64_t d = operate_on_parts(instr, a, b), other = extend(c, 32, type_is_signed(instr->type));
    uint32_t selector = instr->operands[0].selector;
    switch (instr->reduction) {
    case REDUCE_ADD: return d + other;
    case REDUCE_MIN: return MIN(d, other);
    case REDUCE_MAX: return MAX(d, other);
    default: return merge(c, d, selector & SELECT_DIGITS, selected_bits(selector));
    }
}

/* Each source picks its parts from both a and b. */
LANE_INLINE void select_parts(int32_t *restrict parts, Lanes *const *operands, uint32_t selector,
                              unsigned digit, Type type)
{
    unsigned bits = selected_bits(selector), place = (selector >> 4 * digit & 0xf) * bits;
    const uint32_t *words = operands[1 + place / 32]->u32;
    uint32_t kept = (uint32_t)low_bits(bits), sign = type_is_signed(type) ? (uint32_t)top_bit(bits) : 0;
    FOR_ALL_LANES (lane)
        parts[lane] = (int32_t)(((words[lane] >> place % 32 & kept) ^ sign) - sign);
}

/* `op` is a constant, so that the loop has no branch. */
LANE_INLINE void operate_on_lanes(int32_t *restrict a, const int32_t *restrict b, Opcode op,
                                  uint32_t relations)
{
    FOR_ALL_LANES (lane)
        a[lane] = (int32_t)operate(op, a[lane], b[lane], relations);
}

/* The results in the mask are added to c or merged into it. */
WARP_WIDE WARP_OP(simd)
{
    unsigned bits = 32 / instr->vector;
    bool is_signed = type_is_signed(instr->type), saturates = instr->flags & FLAG_SAT;
    int32_t lowest = saturates ? (int32_t)saturate(INT32_MIN, bits, is_signed) : INT32_MIN;
    int32_t highest = saturates ? (int32_t)saturate(INT32_MAX, bits, is_signed) : INT32_MAX;
    uint32_t d[WARP_SIZE];
    memcpy(d, operands[3]->u32, sizeof d);
    FOR_EACH_BIT (part, instr->operands[0].selector & SELECT_DIGITS) {
        int32_t a[WARP_SIZE], b[WARP_SIZE];
        select_parts(a, operands, instr->operands[1].selector, part, instr->source_type);
        select_parts(b, operands, instr->operands[2].selector, part, instr->third_type);
        switch (instr->op) {
        case OP_VADD: operate_on_lanes(a, b, OP_VADD, 0); break;
        case OP_VSUB: operate_on_lanes(a, b, OP_VSUB, 0); break;
        case OP_VAVRG: operate_on_lanes(a, b, OP_VAVRG, 0); break;
        case OP_VABSDIFF: operate_on_lanes(a, b, OP_VABSDIFF, 0); break;
        case OP_VMIN: operate_on_lanes(a, b, OP_VMIN, 0); break;
        case OP_VMAX: operate_on_lanes(a, b, OP_VMAX, 0); break;
        default: operate_on_lanes(a, b, OP_VSET, relations_of(instr->comparison));
        }
        bool adds = instr->reduction == REDUCE_ADD;
        unsigned place = adds ? 0 : (unsigned)part * bits;
        uint32_t field = adds ? UINT32_MAX : (uint32_t)low_bits(bits) << place, cleared = adds ? 0 : field;
        FOR_ALL_LANES (lane)
            d[lane] = (d[lane] & ~cleared) + ((uint32_t)MIN(MAX(a[lane], lowest), highest) << place & field);
    }
    memcpy(operands[0]->u32, d, sizeof d);
    return true;
}

PER_LANE(vmad)
{
    const Operand *operands = instr->operands;
    bool negates_product = operands[1].negated != operands[2].negated;
    bool is_signed = type_is_signed(instr->source_type) || type_is_signed(instr->third_type) ||
                     negates_product || operands[3].negated;
    __int128 product = (__int128)select_part(a, operands[1].selector, instr->source_type) *
                       select_part(b, operands[2].selector, instr->third_type);
    int64_t addend = extend(c, 32, is_signed);
    __int128 sum = (negates_product ? -product : product) + (operands[3].negated ? -addend : addend) +
                   (instr->flags & FLAG_PO ? 1 : 0);
    sum >>= instr->mode == MODE_SHR7 ? 7 : instr->mode == MODE_SHR15 ? 15 : 0;
    return instr->flags & FLAG_SAT ? (uint64_t)saturate((int64_t)sum, 32, is_signed) : (uint64_t)sum;
}

static bool is_simd(const Instr *instr)
{
    return instr->vector > 1;
}

#define VIDEO(op)                                                                                            \
    FORM(op, ANY_TYPE, simd, .may = FLAG_SAT, .when = is_simd), FORM(op, ANY_TYPE, scalar, .may = FLAG_SAT)

const Form video_forms[] = {
    VIDEO(VADD),
    VIDEO(VSUB),
    VIDEO(VAVRG),
    VIDEO(VABSDIFF),
    VIDEO(VMIN),
    VIDEO(VMAX),
    VIDEO(VSET),
    FORM(VSHL, ANY_TYPE, scalar, .may = FLAG_SAT | FLAG_CLAMP | FLAG_WRAP),
    FORM(VSHR, ANY_TYPE, scalar, .may = FLAG_SAT | FLAG_CLAMP | FLAG_WRAP),
    FORM(VMAD, ANY_TYPE, vmad, .may = FLAG_SAT | FLAG_PO),
    END_OF_FORMS,
};
