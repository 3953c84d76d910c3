#include "jit/fast/parts.h"

static Rows rows_of_part(const Parts *parts, unsigned part)
{
    Rows rows = parts->f->emitter.rows;
    rows.first = part * parts->lanes;
    rows.lanes = parts->lanes;
    return rows;
}

static bool varies(const Parts *parts, uint32_t used)
{
    return parts->whole[used].shape.kind == SHAPE_VARYING;
}

static bool is_in_memory(const Parts *parts, uint32_t used)
{
    return !LLVMIsAAllocaInst(parts->whole[used].lanes);
}

Parts split_warp(FastEmitter *f, const Usage *usage, unsigned lanes)
{
    Emitter *e = &f->emitter;
    uint32_t count = usage->registers.count;
    Parts parts = {f,
                   usage,
                   lanes,
                   WARP_SIZE / lanes,
                   e->active,
                   NEW_ARRAY(f->arena, Value, count),
                   NEW_ARRAY(f->arena, Value, count),
                   NEW_ARRAY(f->arena, Value, (size_t)count * (WARP_SIZE / lanes))};
    for (uint32_t i = 0; i < count; i++) {
        const Used *used = &usage->registers.at[i];
        parts.whole[i] = *register_variables(e, used->reg.index);
        if (used->comes_in)
            parts.before[i] = variables_get(e->rows, &parts.whole[i], used->reg.type);
        for (unsigned part = 0; varies(&parts, i) && part < parts.count; part++) {
            Rows rows = rows_of_part(&parts, part);
            Value *own = &parts.own[i * parts.count + part], value = parts.before[i];
            if (is_in_memory(&parts, i)) {
                *own = parts.whole[i];
                own->lanes =
                    ll_field(f->b, own->lanes, rows.first * varying_bytes(used->reg.type) / WARP_SIZE);
                continue;
            }
            *own = variables_for(rows, &parts.whole[i].shape, used->reg.type, "part");
            if (used->comes_in) {
                value.lanes = narrow_lanes(rows, value.lanes);
                variables_set(rows, own, &value);
            }
        }
    }
    return parts;
}

Ref lanes_of_part(const Parts *parts, unsigned part)
{
    return ll_and(parts->f->b, parts->active, part_mask(rows_of_part(parts, part)));
}

void begin_part(const Parts *parts, unsigned part)
{
    Emitter *e = &parts->f->emitter;
    e->rows = rows_of_part(parts, part);
    e->active = lanes_of_part(parts, part);
    for (uint32_t i = 0; i < parts->usage->registers.count; i++) {
        const Used *used = &parts->usage->registers.at[i];
        if (varies(parts, i))
            e->variables[used->reg.index] = parts->own[i * parts->count + part];
        else if (used->comes_in && used->is_written)
            variables_set(e->rows, &parts->whole[i], &parts->before[i]);
    }
}

static Value joined_value(const Parts *parts, uint32_t used)
{
    const Builder *b = parts->f->b;
    Type type = parts->usage->registers.at[used].reg.type;
    Ref pieces[WARP_SIZE] = {0}, mask = ll_i32(b, 0);
    for (unsigned part = 0; part < parts->count; part++) {
        Rows rows = rows_of_part(parts, part);
        pieces[part] = variables_get(rows, &parts->own[used * parts->count + part], type).lanes;
        if (type == TYPE_PRED)
            mask = ll_or(b, mask, mask_of_lanes(rows, pieces[part]));
    }
    return (Value){parts->whole[used].shape, .lanes = type == TYPE_PRED
                                                          ? ll_from_mask(b, mask)
                                                          : ll_concatenate(b, pieces, parts->count)};
}

void join_parts(const Parts *parts)
{
    Emitter *e = &parts->f->emitter;
    e->rows = whole_warp(e->rows);
    e->active = parts->active;
    for (uint32_t i = 0; i < parts->usage->registers.count; i++) {
        const Used *used = &parts->usage->registers.at[i];
        e->variables[used->reg.index] = parts->whole[i];
        if (used->goes_out && varies(parts, i) && !is_in_memory(parts, i)) {
            Value value = joined_value(parts, i);
            variables_set(e->rows, &parts->whole[i], &value);
        }
    }
}
