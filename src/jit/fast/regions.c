#include "jit/fast/regions.h"

#include "interp/native.h"

const char *region_name(Arena *arena, uint32_t index)
{
    return arena_format(arena, "region%u", index);
}

static void start_warp(RegionEmitter *r)
{
    const Builder *b = r->b;
    const Plan *plan = r->plan;
    BITSET_FOR_EACH (member, plan->liveness.in[0]) {
        uint32_t reg = plan->liveness.carried.at[member];
        Value zero = uniform_value(ll_const(ll_int(b, type_bits(plan->function->registers.at[reg].type)), 0));
        variables_set(r->fast.emitter.rows, register_variables(&r->fast.emitter, reg), &zero);
    }
    ll_set(b, mask_variable(r, 0), lanes_of_warp(r));
    BITSET_FOR_EACH (other, plan->flow.waiting[0])
        ll_set(b, mask_variable(r, other), ll_i32(b, 0));
    ll_jump(b, label_of(r, 0, true));
}

void begin_function(RegionEmitter *r, const char *name)
{
    Builder *b = r->b;
    FastEmitter *f = &r->fast;
    ll_begin_function(b, name, b->i64, LL_LIST(LLVMTypeRef, b->ptr, b->i64));
    emitter_begin_function(&f->emitter);
    f->cta = LLVMGetParam(b->function, 0);
    f->state = ll_field(b, f->cta, CTA_EXTRA_OFFSET);
    f->line = ll_i32(b, 0);
    f->shared = ll_load_fixed(b, b->ptr, f->cta, offsetof(Cta, shared));
    f->emitter.launch = ll_load_fixed(b, b->ptr, f->cta, offsetof(Cta, launch));
    f->params = ll_load_fixed(b, b->ptr, f->emitter.launch, offsetof(Launch, params));
    f->emitter.sites = ll_load_fixed(b, b->ptr, f->state, offsetof(BlockState, sites));
}

static void begin_warp(RegionEmitter *r, Ref index)
{
    const Builder *b = r->b;
    FastEmitter *f = &r->fast;
    f->warp_index = index;
    /* A strip's warps all use the first one's local memory, and its record too unless they stop. */
    Ref own = index, first = ll_i64(b, 0);
    if (r->plan->geometry.in_strips) {
        ll_store(b, ll_resize(b, index, 32, false), STATE_FIELD(f, strip.warp), sizeof(uint32_t));
        own = first;
    }
    f->emitter.warp = ll_offset(b, ll_load_fixed(b, b->ptr, f->cta, offsetof(Cta, warps)),
                                ll_mul(b, own, ll_i64(b, sizeof(Warp))));
    f->record = ll_offset(b, ll_field(b, f->state, (int64_t)record_offset(r->plan, 0)),
                          ll_mul(b, r->plan->takes_turns ? index : own, ll_i64(b, r->plan->record_bytes)));
    place_in_record(f);
}

void emit_warp(RegionEmitter *r, Ref index)
{
    const Builder *b = r->b;
    r->next_warp = ll_label(b, "next_warp");
    r->finished = ll_label(b, "finished");
    for (uint32_t block = 0; block < r->plan->function->blocks.count; block++)
        r->places[block] = (Place){0};
    begin_warp(r, index);
    if (r->region->resumes)
        resume_warp(r);
    else
        start_warp(r);
    for (uint32_t block; (block = bitset_next(r->unemitted, 0)) != BITSET_END;) {
        bitset_remove(r->unemitted, block);
        emit_block(r, block);
    }
}

static void emit_region(RegionEmitter *r, const char *name)
{
    const Builder *b = r->b;
    begin_function(r, name);
    Ref counter = ll_variable(b, b->i64, "warp");
    Label each_warp = ll_label(b, "each_warp"), done = ll_label(b, "done");
    ll_set(b, counter, LLVMGetParam(b->function, 1));
    ll_jump(b, each_warp);

    ll_move_to(b, each_warp);
    emit_warp(r, ll_get(b, counter));

    ll_move_to(b, r->finished);
    ll_store(b, ll_i32(b, (uint32_t)POSITION_FINISHED), position_pointer(r, r->fast.warp_index), 4);
    ll_jump(b, r->next_warp);

    ll_move_to(b, r->next_warp);
    Ref next = ll_add(b, ll_get(b, counter), ll_i64(b, 1));
    Ref here = ll_i32(b, r->region->resumes ? r->region->block : (uint32_t)POSITION_START);
    ll_set(b, counter, next);
    ll_branch(b, ll_compare(b, LLVMIntEQ, ll_load(b, b->i32, position_pointer(r, next), 4), here), each_warp,
              done);

    ll_move_to(b, r->fast.emitter.faulted);
    raise_event(r, ll_i64(b, EVENT_ABANDONED));
    ll_set(b, counter, ll_add(b, ll_get(b, counter), ll_i64(b, 1)));
    ll_jump(b, done);

    ll_move_to(b, done);
    LLVMBuildRet(b->at, ll_get(b, counter));
}

void emit_regions_with_notes(Builder *b, const Plan *plan, Notes notes, Arena *arena)
{
    uint32_t block_count = plan->function->blocks.count;
    RegionEmitter r = {
        .fast = {emitter_create(b, plan->geometry.row_width, plan->function, arena), b, plan, arena,
                 .tests = NEW_ARRAY(arena, RangeTest, plan->window_count),
                 .surveyor = surveyor_create(plan, arena),
                 .late_in_run = NEW_ARRAY(arena, uint32_t, plan->function->registers.count)},
        .b = b,
        .plan = plan,
        .places = NEW_ARRAY(arena, Place, block_count),
        .stretch_ends = find_stretches(plan, arena),
        .unemitted = bitset_new(arena, block_count),
        .occupied = bitset_new(arena, block_count),
    };
    r.fast.notes = notes;
    r.fast.emitter.called = notes.is_called;
    r.fast.emitter.shapes = plan->shapes;
    r.fast.emitter.liveness = &plan->liveness;
    r.fast.emitter.specialise = specialise;
    if (plan->unison.holds) {
        (plan->geometry.in_strips ? emit_strip : emit_block_in_unison)(&r);
        return;
    }
    for (uint32_t i = 0; i < plan->regions.count; i++) {
        r.region = &plan->regions.at[i];
        emit_region(&r, region_name(arena, i));
    }
}

void emit_regions(Builder *b, const void *context, Arena *arena)
{
    emit_regions_with_notes(b, context, (Notes){0}, arena);
}
