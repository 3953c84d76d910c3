/* Moving a row of lanes, whose addresses are a constant stride apart, to or from memory. */
#include "jit/fast/access.h"

typedef struct Transfer {
    Access access;
    const Shape *shape;
    const Ref *rows;
    unsigned width; /* lanes in a row */
    int spread;     /* the stride, in elements */
} Transfer;

static unsigned rows_in_warp(const Transfer *t)
{
    return WARP_SIZE / t->width;
}

static Ref row_pointer(const Transfer *t, unsigned row)
{
    return t->rows[t->shape->per_row ? row : 0];
}

/* Where a lane's first element is, in elements from the row's lowest. */
static int place_of(const Transfer *t, unsigned lane)
{
    return t->spread * (t->spread < 0 ? (int)lane - ((int)t->width - 1) : (int)lane);
}

static unsigned distance(const Transfer *t)
{
    return (unsigned)(t->spread < 0 ? -t->spread : t->spread);
}

static Ref load_scalar(const Transfer *t, unsigned row, unsigned element)
{
    size_t offset = (size_t)element * t->access.bytes;
    if (t->access.instr->space == SPACE_PARAM)
        return ll_load_fixed(t->access.b, element_type(&t->access), row_pointer(t, row), offset);
    return ll_load(t->access.b, element_type(&t->access),
                   ll_field(t->access.b, row_pointer(t, row), (int64_t)offset), t->access.bytes);
}

/* Of `count` lanes of a row, from `first` on. */
static Ref load_lanes(const Transfer *t, unsigned row, unsigned first, unsigned count, unsigned element)
{
    const Builder *b = t->access.b;
    if (!t->spread)
        return ll_splat(b, load_scalar(t, row, element), count);
    int lowest = MIN(place_of(t, first), place_of(t, first + count - 1));
    Ref all = ll_load(b, LLVMVectorType(element_type(&t->access), distance(t) * count),
                      ll_field(b, row_pointer(t, row), (int64_t)lowest * t->access.bytes), t->access.bytes);
    return ll_pick(b, all, count, place_of(t, first) - lowest + (int)element, t->spread);
}

static void load_element(const Transfer *t, unsigned element)
{
    Value *result = &t->access.op->operands[element];
    if (result->shape.kind == SHAPE_LINEAR) {
        for (unsigned row = 0; row < row_count(t->access.f->emitter.rows, &result->shape); row++)
            result->base[row] = extend_loaded(&t->access, load_scalar(t, row, element), element);
        return;
    }
    Rows part = t->access.f->emitter.rows;
    unsigned count = MIN(part.lanes, t->width);
    Ref pieces[MAX_ROWS] = {0};
    for (unsigned i = 0, lane = part.first; i < part.lanes / count; i++, lane += count)
        pieces[i] = i && !t->shape->per_row ? pieces[0]
                                            : load_lanes(t, lane / t->width, lane % t->width, count, element);
    result->lanes =
        extend_loaded(&t->access, ll_concatenate(t->access.b, pieces, part.lanes / count), element);
}

static Ref stored_row(const Transfer *t, unsigned row, unsigned element)
{
    return ll_pick(t->access.b, stored_lanes(&t->access, element), t->width, (int)(row * t->width), 1);
}

/* Of the lanes that store to one address, the highest wins. */
static void store_one_lane(const Transfer *t, unsigned row, Ref mask)
{
    const Builder *b = t->access.b;
    Label done = ll_label(b, "stored");
    ll_proceed_if(b, ll_is_nonzero(b, mask), done);
    Ref highest =
        ll_sub(b, ll_like(mask, t->width - 1), ll_intrinsic(b, "llvm.ctlz", mask, ll_const(b->i1, 1)));
    for (unsigned i = 0; i < t->access.instr->vector; i++) {
        const Value *data = &t->access.op->operands[1 + i];
        Ref scalar = shape_is_flat(&data->shape)
                         ? ll_resize(b, value_base(data, row), t->access.bytes * 8, false)
                         : ll_extract(b, stored_row(t, row, i), highest);
        ll_store(b, scalar, ll_field(b, row_pointer(t, row), (int64_t)i * t->access.bytes), t->access.bytes);
    }
    ll_jump(b, done);
    ll_move_to(b, done);
}

/* Whole cache lines need not be read before they are written. */
static void store_whole(const Transfer *t, Ref data, Ref pointer, Label done)
{
    const Builder *b = t->access.b;
    const FastEmitter *f = t->access.f;
    if (may_bypass_caches(f->plan, t->access.instr, &t->access.address->shape) &&
        distance(t) * t->width * t->access.bytes % CACHE_LINE == 0) {
        Label cached = ll_label(b, "cached");
        Ref misalignment = ll_and(b, ll_convert(b, LLVMPtrToInt, pointer, b->i64), ll_i64(b, CACHE_LINE - 1));
        ll_proceed_if(b, ll_and(b, window_bypasses(&t->access), ll_is_zero(b, misalignment)), cached);
        ll_store_uncached(b, data, pointer, CACHE_LINE);
        ll_jump(b, done);
        ll_move_to(b, cached);
    }
    ll_store(b, data, pointer, t->access.bytes);
    ll_jump(b, done);
}

/* Which of a row's elements to write. `owner` has the lane of each, or the row's width for a gap. */
static Ref wanted_elements(const Transfer *t, Ref mask, const unsigned *owner)
{
    Ref conditions = ll_from_mask(t->access.b, mask);
    return ll_shuffle(t->access.b, conditions, ll_like(conditions, 0), owner, distance(t) * t->width);
}

/* No other host thread touches shared memory, so there the old bytes can be written back, which unlike a
 * masked store lets the CPU forward them to the next load. */
static void store_vector(const Transfer *t, Ref data, Ref pointer, Ref mask, const unsigned *owner)
{
    const Builder *b = t->access.b;
    unsigned alignment = t->access.bytes;
    bool is_shared = t->access.instr->space == SPACE_SHARED;
    bool blends_freely = is_shared && (b->has_mask_registers || LLVMIsAConstantInt(mask));
    Label done = blends_freely ? NULL : ll_label(b, "stored");
    if (done && distance(t) == t->access.instr->vector) {
        Label partial = ll_label(b, "partial");
        (is_shared ? ll_proceed_if : ll_expect)(b, ll_is_zero(b, ll_not(b, mask)), partial);
        store_whole(t, data, pointer, done);
        ll_move_to(b, partial);
    }
    Ref wanted = wanted_elements(t, mask, owner);
    if (is_shared)
        ll_store(b, ll_select(b, wanted, data, ll_load(b, LLVMTypeOf(data), pointer, alignment)), pointer,
                 alignment);
    else
        ll_store_masked(b, data, pointer, alignment, wanted);
    if (done) {
        ll_jump(b, done);
        ll_move_to(b, done);
    }
}

static void store_dense(const Transfer *t, unsigned row, Ref mask)
{
    const Builder *b = t->access.b;
    unsigned vector = t->access.instr->vector, count = distance(t) * t->width;
    unsigned from[MAX_STORE_SPREAD * WARP_SIZE] = {0}, owner[MAX_STORE_SPREAD * WARP_SIZE];
    for (unsigned i = 0; i < count; i++)
        owner[i] = t->width;
    for (unsigned i = 0; i < vector * t->width; i++) {
        unsigned lane = i % t->width, place = (unsigned)place_of(t, lane) + i / t->width;
        from[place] = i;
        owner[place] = lane;
    }

    Ref elements[MAX_STORE_SPREAD];
    for (unsigned i = 0; i < vector; i++)
        elements[i] = stored_row(t, row, i);
    Ref data = ll_shuffle(b, ll_concatenate(b, elements, vector), NULL, from, count);
    store_vector(t, data, row_pointer(t, row), mask, owner);
}

static void store_row(const Transfer *t, unsigned row)
{
    const Builder *b = t->access.b;
    Ref mask =
        ll_resize(b, ll_lshr(b, t->access.op->active, ll_i32(b, (uint64_t)row * t->width)), t->width, false);
    if (!t->spread)
        store_one_lane(t, row, mask);
    else
        store_dense(t, row, mask);
}

static void transfer_lane_by_lane(const Transfer *t)
{
    const Access *a = &t->access;
    const Builder *b = a->b;
    Ref parts[MAX_ROWS], origin = ll_convert(b, LLVMPtrToInt, t->rows[0], b->i64);
    Ref along = ll_ramp(b->i64, t->width, (uint64_t)place_of(t, 0) * a->bytes, (uint64_t)t->shape->stride);
    for (unsigned row = 0; row < rows_in_warp(t); row++) {
        Ref start = ll_sub(b, ll_convert(b, LLVMPtrToInt, row_pointer(t, row), b->i64), origin);
        parts[row] = ll_add(b, ll_splat(b, start, t->width), along);
    }
    Places places = {t->rows[0], ll_concatenate(b, parts, rows_in_warp(t)), .unit = 1};
    if (a->instr->op == OP_ST) {
        scatter(a, places);
    } else {
        gather_to_staging(a, places);
        transfer_packed(a, staging_area(a));
    }
}

void transfer_packed(const Access *a, Ref packed)
{
    Rows geometry = a->f->emitter.rows;
    Shape shape = {SHAPE_LINEAR, .per_row = true, .stride = instr_access_bytes(a->instr)};
    Ref rows[MAX_ROWS] = {0};
    for (unsigned row = 0; row < row_count(geometry, &shape); row++)
        rows[row] = ll_field(a->b, packed, shape.stride * row * geometry.width);
    transfer_rows(a, &shape, rows);
}

void transfer_rows(const Access *a, const Shape *shape, const Ref *rows)
{
    Transfer t = {*a, shape, rows, a->f->emitter.rows.width, (int)(shape->stride / a->bytes)};
    if (!is_dense_access(a->instr, shape->stride)) {
        transfer_lane_by_lane(&t);
        return;
    }
    for (unsigned row = 0; a->instr->op == OP_ST && row < rows_in_warp(&t); row++)
        store_row(&t, row);
    for (unsigned i = 0; i < a->instr->destination_count; i++)
        if (a->instr->operands[i].kind == OPERAND_REGISTER)
            load_element(&t, i);
}
