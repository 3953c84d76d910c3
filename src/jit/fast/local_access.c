/* Local memory is interleaved, so one address in every lane is a vector for each word. */
#include "jit/fast/access.h"

static Ref word_pointer(const Access *a, Ref words, unsigned word)
{
    return ll_field(a->b, words, (int64_t)(word * sizeof(uint32_t[WARP_SIZE])));
}

static Ref load_word(const Access *a, Ref words, unsigned word)
{
    return ll_load(a->b, stored_type(a->f->emitter.rows, TYPE_B32), word_pointer(a, words, word),
                   _Alignof(Lanes));
}

static void transfer_local(const Access *a, Ref words, unsigned element)
{
    const Builder *b = a->b;
    unsigned count = a->bytes / 4;
    Ref whole = a->instr->op == OP_ST ? stored_lanes(a, element) : ll_ramp(element_type(a), WARP_SIZE, 0, 0);
    for (unsigned i = 0; i < count; i++) {
        unsigned word = element * count + i;
        Ref old = load_word(a, words, word), shift = ll_like(whole, (uint64_t)i * 32);
        if (a->instr->op == OP_ST)
            ll_store(b,
                     blend_stored(a->f->emitter.rows, a->op->active,
                                  ll_resize(b, ll_lshr(b, whole, shift), 32, false), old),
                     word_pointer(a, words, word), _Alignof(Lanes));
        else
            whole = ll_or(b, whole, ll_shl(b, ll_resize(b, old, a->bytes * 8, false), shift));
    }
    if (a->instr->op == OP_LD && a->instr->operands[element].kind == OPERAND_REGISTER)
        a->op->operands[element].lanes = extend_loaded(a, whole, element);
}

void emit_local_access(const Access *a)
{
    const Builder *b = a->b;
    Emitter *e = &a->f->emitter;
    uint32_t count = program_kernel(a->f->plan->program)->frame_bytes / instr_access_bytes(a->instr);
    Ref address = ll_add(b, ll_resize(b, a->address->base[0], 32, false), ll_i32(b, (uint64_t)a->offset));
    Detour detour = detour_create(e);
    ll_expect(b, is_inside(a, address, ll_i32(b, count)), detour.start);
    Ref words = ll_offset(b, ll_load_fixed(b, b->ptr, e->warp, offsetof(Warp, local)),
                          ll_mul(b, ll_resize(b, address, 64, false), ll_i64(b, WARP_SIZE)));
    for (unsigned i = 0; i < a->instr->vector; i++)
        transfer_local(a, words, i);
    detour_begin(e, &detour, a->op);
    emit_call(e, a->op);
    detour_end(e, &detour, a->op);
}
