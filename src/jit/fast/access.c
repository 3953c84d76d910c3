#include "jit/fast/access.h"

OpenWindow open_window(const Access *a)
{
    const Builder *b = a->b;
    /* All of shared memory is one window that never moves, but how many rows fit in it depends on the site.
     */
    bool is_shared = a->instr->space == SPACE_SHARED;
    Ref window = ll_field(b, a->f->state, (int64_t)window_offset(a->f->plan, a->op->site));
    return (OpenWindow){
        is_shared ? ll_i64(b, 0) : ll_load(b, b->i64, ll_field(b, window, offsetof(Window, start)), 8),
        ll_load(b, b->i64, ll_field(b, window, offsetof(Window, count)), 8),
        is_shared ? a->f->shared : ll_load(b, b->ptr, ll_field(b, window, offsetof(Window, to_host)), 8),
    };
}

Ref window_bypasses(const Access *a)
{
    size_t window = window_offset(a->f->plan, a->f->plan->bundlings[a->op->site].leader);
    return ll_is_nonzero(
        a->b, ll_load(a->b, a->b->i8,
                      ll_field(a->b, a->f->state, (int64_t)(window + offsetof(Window, bypasses))), 1));
}

/* Rotating brings any misaligned bits to the top, so that one comparison tests both. */
Ref is_inside(const Access *a, Ref offset, Ref count)
{
    Ref turn = ll_like(offset, (unsigned)__builtin_ctz(instr_access_bytes(a->instr)));
    return ll_compare(a->b, LLVMIntULT, ll_intrinsic(a->b, "llvm.fshr", offset, offset, turn), count);
}

void call_miss_handler(const Access *a)
{
    const Builder *b = a->b;
    Emitter *e = &a->f->emitter;
    unsigned address = a->instr->destination_count;
    Shape planned = shape_of_operand(a->f->plan->shapes, instr_address(a->instr));
    bool is_linear = is_linear_access(a->instr, &planned);
    for (unsigned row = 0; is_linear && row < row_count(e->rows, &a->address->shape); row++)
        store_saved_row(b, a->address, row, scratch_operand(e, address));
    for (unsigned i = address + is_linear; i < a->instr->operand_count; i++)
        pass_operand(e, a->op, i);
    ll_call_rarely(b, ll_load_fixed(b, b->ptr, a->f->state, offsetof(BlockState, miss)),
                   LL_LIST(Ref, e->warp, ll_i32(b, a->op->site), a->op->active, e->scratch));
}

void finish_with_miss(const Access *a, Detour *detour)
{
    Emitter *e = &a->f->emitter;
    detour_begin(e, detour, a->op);
    call_miss_handler(a);
    receive_results(e, a->op);
    detour_end(e, detour, a->op);
}

Ref extend_loaded(const Access *a, Ref loaded, unsigned element)
{
    return ll_resize(a->b, loaded, type_bits(a->instr->operands[element].type),
                     type_is_signed(a->instr->type));
}

Ref stored_lanes(const Access *a, unsigned element)
{
    const Value *data = &a->op->operands[a->instr->destination_count + 1 + element];
    return ll_resize(a->b, value_lanes(a->f->emitter.rows, data), a->bytes * 8, false);
}

Access access_of(FastEmitter *f, Operation *op)
{
    const Instr *instr = op->instr;
    const Operand *operand = instr_address(instr);
    return (Access){f,
                    f->b,
                    op,
                    instr,
                    &op->operands[instr->destination_count],
                    operand->kind == OPERAND_REGISTER ? operand->value : 0,
                    type_bytes(instr->type)};
}

bool emit_access(FastEmitter *f, Operation *op)
{
    const Instr *instr = op->instr;
    Access a = access_of(f, op);
    const Shape *shape = &a.address->shape;
    if (space_of_access(instr, shape) == SPACE_LOCAL) {
        if (instr->op == OP_ATOM || !shape_is_uniform(shape) || a.bytes < sizeof(uint32_t))
            return false;
        emit_local_access(&a);
    } else if (is_linear_access(instr, shape)) {
        emit_linear_access(&a);
    } else if (is_scattered_access(instr)) {
        emit_scattered_access(&a);
    } else {
        return false;
    }
    return true;
}
