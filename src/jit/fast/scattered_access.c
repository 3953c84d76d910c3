/* Addresses with no known pattern: one vector test, then a lane at a time. They often turn out to be
 * contiguous all the same, as when a loop's counter has been through a divergent loop. */
#include "jit/fast/access.h"
#include "jit/fast/indices.h"
#include "jit/llvm/x86.h"

static Ref every_lane(const Builder *b, Ref conditions)
{
    return ll_is_zero(b, ll_not(b, ll_to_mask(b, conditions)));
}

static void gather(const Access *a, Places places)
{
    gather_to_staging(a, places);
    transfer_packed(a, staging_area(a));
}

/* The lanes of a sorting network, a butterfly or a small table stay within 64 aligned words, from which two
 * permutations can pick. Shared memory has enough spare bytes after it. */
static void load_if_near(const Access *a, Places places)
{
    enum { HALF = WARP_SIZE * sizeof(uint32_t), WHOLE = 2 * HALF };
    const Builder *b = a->b;
    Emitter *e = &a->f->emitter;
    Ref addresses = places.offsets;
    Ref lane = ll_intrinsic(b, "llvm.cttz", a->op->active, ll_const(b->i1, 1));
    Ref start = ll_and(b, ll_extract(b, addresses, lane), ll_i32(b, (uint32_t)-WHOLE));
    Ref offsets = ll_xor(b, addresses, ll_splat(b, start, WARP_SIZE));
    Ref is_far = ll_compare(b, LLVMIntUGE, offsets, ll_like(offsets, WHOLE));
    Detour detour = detour_create(e);
    ll_proceed_if(b, ll_is_zero(b, ll_and(b, a->op->active, ll_to_mask(b, is_far))), detour.start);

    Ref words = ll_offset(b, places.base, start), indices = ll_lshr(b, offsets, ll_like(offsets, 2)),
        halves[2];
    for (unsigned i = 0; i < COUNT_OF(halves); i++)
        halves[i] =
            ll_permute(b, ll_load(b, LLVMTypeOf(offsets), ll_field(b, words, (int64_t)i * HALF), a->bytes),
                       ll_and(b, indices, ll_like(indices, WARP_SIZE - 1)));
    Ref is_low = ll_compare(b, LLVMIntULT, offsets, ll_like(offsets, HALF));
    a->op->operands[0].lanes = extend_loaded(a, ll_select(b, is_low, halves[0], halves[1]), 0);
    detour_begin(e, &detour, a->op);
    gather(a, places);
    detour_end(e, &detour, a->op);
}

static void load_or_store(const Access *a, Places places, Ref inside)
{
    const Builder *b = a->b;
    Emitter *e = &a->f->emitter;
    Shape shape = {SHAPE_LINEAR, .per_row = true, .stride = instr_access_bytes(a->instr)};
    Ref addresses = places.offsets;
    Ref steps =
        ll_ramp(ll_int(b, ll_bits(addresses)), e->rows.width, 0, (uint64_t)shape.stride / places.unit);
    Ref rows[MAX_ROWS], expected[MAX_ROWS];
    for (unsigned row = 0; row < row_count(e->rows, &shape); row++) {
        Ref first = ll_extract(b, addresses, ll_i32(b, (uint64_t)row * e->rows.width));
        rows[row] = ll_element(b, places.base, ll_resize(b, first, 64, false), places.unit);
        expected[row] = ll_add(b, ll_splat(b, first, e->rows.width), steps);
    }
    Ref in_order =
        ll_compare(b, LLVMIntEQ, addresses, ll_concatenate(b, expected, row_count(e->rows, &shape)));

    Detour detour = detour_create(e);
    ll_proceed_if(b, every_lane(b, ll_and(b, inside, in_order)), detour.start);
    transfer_rows(a, &shape, rows);
    detour_begin(e, &detour, a->op);
    if (a->instr->op == OP_ST) {
        scatter(a, places);
    } else if (a->instr->space == SPACE_SHARED && instr_access_bytes(a->instr) == sizeof(uint32_t) &&
               a->instr->vector == 1 && a->instr->operands->kind == OPERAND_REGISTER &&
               b->has_mask_registers) {
        load_if_near(a, places);
    } else {
        gather(a, places);
    }
    detour_end(e, &detour, a->op);
}

static Ref place_by_address(const Access *a, Places *places)
{
    const Builder *b = a->b;
    unsigned bits = a->instr->space == SPACE_SHARED ? 32 : 64;
    Ref bases = value_lanes(a->f->emitter.rows, a->address);
    Ref addresses = ll_resize(b, ll_add(b, bases, ll_like(bases, (uint64_t)a->offset)), bits, false);
    OpenWindow window = open_window(a);
    Ref start = ll_resize(b, window.start, bits, false);
    *places = (Places){window.to_host, addresses, 1, start};
    return is_inside(a, ll_sub(b, addresses, ll_splat(b, start, WARP_SIZE)),
                     ll_splat(b, ll_resize(b, window.count, bits, false), WARP_SIZE));
}

/* Both return which lanes are inside the window. Here that is those from the lowest index that is, for as
 * many as are; rather fewer than 2^32, so that a row of offsets cannot wrap. */
static Ref place_by_index(const Access *a, const Indexed *indexed, Places *places)
{
    const Builder *b = a->b;
    unsigned bytes = instr_access_bytes(a->instr);
    OpenWindow window = open_window(a);
    Ref start = ll_add(b, indexed->start, ll_i64(b, (uint64_t)a->offset));
    Ref distance = ll_sub(b, window.start, start);
    Ref first = ll_ashr(b, distance, ll_i64(b, (unsigned)__builtin_ctz(bytes)));
    Ref low = ll_intrinsic(b, "llvm.smax", first, ll_i64(b, indexed->is_signed ? (uint64_t)INT32_MIN : 0));
    Ref high = ll_intrinsic(b, "llvm.smin", ll_add(b, first, window.count),
                            ll_i64(b, indexed->is_signed ? INT32_MAX : UINT32_MAX));
    Ref has_some = ll_and(b, ll_compare(b, LLVMIntSLT, low, high),
                          ll_is_zero(b, ll_and(b, distance, ll_i64(b, bytes - 1))));
    Ref count = ll_select(b, has_some, ll_resize(b, ll_sub(b, high, low), 32, false), ll_i32(b, 0));
    *places = (Places){ll_offset(b, window.to_host, ll_add(b, start, ll_mul(b, low, ll_i64(b, bytes)))),
                       ll_sub(b, indexed->indices, ll_splat(b, ll_resize(b, low, 32, false), WARP_SIZE)),
                       bytes, ll_i32(b, 0)};
    return ll_compare(b, LLVMIntULT, places->offsets, ll_splat(b, count, WARP_SIZE));
}

/* Made anew for a miss, so that the usual way need not compute them. */
static Ref addresses_of(const Builder *b, const Indexed *indexed)
{
    Ref wide = ll_resize(b, indexed->indices, 64, indexed->is_signed);
    return ll_add(b, ll_mul(b, wide, ll_like(wide, indexed->scale)), ll_splat(b, indexed->start, WARP_SIZE));
}

void emit_scattered_access(const Access *a)
{
    const Builder *b = a->b;
    Emitter *e = &a->f->emitter;
    Indexed indexed;
    Places places;
    bool has_indices = a->instr->space != SPACE_SHARED && find_indices(a->f, a->op, &indexed) &&
                       indexed.scale == instr_access_bytes(a->instr);
    Ref inside = has_indices ? place_by_index(a, &indexed, &places) : place_by_address(a, &places);
    Detour detour = detour_create(e);
    ll_expect(b, ll_is_zero(b, ll_and(b, a->op->active, ll_not(b, ll_to_mask(b, inside)))), detour.start);
    if (a->instr->op == OP_ATOM)
        update_lanes(a, places);
    else
        load_or_store(a, places, inside);
    detour_begin(e, &detour, a->op);
    if (has_indices)
        a->op->operands[a->instr->destination_count] =
            (Value){shape_varying(64), .lanes = addresses_of(b, &indexed)};
    call_miss_handler(a);
    receive_results(e, a->op);
    detour_end(e, &detour, a->op);
}

void emit_load_of_lane(FastEmitter *f, Operation *op)
{
    const Builder *b = f->b;
    Access a = access_of(f, op);
    Ref base = a.address->base[0];
    Ref address = ll_resize(b, ll_add(b, base, ll_like(base, (uint64_t)a.offset)),
                            a.instr->space == SPACE_SHARED ? 32 : 64, false);
    address = ll_resize(b, address, 64, false);
    OpenWindow window = open_window(&a);
    Detour detour = detour_create(&f->emitter);
    ll_expect(b, is_inside(&a, ll_sub(b, address, window.start), window.count), detour.start);
    Ref pointer = ll_offset(b, window.to_host, address);
    transfer_rows(&a, &a.address->shape, &pointer);
    detour_begin(&f->emitter, &detour, op);
    call_miss_handler(&a);
    receive_results(&f->emitter, op);
    take_from_active_lane(&f->emitter, op);
    detour_end(&f->emitter, &detour, op);
}
