/* A double's NaN keeps a payload, so an operation that gives one must be done again by the interpreter's
 * function. Testing each result would cost more than the arithmetic. But a NaN spreads, so a run of
 * instructions tests only the results that it takes no further, and after a NaN starts again with calls. */
#include "ir/edit.h"
#include "jit/emit/nans.h"
#include "jit/fast/codegen.h"

enum { LONGEST_RUN = 96 };

static bool reads_result_of(const Instr *instr, const Instr *first)
{
    for (; first != instr; first++)
        if (is_double_arithmetic(first) && instr_reads(instr, first->operands->index))
            return true;
    return false;
}

/* All of it can be done twice, and no address in it can depend on a payload. */
static const Instr *end_of_run(const Instr *first, const Instr *limit)
{
    const Instr *end = first;
    bool has_leaked = false;
    for (const Instr *instr = first; instr != limit && instr - first < LONGEST_RUN; instr++) {
        bool is_load = instr->op == OP_LD && instr->ordering == ORDER_WEAK;
        has_leaked |= !is_double_arithmetic(instr) && reads_result_of(instr, first);
        if (instr_is_guarded(instr) || !(op_is(instr->op, OP_IS_PURE) || (is_load && !has_leaked)))
            break;
        end = is_double_arithmetic(instr) ? instr + 1 : end;
    }
    return end;
}

static bool is_passed_on(const Instr *instr, const Instr *end)
{
    for (const Instr *later = instr + 1; later != end; later++) {
        if (is_double_arithmetic(later) && later->op != OP_MIN && later->op != OP_MAX &&
            instr_reads(later, instr->operands->index))
            return true;
        if (instr_writes(later, instr->operands->index))
            return false;
    }
    return false;
}

static Ref gives_nan(Emitter *e, const Instr *instr)
{
    const Builder *b = e->rows.b;
    Value result = read_operand(e, instr->operands);
    return ll_and(b, e->active, ll_to_mask(b, is_nan(b, value_lanes(e->rows, &result))));
}

typedef struct Kept {
    const Value *variables;
    Value value;
} Kept;

static void emit_run(FastEmitter *f, const Instr *first, const Instr *end, uint32_t site)
{
    const Builder *b = f->b;
    Emitter *e = &f->emitter;
    VEC(Kept) before = {0};
    for (const Instr *instr = first; instr != end; instr++) {
        for (const Operand *reg = instr->operands; reg != instr_sources(instr); reg++) {
            const Value *variables = reg->kind == OPERAND_REGISTER ? register_variables(e, reg->index) : NULL;
            if (variables)
                VEC_PUSH(f->arena, before, (Kept){variables, variables_get(e->rows, variables, reg->type)});
        }
    }

    Ref nans = ll_i32(b, 0);
    e->trusts_doubles = true;
    for (const Instr *instr = first; instr != end; instr++) {
        emit_instruction(e, instr, site + (uint32_t)(instr - first));
        if (is_double_arithmetic(instr) && !is_passed_on(instr, end))
            nans = ll_or(b, nans, gives_nan(e, instr));
    }
    e->trusts_doubles = false;
    Label again = ll_label(b, "again"), done = ll_label(b, "");
    ll_expect(b, ll_is_zero(b, nans), again);
    ll_jump(b, done);

    ll_move_to(b, again);
    VEC_FOR_EACH (kept, before)
        variables_set(e->rows, kept->variables, &kept->value);
    e->calls_for_doubles = f->is_repeating = true;
    for (const Instr *instr = first; instr != end; instr++)
        emit_instruction(e, instr, site + (uint32_t)(instr - first));
    e->calls_for_doubles = f->is_repeating = false;
    ll_jump(b, done);
    ll_move_to(b, done);
}

void emit_straight_code(FastEmitter *f, const Instr *instr, const Instr *limit, uint32_t site)
{
    while (instr != limit) {
        const Instr *end = is_double_arithmetic(instr) ? end_of_run(instr, limit) : instr;
        if (end - instr > 1)
            emit_run(f, instr, end, site);
        else
            emit_instruction(&f->emitter, instr, site);
        uint32_t count = (uint32_t)MAX(end - instr, 1);
        instr += count;
        site += count;
    }
}
