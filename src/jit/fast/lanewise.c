/* Accesses that go a lane at a time. Hardware gathers take 40 cycles for 8 or 16 lanes on Zen and on many of
 * Intel's CPUs, and Arm has none, so scalar moves through a staging area are as fast or faster. */
#include "jit/fast/access.h"

enum {
    UNROLLED_LANES = 8,
    FEW_LANES = 12,       /* up to so many, it pays to look for the active ones */
    STAGING_BYTES = 1024, /* for the widest access */
};

/* The lanes' offsets from `base` are in the scratch area. */
typedef struct LaneWork {
    const Access *access;
    Ref base;
    unsigned offset_bits, unit;
} LaneWork;

typedef void LaneStep(const LaneWork *work, Ref lane);

/* Does the lanes from `first` on, and returns how many. */
typedef unsigned GroupStep(const LaneWork *work, LaneStep *step, Ref first);

static unsigned unroll(const LaneWork *work, LaneStep *step, Ref first)
{
    for (unsigned i = 0; i < UNROLLED_LANES; i++)
        step(work, ll_add(work->access->b, first, ll_like(first, i)));
    return UNROLLED_LANES;
}

static void repeat_for_all(const LaneWork *work, LaneStep *step, GroupStep *group)
{
    const Builder *b = work->access->b;
    Label before = ll_here(b), each = ll_label(b, "each_group"), done = ll_label(b, "");
    ll_jump(b, each);
    ll_move_to(b, each);
    Ref first = ll_phi(b, ll_i64(b, 0), before), next = ll_add(b, first, ll_i64(b, group(work, step, first)));
    ll_phi_add(first, next, ll_here(b));
    ll_branch(b, ll_compare(b, LLVMIntEQ, next, ll_i64(b, WARP_SIZE)), done, each);
    ll_move_to(b, done);
}

static void repeat_for_active(const LaneWork *work, LaneStep *step)
{
    BitLoop lanes = ll_begin_bit_loop(work->access->b, work->access->op->active);
    step(work, lanes.index);
    ll_end_bit_loop(work->access->b, &lanes);
}

/* For every lane if `takes_all` holds, and otherwise for the active ones; in rising order. */
static void repeat_for_lanes(const LaneWork *work, LaneStep *step, GroupStep *group, Ref takes_all)
{
    const Builder *b = work->access->b;
    if (LLVMIsAConstantInt(takes_all)) {
        if (LLVMIsNull(takes_all))
            repeat_for_active(work, step);
        else
            repeat_for_all(work, step, group);
        return;
    }
    Label some = ll_label(b, "some_lanes"), done = ll_label(b, "");
    ll_proceed_if(b, takes_all, some);
    repeat_for_all(work, step, group);
    ll_jump(b, done);
    ll_move_to(b, some);
    repeat_for_active(work, step);
    ll_jump(b, done);
    ll_move_to(b, done);
}

static Ref offsets_area(const Access *a)
{
    return scratch_operand(&a->f->emitter, a->instr->destination_count);
}

static LaneWork lay_out(const Access *a, Places places)
{
    ll_store(a->b, places.offsets, offsets_area(a), _Alignof(Lanes));
    return (LaneWork){a, places.base, ll_bits(places.offsets), places.unit};
}

static Ref lane_pointer(const LaneWork *work, Ref lane)
{
    const Builder *b = work->access->b;
    unsigned bytes = work->offset_bits / 8;
    Ref offset = ll_load(b, ll_int(b, work->offset_bits),
                         ll_element(b, offsets_area(work->access), lane, bytes), bytes);
    return ll_element(b, work->base, ll_resize(b, offset, 64, false), work->unit);
}

Ref staging_area(const Access *a)
{
    return scratch_operand(&a->f->emitter, MAX_OPERANDS - STAGING_BYTES / sizeof(Lanes));
}

static void copy_lane(const LaneWork *work, Ref lane)
{
    const Access *a = work->access;
    const Builder *b = a->b;
    unsigned bytes = instr_access_bytes(a->instr);
    LLVMTypeRef type = bytes <= sizeof(uint64_t) ? ll_int(b, 8 * bytes) : LLVMVectorType(b->i32, bytes / 4);
    Ref memory = lane_pointer(work, lane), staged = ll_element(b, staging_area(a), lane, bytes);
    bool loads = a->instr->op == OP_LD;
    ll_store(b, ll_load(b, type, loads ? memory : staged, a->bytes), loads ? staged : memory, a->bytes);
}

/* Fills a whole register, since a vector that is loaded from many small stores waits until they have all
 * reached the cache, and so keeps the next gather's misses from overlapping with this one's. */
static unsigned gather_register(const LaneWork *work, LaneStep *step, Ref first)
{
    const Access *a = work->access;
    const Builder *b = a->b;
    if (a->instr->vector > 1)
        return unroll(work, step, first);
    unsigned count = MIN(b->vector_bits / 8 / a->bytes, WARP_SIZE);
    Ref gathered = LLVMGetPoison(LLVMVectorType(element_type(a), count));
    for (unsigned i = 0; i < count; i++) {
        Ref element =
            ll_load(b, element_type(a), lane_pointer(work, ll_add(b, first, ll_i64(b, i))), a->bytes);
        gathered = LLVMBuildInsertElement(b->at, gathered, element, ll_i32(b, i), "");
    }
    ll_store(b, gathered, ll_element(b, staging_area(a), first, a->bytes), a->bytes);
    return count;
}

static Ref all_are_active(const Access *a)
{
    return ll_is_zero(a->b, ll_not(a->b, a->op->active));
}

void gather_to_staging(const Access *a, Places places)
{
    const Builder *b = a->b;
    Ref active = a->op->active, takes_all = ll_const(b->i1, true);
    if (places.safe_offset && !LLVMIsAConstantInt(active)) {
        places.offsets =
            ll_select(b, ll_from_mask(b, active), places.offsets, ll_splat(b, places.safe_offset, WARP_SIZE));
        takes_all = ll_compare(b, LLVMIntUGT, ll_intrinsic(b, "llvm.ctpop", active), ll_i32(b, FEW_LANES));
    } else if (places.safe_offset) {
        takes_all = all_are_active(a);
    }
    LaneWork work = lay_out(a, places);
    repeat_for_lanes(&work, copy_lane, gather_register, takes_all);
}

void scatter(const Access *a, Places places)
{
    Operation whole = *a->op;
    Access staged = *a;
    whole.active = ll_i32(a->b, ALL_LANES);
    staged.op = &whole;
    transfer_packed(&staged, staging_area(a));
    LaneWork work = lay_out(a, places);
    repeat_for_lanes(&work, copy_lane, unroll, all_are_active(a));
}

static Ref combine(const Builder *b, const Instr *instr, Ref old, Ref operand)
{
    bool is_signed = type_is_signed(instr->type);
    switch (instr->reduction) {
    case REDUCE_ADD: return ll_add(b, old, operand);
    case REDUCE_AND: return ll_and(b, old, operand);
    case REDUCE_OR: return ll_or(b, old, operand);
    case REDUCE_XOR: return ll_xor(b, old, operand);
    case REDUCE_MIN: return ll_intrinsic(b, is_signed ? "llvm.smin" : "llvm.umin", old, operand);
    default: return ll_intrinsic(b, is_signed ? "llvm.smax" : "llvm.umax", old, operand);
    }
}

static void update_lane(const LaneWork *work, Ref lane)
{
    const Access *a = work->access;
    const Builder *b = a->b;
    Emitter *e = &a->f->emitter;
    unsigned address = a->instr->destination_count;
    const Value *operand = &a->op->operands[address + 1];
    Ref cell = lane_pointer(work, lane), old = ll_load(b, element_type(a), cell, a->bytes);
    Ref value = shape_is_uniform(&operand->shape)
                    ? operand->base[0]
                    : ll_load(b, element_type(a),
                              ll_element(b, scratch_operand(e, address + 1), lane, a->bytes), a->bytes);
    ll_store(b, combine(b, a->instr, old, value), cell, a->bytes);
    if (address && a->instr->operands[0].kind == OPERAND_REGISTER)
        ll_store(b, old, ll_element(b, scratch_operand(e, 0), lane, a->bytes), a->bytes);
}

void update_lanes(const Access *a, Places places)
{
    Emitter *e = &a->f->emitter;
    unsigned operand = a->instr->destination_count + 1;
    if (!shape_is_uniform(&a->op->operands[operand].shape))
        pass_operand(e, a->op, operand);
    LaneWork work = lay_out(a, places);
    repeat_for_lanes(&work, update_lane, unroll, all_are_active(a));
    receive_results(e, a->op);
}
