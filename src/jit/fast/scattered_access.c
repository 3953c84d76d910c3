/* Addresses with no known pattern: one vector test, then a lane at a time. They often turn out to be
 * contiguous all the same, as when a loop's counter has been through a divergent loop. */
#include "jit/fast/access.h"

static Ref every_lane(const Builder *b, Ref conditions)
{
    return ll_is_zero(b, ll_not(b, ll_to_mask(b, conditions)));
}

static void load_or_store(const Access *a, Ref to_host, Ref addresses, Ref inside, Ref safe_address)
{
    const Builder *b = a->b;
    Emitter *e = &a->f->emitter;
    Shape shape = {SHAPE_LINEAR, .per_row = true, .stride = instr_access_bytes(a->instr)};
    Ref steps = ll_ramp(ll_int(b, ll_bits(addresses)), e->rows.width, 0, (uint64_t)shape.stride);
    Ref rows[MAX_ROWS], expected[MAX_ROWS];
    for (unsigned row = 0; row < row_count(e->rows, &shape); row++) {
        Ref first = ll_extract(b, addresses, ll_i32(b, (uint64_t)row * e->rows.width));
        rows[row] = ll_offset(b, to_host, first);
        expected[row] = ll_add(b, ll_splat(b, first, e->rows.width), steps);
    }
    Ref in_order =
        ll_compare(b, LLVMIntEQ, addresses, ll_concatenate(b, expected, row_count(e->rows, &shape)));

    Detour detour = detour_create(e);
    ll_proceed_if(b, every_lane(b, ll_and(b, inside, in_order)), detour.start);
    transfer_rows(a, &shape, rows);
    detour_begin(e, &detour, a->op);
    if (a->instr->op == OP_ST) {
        scatter(a, to_host, addresses);
    } else {
        gather_to_staging(a, to_host, addresses, safe_address);
        transfer_packed(a, staging_area(a));
    }
    detour_end(e, &detour, a->op);
}

void emit_scattered_access(const Access *a)
{
    const Builder *b = a->b;
    Emitter *e = &a->f->emitter;
    unsigned bits = a->instr->space == SPACE_SHARED ? 32 : 64;
    Ref bases = value_lanes(e->rows, a->address);
    Ref addresses = ll_resize(b, ll_add(b, bases, ll_like(bases, (uint64_t)a->offset)), bits, false);

    OpenWindow window = open_window(a);
    Ref start = ll_splat(b, ll_resize(b, window.start, bits, false), WARP_SIZE);
    Ref inside = is_inside(a, ll_sub(b, addresses, start),
                           ll_splat(b, ll_resize(b, window.count, bits, false), WARP_SIZE));
    Detour detour = detour_create(e);
    ll_expect(b, ll_is_zero(b, ll_and(b, a->op->active, ll_not(b, ll_to_mask(b, inside)))), detour.start);
    if (a->instr->op == OP_ATOM)
        update_lanes(a, window.to_host, addresses);
    else
        load_or_store(a, window.to_host, addresses, inside, ll_resize(b, window.start, bits, false));
    finish_with_miss(a, &detour);
}
