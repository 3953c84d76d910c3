/* Whether a kernel could tell that it runs in strips.
 *
 * A strip moves threads from blockIdx.x into threadIdx.x: one block for each blockDim.x threads. A register's
 * drift is what it gains when one block is moved the other way. Sums and constant multiples may have any, but
 * whatever else is computed must be from registers that have none. */
#include "jit/fast/strips.h"

#include "ir/edit.h"

typedef struct Drift {
    bool is_known;
    bool is_index;    /* it is blockIdx.x or threadIdx.x itself, and so cannot wrap when it is widened */
    bool is_constant; /* then `amount` is its value, and it has no drift */
    uint64_t amount;
} Drift;

static const Drift STEADY = {.is_known = true}, UNKNOWN = {0};

static Drift constant(uint64_t value)
{
    return (Drift){.is_known = true, .is_constant = true, .amount = value};
}

static Drift drifting(uint64_t amount)
{
    return (Drift){.is_known = true, .amount = amount};
}

static uint64_t amount_of(Drift drift)
{
    return drift.is_constant ? 0 : drift.amount;
}

static Drift drift_of(const Drift *registers, const Operand *operand)
{
    if (operand->kind == OPERAND_REGISTER)
        return registers[operand->index].is_known ? registers[operand->index] : STEADY;
    return operand->kind == OPERAND_IMMEDIATE ? constant((uint64_t)operand->value) : STEADY;
}

static Drift drift_of_special(Special special, Dim3 block)
{
    switch (special) {
    /* With one thread in each block, it is blockIdx.x that counts on. */
    case SPECIAL_CTAID_X: return block.x == 1 ? STEADY : (Drift){true, true, .amount = 1};
    case SPECIAL_TID_X: return block.x == 1 ? STEADY : (Drift){true, true, .amount = -(uint64_t)block.x};
    case SPECIAL_NTID_X: return constant(block.x);
    case SPECIAL_TID_Y:
    case SPECIAL_TID_Z:
    case SPECIAL_NTID_Y:
    case SPECIAL_NTID_Z:
    case SPECIAL_CTAID_Y:
    case SPECIAL_CTAID_Z:
    case SPECIAL_NCTAID_X ... SPECIAL_NCTAID_Z: return STEADY;
    default: return UNKNOWN;
    }
}

/* A small constant has one value at every width. */
static Drift widened(Drift a)
{
    if (a.is_constant)
        return a.amount <= INT16_MAX ? a : STEADY;
    return a.is_index || !a.amount ? a : UNKNOWN;
}

static Drift product(Drift a, Drift b)
{
    if (!a.is_known || !b.is_known)
        return UNKNOWN;
    if (a.is_constant || b.is_constant)
        return drifting(a.is_constant ? a.amount * amount_of(b) : a.amount * b.amount);
    return a.amount || b.amount ? UNKNOWN : STEADY;
}

/* Unknown, unless it is a sum, a multiple or a copy. */
static Drift drift_of_arithmetic(const Drift *registers, const Instr *instr)
{
    if (instr->destination_count != 1 || instr->operand_count < 2 || !type_is_integer(instr->type) ||
        type_bits(instr->type) < 32 || instr->flags & FLAG_SAT || instr->mode == MODE_HI)
        return UNKNOWN;
    Drift a = drift_of(registers, &instr->operands[1]);
    Drift b = instr->operand_count > 2 ? drift_of(registers, &instr->operands[2]) : STEADY;
    switch (instr->op) {
    case OP_MOV: return a;
    case OP_CVT:
        return type_is_integer(instr->source_type) && type_bits(instr->source_type) >= 32 ? widened(a)
                                                                                          : UNKNOWN;
    case OP_ADD: return drifting(amount_of(a) + amount_of(b));
    case OP_SUB: return drifting(amount_of(a) - amount_of(b));
    case OP_SHL: return b.is_constant && b.amount < 32 ? drifting(amount_of(a) << b.amount) : UNKNOWN;
    case OP_MUL:
    case OP_MAD: {
        Drift result = instr->mode == MODE_WIDE ? product(widened(a), widened(b)) : product(a, b);
        if (instr->op == OP_MAD)
            result.amount += amount_of(drift_of(registers, &instr->operands[3]));
        return result;
    }
    default: return UNKNOWN;
    }
}

static Drift drift_of_result(const Drift *registers, const Instr *instr, Dim3 block)
{
    if (instr->op == OP_SREG)
        return type_bits(instr->operands->type) == 32 ? drift_of_special(instr->special, block) : UNKNOWN;
    Drift result = drift_of_arithmetic(registers, instr);
    if (result.is_known) {
        if (!result.is_index)
            result.amount &= low_bits(type_bits(instr->operands->type));
        return result;
    }
    for (unsigned i = instr->destination_count; i < instr->operand_count; i++)
        if (amount_of(drift_of(registers, &instr->operands[i])))
            return UNKNOWN;
    return STEADY;
}

/* Only a register with one write, which comes before its reads, may drift or count as a constant. */
static bool nothing_drifts(const Function *function, Dim3 block, Arena *arena)
{
    RegisterCounts counts = count_registers(arena, function);
    Drift *registers = NEW_ARRAY(arena, Drift, function->registers.count);
    bool *was_read = NEW_ARRAY(arena, bool, function->registers.count);
    FOR_EACH_INSTR (instr, function) {
        Drift result = drift_of_result(registers, instr, block);
        if (!result.is_known)
            return false;
        for (unsigned i = instr->destination_count; i < instr->operand_count; i++)
            if (instr->operands[i].kind == OPERAND_REGISTER)
                was_read[instr->operands[i].index] = true;
        for (const Operand *reg = instr->operands; reg != instr_sources(instr); reg++) {
            if (reg->kind != OPERAND_REGISTER)
                continue;
            if (counts.writes[reg->index] == 1 && !was_read[reg->index] && !instr_is_guarded(instr))
                registers[reg->index] = result;
            else if (amount_of(result))
                return false;
        }
    }
    return true;
}

/* Atomics happen in the interpreter's order, which strips keep only if the warps are the block's own. */
static bool is_for_one_thread(const Instr *instr, bool keeps_order)
{
    switch (instr->op) {
    case OP_LD:
    case OP_ST: return instr->ordering == ORDER_WEAK;
    case OP_ATOM: return keeps_order;
    case OP_SUST: return !instr->reduction;
    case OP_SREG:
    case OP_HINT:
    case OP_TEX:
    case OP_TLD4:
    case OP_TXQ:
    case OP_SULD: return true;
    default: return op_is(instr->op, OP_IS_PURE | OP_IS_TERMINATOR);
    }
}

bool can_run_in_strips(const Program *flat, Dim3 block, Arena *arena)
{
    const Function *function = &program_kernel(flat)->function;
    /* A block that is a single warp may count on lockstep, so it is not taken apart. */
    if (flat->shared.count ||
        (dim3_volume(block) <= WARP_SIZE && !(dim3_is_line(block) && WARP_SIZE % block.x == 0)))
        return false;
    VEC_FOR_EACH (code, function->blocks) {
        if (code->polls)
            return false;
        VEC_FOR_EACH (instr, code->instrs)
            if (!is_for_one_thread(instr, dim3_is_line(block) && block.x % WARP_SIZE == 0) ||
                instr->space == SPACE_SHARED || instr->space == SPACE_CLUSTER)
                return false;
    }
    return nothing_drifts(function, block, arena);
}
