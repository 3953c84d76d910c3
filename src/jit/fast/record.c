/* The code that keeps a stopped warp's registers. */
#include "jit/fast/codegen.h"

/* How many times over the saved vectors fill the host's registers, where they stay in the record. */
enum { CROWDED = 2 };

static Ref row_field(const Builder *b, Ref rows, unsigned row, size_t field)
{
    return ll_field(b, rows, (int64_t)(row * sizeof(SavedRow) + field));
}

void store_saved_row(const Builder *b, const Value *value, unsigned row, Ref rows)
{
    ll_store(b, ll_resize(b, value->base[row], 64, false), row_field(b, rows, row, offsetof(SavedRow, base)),
             8);
    if (value->shape.step)
        ll_store(b, value->origin[row], row_field(b, rows, row, offsetof(SavedRow, origin)), 8);
}

static unsigned slot_alignment(Type type)
{
    return type == TYPE_PRED ? _Alignof(SavedRow) : _Alignof(Lanes);
}

/* With more than fits in the host's registers, loading it all at the start would only copy it to the stack.
 */
static bool stays_in_record(const FastEmitter *f, uint32_t reg)
{
    const Plan *plan = f->plan;
    return plan->slots[reg] && plan->shapes[reg].kind == SHAPE_VARYING &&
           plan->function->registers.at[reg].type != TYPE_PRED && !plan->geometry.in_strips &&
           plan->varying_bytes > f->b->vector_count * f->b->vector_bits / 8 * CROWDED;
}

void place_in_record(FastEmitter *f)
{
    VEC_FOR_EACH (reg, f->plan->liveness.carried)
        if (stays_in_record(f, *reg))
            place_register(&f->emitter, *reg, ll_field(f->b, f->record, f->plan->slots[*reg]));
}

void save_register(FastEmitter *f, uint32_t reg)
{
    if (stays_in_record(f, reg))
        return;
    const Builder *b = f->b;
    Type type = f->plan->function->registers.at[reg].type;
    Value value = variables_get(f->emitter.rows, register_variables(&f->emitter, reg), type);
    Ref slot = ll_field(b, f->record, f->plan->slots[reg]);
    if (value.shape.kind == SHAPE_VARYING)
        ll_store(b, to_stored(f->emitter.rows, value.lanes), slot, slot_alignment(type));
    else if (!shape_is_constant(&value.shape))
        for (unsigned row = 0; row < row_count(f->emitter.rows, &value.shape); row++)
            store_saved_row(b, &value, row, slot);
}

void restore_register(FastEmitter *f, uint32_t reg)
{
    if (stays_in_record(f, reg))
        return;
    const Builder *b = f->b;
    Type type = f->plan->function->registers.at[reg].type;
    const Value *variables = register_variables(&f->emitter, reg);
    Ref slot = ll_field(b, f->record, f->plan->slots[reg]);
    if (variables->lanes)
        ll_set(b, variables->lanes,
               ll_load(b, stored_type(f->emitter.rows, type), slot, slot_alignment(type)));
    for (unsigned row = 0; row < MAX_ROWS && variables->base[row]; row++) {
        Ref base = ll_load(b, b->i64, row_field(b, slot, row, offsetof(SavedRow, base)), 8);
        ll_set(b, variables->base[row], ll_resize(b, base, type_bits(type), false));
        if (variables->origin[row])
            ll_set(b, variables->origin[row],
                   ll_load(b, b->i32, row_field(b, slot, row, offsetof(SavedRow, origin)), 8));
    }
}
