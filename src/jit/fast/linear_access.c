/* Linear addresses: one scalar test for each row, or none if the shape proves it. */
#include "jit/fast/access.h"

static Ref row_address(const Access *a, unsigned row, int64_t offset)
{
    Ref base = a->address->base[row];
    return ll_resize(a->b, ll_add(a->b, base, ll_like(base, (uint64_t)offset)), 64, false);
}

static Ref stays_linear(const Access *a, unsigned row)
{
    int64_t travel = (int64_t)a->address->shape.step * (a->f->emitter.rows.width - 1);
    Ref origin = a->address->origin[row];
    return travel > 0 ? ll_compare(a->b, LLVMIntULE, origin, ll_like(origin, UINT32_MAX - (uint64_t)travel))
                      : ll_compare(a->b, LLVMIntUGE, origin, ll_like(origin, (uint64_t)-travel));
}

/* A warp tends to move by the same distance from one block, or one barrier, to the next. */
static Ref twice_the_last_move(const Access *a)
{
    const Builder *b = a->b;
    Ref previous = ll_field(b, a->f->record, history_offset(a->f->plan, a->op->site));
    Ref now = row_address(a, 0, 0), move = ll_sub(b, now, ll_load(b, b->i64, previous, 8));
    ll_store(b, now, previous, 8);
    return ll_add(b, move, move);
}

/* The warps' streams are too many for the CPU's own prefetchers. Along a strip, and in a grid-stride
 * loop or one that fills a tile, it is the next warps or blocks that will want what lies further on. */
static void prefetch_ahead(const Access *a, const Ref *rows)
{
    enum { MAX_LINES = 8, BYTES_AHEAD = 2048 };
    const Builder *b = a->b;
    const Plan *plan = a->f->plan;
    Rows geometry = a->f->emitter.rows;
    uint64_t bytes = footprint_of(a->instr, a->address->shape.stride, geometry.width).bytes;
    bool is_flat = dim3_is_line(plan->geometry.block), stages = plan->regions.count > 1;
    bool goes_along = plan_streams(plan) || (a->f->in_tight_loop && (is_flat || stages));
    if (a->instr->space == SPACE_SHARED || !a->address->shape.stride || bytes < CACHE_LINE / 2 ||
        bytes > (uint64_t)MAX_LINES * CACHE_LINE || (a->f->in_tight_loop && !goes_along))
        return;
    Ref ahead = goes_along ? ll_i64(b, BYTES_AHEAD) : twice_the_last_move(a);
    /* A loop's trips are often a power of two apart, and would drive each other out of the nearest cache. */
    Ref nearness = ll_i32(b, a->f->in_tight_loop ? 2 : 3);
    Label done = ll_label(b, "prefetched");
    if (may_bypass_caches(plan, a->instr, &a->address->shape))
        ll_proceed_if(b, ll_not(b, window_bypasses(a)), done);
    for (unsigned row = 0; row < row_count(geometry, &a->address->shape); row++)
        for (uint64_t line = 0; line < bytes; line += CACHE_LINE)
            ll_intrinsic(b, "llvm.prefetch", ll_field(b, ll_offset(b, rows[row], ahead), (int64_t)line),
                         ll_i32(b, 0), nearness, ll_i32(b, 1));
    ll_jump(b, done);
    ll_move_to(b, done);
}

/* A miss leaves each row's value at its first lane of the scratch area. Choosing between the pointers rather
 * than the values leaves one load, which the CPU can broadcast as it reads. */
static void load_after_miss(const Access *a, const Detour *detour, Ref *rows)
{
    const Builder *b = a->b;
    Emitter *e = &a->f->emitter;
    unsigned count = row_count(e->rows, &a->address->shape);
    Label from_hit = ll_here(b);
    ll_jump(b, detour->end);
    ll_move_to(b, detour->start);
    call_miss_handler(a);
    Ref missed[MAX_ROWS] = {0};
    for (unsigned row = 0; row < count; row++)
        missed[row] = ll_field(b, scratch_operand(e, 0), (int64_t)row * e->rows.width * a->bytes);
    Label from_miss = ll_here(b);
    ll_jump(b, detour->end);
    ll_move_to(b, detour->end);
    for (unsigned row = 0; row < count; row++)
        rows[row] = ll_phi_add(ll_phi(b, rows[row], from_hit), missed[row], from_miss);
    transfer_rows(a, &a->address->shape, rows);
}

static bool loads_one_word_a_row(const Access *a)
{
    const Instr *instr = a->instr;
    return instr->op == OP_LD && instr->vector == 1 && instr->space != SPACE_PARAM &&
           shape_is_flat(&a->op->operands[0].shape) && a->bytes >= sizeof(uint32_t) &&
           type_bytes(instr->operands[0].type) == a->bytes;
}

static int64_t offset_of_lowest(const Access *a)
{
    return a->offset + footprint_of(a->instr, a->address->shape.stride, a->f->emitter.rows.width).low;
}

static void transfer_proven(const Access *a)
{
    const Builder *b = a->b;
    Ref rows[MAX_ROWS], space = a->instr->space == SPACE_SHARED ? a->f->shared : a->f->params;
    for (unsigned row = 0; row < row_count(a->f->emitter.rows, &a->address->shape); row++)
        rows[row] = ll_field(b, ll_offset(b, space, row_address(a, row, 0)), offset_of_lowest(a));
    transfer_rows(a, &a->address->shape, rows);
}

/* Branches are cheaper than flags. With nowhere to branch to, the outcome is left as one. */
static void require(const Access *a, RangeTest *test, Ref condition, Label miss)
{
    if (miss)
        ll_expect(a->b, condition, miss);
    else
        test->has_passed = ll_and(a->b, test->has_passed, condition);
}

static RangeTest test_range(const Access *a, Label miss)
{
    const Builder *b = a->b;
    const Shape *shape = &a->address->shape;
    int64_t low = a->f->plan->bundlings[a->op->site].low;
    RangeTest test = {.has_passed = ll_const(b->i1, true)};
    OpenWindow window = open_window(a);
    for (unsigned row = 0; row < row_count(a->f->emitter.rows, shape); row++) {
        Ref lowest = row_address(a, row, offset_of_lowest(a) + low);
        require(a, &test, is_inside(a, ll_sub(b, lowest, window.start), window.count), miss);
        if (shape->step)
            require(a, &test, stays_linear(a, row), miss);
        test.rows[row] = ll_field(b, ll_offset(b, window.to_host, lowest), -low);
    }
    return test;
}

static RangeTest *test_of(const FastEmitter *f, uint32_t site)
{
    return &f->tests[f->plan->windows[f->plan->bundlings[site].leader]];
}

void test_ahead(FastEmitter *f, const Instr *load, uint32_t site, Label miss)
{
    RangeTest *test = test_of(f, site);
    if (f->plan->bundlings[site].leader == site) {
        Operation op = {load, .site = site};
        op.operands[load->destination_count] = read_operand(&f->emitter, instr_address(load));
        Access a = access_of(f, &op);
        *test = test_range(&a, miss);
    } else if (test->has_passed != ll_const(f->b->i1, true)) {
        ll_expect(f->b, test->has_passed, miss);
    }
}

void pass_test_on(FastEmitter *f, const Instr *load, uint32_t site, Label from_hit, Label from_miss)
{
    const Builder *b = f->b;
    const Bundling *bundling = &f->plan->bundlings[site];
    if (bundling->leader != site || !bundling->has_followers)
        return;
    RangeTest *test = test_of(f, site);
    Shape address = shape_of_operand(f->plan->shapes, instr_address(load));
    test->has_passed = ll_phi_add(ll_phi(b, test->has_passed, from_hit), ll_const(b->i1, false), from_miss);
    for (unsigned row = 0; row < row_count(f->emitter.rows, &address); row++)
        test->rows[row] = ll_phi_add(ll_phi(b, test->rows[row], from_hit), LLVMGetPoison(b->ptr), from_miss);
}

static void find_rows(const Access *a, Ref *rows)
{
    const Bundling *bundling = &a->f->plan->bundlings[a->op->site];
    for (unsigned row = 0; row < row_count(a->f->emitter.rows, &a->address->shape); row++)
        rows[row] = ll_field(a->b, test_of(a->f, a->op->site)->rows[row], bundling->offset);
    bool is_apart = bundling->offset <= -CACHE_LINE || bundling->offset >= CACHE_LINE;
    if (!a->f->emitter.rows.first && (bundling->leader == a->op->site || is_apart))
        prefetch_ahead(a, rows);
}

static void test_and_transfer(const Access *a)
{
    const Bundling *bundling = &a->f->plan->bundlings[a->op->site];
    RangeTest *test = test_of(a->f, a->op->site);
    Detour detour = detour_create(&a->f->emitter);
    bool leads = bundling->leader == a->op->site;
    if (leads)
        *test = test_range(a, bundling->has_followers ? NULL : detour.start);
    if (!leads || bundling->has_followers)
        ll_expect(a->b, test->has_passed, detour.start);
    Ref rows[MAX_ROWS];
    find_rows(a, rows);
    if (loads_one_word_a_row(a)) {
        load_after_miss(a, &detour, rows);
        return;
    }
    transfer_rows(a, &a->address->shape, rows);
    finish_with_miss(a, &detour);
}

void emit_linear_access(const Access *a)
{
    if (is_proven_access(a->f->plan, a->instr)) {
        transfer_proven(a);
    } else if (a->f->emitter.version == RUN_RARE) {
        call_miss_handler(a);
        receive_results(&a->f->emitter, a->op);
    } else if (a->f->emitter.version == RUN_USUAL) {
        Ref rows[MAX_ROWS];
        find_rows(a, rows);
        transfer_rows(a, &a->address->shape, rows);
    } else {
        test_and_transfer(a);
    }
}
