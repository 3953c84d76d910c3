/* A run of arithmetic and vector loads has no effect but on registers, so it can be done twice. Its usual
 * version has no branch, and is cut into parts where that saves spills. The rare one does each load, and each
 * operation on doubles, by a call. It takes over
 * - if one of the loads' range tests fails, which are all made first;
 * - if a double comes out as a NaN, whose payload only the interpreter's functions get right. A NaN spreads,
 *   so only the results that the run takes no further are tested. */
#include "jit/emit/nans.h"
#include "jit/fast/parts.h"

enum {
    LONGEST_RUN = 1000,
    LONGEST_WITH_DOUBLES = 96,
    /* In a larger kernel, LLVM would take too long over more versions than the doubles need. */
    MOST_SITES = 2000,
};

typedef struct Run {
    const Instr *first, *end;
    uint32_t site;
    const uint32_t *sites; /* NULL unless the instructions have been reordered */
    unsigned tested_loads, doubles;
} Run;

static Shape shape_of(const FastEmitter *f, const Operand *operand)
{
    return shape_of_operand(f->plan->shapes, operand);
}

static bool is_tested_load(const FastEmitter *f, const Instr *instr)
{
    return instr->op == OP_LD && !is_proven_access(f->plan, instr);
}

static bool is_known_early(const FastEmitter *f, const Operand *operand)
{
    return operand->kind != OPERAND_REGISTER ||
           (shape_of(f, operand).kind == SHAPE_LINEAR && f->late_in_run[operand->index] != f->run_count);
}

/* Whether it can be done before the range tests. Call it for a run's instructions in order. */
static bool comes_early(const FastEmitter *f, const Instr *instr)
{
    bool is_early = instr->op == OP_LD ? instr->space == SPACE_PARAM && !is_tested_load(f, instr)
                                       : !is_double_arithmetic(instr);
    FOR_EACH_OPERAND (operand, instr)
        is_early &= operand >= instr_sources(instr)
                        ? is_known_early(f, operand)
                        : operand->type == TYPE_PRED || shape_of(f, operand).kind == SHAPE_LINEAR;
    for (const Operand *reg = instr->operands; reg != instr_sources(instr); reg++)
        if (reg->kind == OPERAND_REGISTER)
            f->late_in_run[reg->index] = is_early ? 0 : f->run_count;
    return is_early;
}

/* It ends with the last instruction that is more than scalar arithmetic. */
static Run find_run(FastEmitter *f, const Instr *first, const Instr *limit, uint32_t site)
{
    Run run = {first, first, .site = site};
    f->run_count++;
    for (const Instr *instr = first; instr != limit; instr++) {
        bool has_doubles = run.doubles || is_double_arithmetic(instr);
        bool belongs = op_is(instr->op, OP_IS_PURE) ||
                       (is_vector_load(f->plan, instr) && is_known_early(f, instr_address(instr)));
        if (!belongs || instr_is_guarded(instr) ||
            instr - first >= (has_doubles ? LONGEST_WITH_DOUBLES : LONGEST_RUN))
            break;
        if (!comes_early(f, instr))
            run.end = instr + 1;
        else if (instr == first)
            break;
        run.tested_loads += is_tested_load(f, instr);
        run.doubles += is_double_arithmetic(instr);
    }
    return run;
}

static uint32_t site_in(const Run *run, const Instr *instr)
{
    return run->sites ? run->sites[instr - run->first] : run->site + (uint32_t)(instr - run->first);
}

static bool must_precede(const Instr *load, const Instr *instr)
{
    FOR_EACH_OPERAND (operand, load)
        if (operand->kind == OPERAND_REGISTER &&
            (instr_writes(instr, operand->index) ||
             (operand < instr_sources(load) && instr_reads(instr, operand->index))))
            return true;
    return false;
}

/* nvcc loads early, to hide a GPU's latency. A CPU does that by itself, and has no registers to spare. */
static Run with_late_loads(const Run *run, Arena *arena)
{
    VEC(const Instr *) order = {0}, waiting = {0};
    for (const Instr *instr = run->first; instr != run->end; instr++) {
        uint32_t still_waiting = 0;
        VEC_FOR_EACH (load, waiting) {
            if (must_precede(*load, instr))
                VEC_PUSH(arena, order, *load);
            else
                waiting.at[still_waiting++] = *load;
        }
        waiting.count = still_waiting;
        if (instr->op == OP_LD)
            VEC_PUSH(arena, waiting, instr);
        else
            VEC_PUSH(arena, order, instr);
    }
    VEC_FOR_EACH (load, waiting)
        VEC_PUSH(arena, order, *load);

    Instr *instrs = NEW_ARRAY(arena, Instr, order.count);
    uint32_t *sites = NEW_ARRAY(arena, uint32_t, order.count);
    for (uint32_t i = 0; i < order.count; i++) {
        instrs[i] = *order.at[i];
        sites[i] = site_in(run, order.at[i]);
    }
    return (Run){instrs, instrs + order.count, .sites = sites};
}

static void emit_each(Emitter *e, const Run *run)
{
    for (const Instr *instr = run->first; instr != run->end; instr++)
        emit_instruction(e, instr, site_in(run, instr));
}

/* Only a NaN brings the rare version after vectors have been written. */
static bool may_need_again(const FastEmitter *f, const Run *run, const Used *used)
{
    return used->comes_in && used->is_written &&
           (run->doubles || used->reg.type == TYPE_PRED || shape_of(f, &used->reg).kind == SHAPE_LINEAR);
}

typedef struct Memo {
    Operand reg;
    Value value;
} Memo;

typedef VEC(Memo) Memos;

static Memos remember(FastEmitter *f, const Run *run, const Usage *usage)
{
    Emitter *e = &f->emitter;
    Memos memos = {0};
    VEC_FOR_EACH (used, usage->registers)
        if (may_need_again(f, run, used))
            VEC_PUSH(f->arena, memos,
                     (Memo){used->reg,
                            variables_get(e->rows, register_variables(e, used->reg.index), used->reg.type)});
    return memos;
}

static void restore(Emitter *e, Memos memos)
{
    VEC_FOR_EACH (memo, memos)
        variables_set(e->rows, register_variables(e, memo->reg.index), &memo->value);
}

static void test_ranges(FastEmitter *f, const Run *run, Label rarely)
{
    f->run_count++;
    unsigned left = run->tested_loads;
    for (const Instr *instr = run->first; left; instr++) {
        if (is_tested_load(f, instr)) {
            test_ahead(f, instr, site_in(run, instr), rarely);
            left--;
        }
        if (comes_early(f, instr))
            emit_instruction(&f->emitter, instr, site_in(run, instr));
    }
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

/* Returns the lanes in which a double is a NaN. */
static Ref emit_trusting(Emitter *e, const Run *run)
{
    const Builder *b = e->rows.b;
    Ref nans = ll_i32(b, 0);
    for (const Instr *instr = run->first; instr != run->end; instr++) {
        emit_instruction(e, instr, site_in(run, instr));
        if (is_double_arithmetic(instr) && !is_passed_on(instr, run->end)) {
            Value result = read_operand(e, instr->operands);
            nans = ll_or(b, nans, mask_of_lanes(e->rows, is_nan(b, value_lanes(e->rows, &result))));
        }
    }
    return ll_and(b, e->active, nans);
}

static Ref emit_usual_version(FastEmitter *f, const Run *run, const Usage *usage, unsigned lanes)
{
    Emitter *e = &f->emitter;
    if (lanes == e->rows.lanes)
        return emit_trusting(e, run);
    Parts parts = split_warp(f, usage, lanes);
    Ref nans = ll_i32(f->b, 0);
    for (unsigned part = 0; part < parts.count; part++) {
        begin_part(&parts, part);
        nans = ll_or(f->b, nans, emit_trusting(e, run));
        ll_forget_loads(f->b);
    }
    join_parts(&parts);
    return nans;
}

static void emit_run(FastEmitter *f, const Run *run)
{
    const Builder *b = f->b;
    Emitter *e = &f->emitter;
    bool is_small = f->plan->site_count <= MOST_SITES;
    if (!is_small && run->doubles < 2) {
        emit_each(e, run);
        return;
    }
    Run reordered = with_late_loads(run, f->arena);
    Usage usage = survey_run(&f->surveyor, reordered.first, reordered.end);
    unsigned lanes = is_part(e->rows) || !is_small ? e->rows.lanes : lanes_for_run(&usage, b);
    if (lanes == e->rows.lanes && run->doubles < 2 && run->tested_loads < 2) {
        emit_each(e, run);
        return;
    }

    Memos memos = remember(f, run, &usage);
    Compared compared = f->compared;
    Label rarely = ll_label(b, "rarely"), done = ll_label(b, "");
    test_ranges(f, run, rarely);
    restore(e, memos);
    e->version = RUN_USUAL;
    Ref nans = emit_usual_version(f, &reordered, &usage, lanes);
    if (run->doubles)
        ll_expect(b, ll_is_zero(b, nans), rarely);
    Label usual = ll_here(b);
    ll_jump(b, done);

    ll_move_to(b, rarely);
    if (run->doubles || run->tested_loads) {
        restore(e, memos);
        e->version = RUN_RARE;
        emit_each(e, run);
    }
    e->version = RUN_SINGLE;
    Label rare = ll_here(b);
    ll_jump(b, done);
    ll_move_to(b, done);
    for (const Instr *instr = run->first; instr != run->end; instr++)
        if (is_tested_load(f, instr))
            pass_test_on(f, instr, site_in(run, instr), usual, rare);
    if (f->compared.reg != compared.reg)
        f->compared.reg = NULL;
}

void emit_straight_code(FastEmitter *f, const Instr *instr, const Instr *limit, uint32_t site)
{
    while (instr != limit) {
        Run run = find_run(f, instr, limit, site);
        uint32_t count = (uint32_t)MAX(run.end - instr, 1);
        if (count > 1)
            emit_run(f, &run);
        else
            emit_instruction(&f->emitter, instr, site);
        instr += count;
        site += count;
    }
}
