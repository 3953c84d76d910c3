#include "jit/general/runs.h"

#include "ir/edit.h"
#include "jit/emit/emitter.h"

/* One instruction gains nothing from being compiled, and LLVM's time grows faster than a function does. */
enum { MIN_RUN = 2, MAX_RUN = 400 };

const char *run_name(Arena *arena, uint32_t index)
{
    return arena_format(arena, "run%u", index);
}

static void find_block_runs(Runs *runs, Arena *arena, Run run, const Block *block)
{
    unsigned pure = 0;
    for (uint32_t i = 0; i < block->instrs.count; i++) {
        Opcode op = block->instrs.at[i].op;
        bool belongs = !op_is(op, OP_IS_SCHEDULES | OP_IS_WARP_SYNC);
        run.count += belongs;
        pure += op_is(op, OP_IS_PURE);
        if (belongs && run.count < MAX_RUN)
            continue;
        if (pure >= MIN_RUN)
            VEC_PUSH(arena, runs->all, run);
        run.first = i + 1;
        run.count = pure = 0;
    }
}

void find_runs(Runs *runs, Arena *arena)
{
    VEC_FOR_EACH (routine, runs->program->routines)
        for (uint32_t block = 0; block < (*routine)->function.blocks.count; block++)
            find_block_runs(runs, arena, (Run){(*routine)->index, .block = block},
                            &(*routine)->function.blocks.at[block]);
}

/* What is needed to emit the runs of one routine. */
typedef struct RunEmitter {
    Emitter emitter;
    Builder *b;
    const Engine *interpreter;
    Liveness liveness;
    Run run;
    Ref registers;
    /* By register, each holding a stamp when it is so for the run being emitted: */
    uint32_t *held;   /* its variable has its value */
    uint32_t *needed; /* a later instruction of the block reads it */
    uint32_t stamp;
} RunEmitter;

static Ref register_address(const RunEmitter *r, const Operand *reg)
{
    return ll_field(r->b, r->registers,
                    interpreter_register_offset(r->interpreter, r->run.routine, reg->index));
}

static Ref load_register(const RunEmitter *r, const Operand *reg)
{
    return ll_load(r->b, stored_type(r->emitter.rows, reg->type), register_address(r, reg), _Alignof(Lanes));
}

/* The frame does not change until the run ends, so a register can be fetched just before its first use. */
static void fetch(RunEmitter *r, const Operand *operand)
{
    if (operand->kind == OPERAND_REGISTER && r->held[operand->index] != r->stamp)
        ll_set(r->b, register_variables(&r->emitter, operand->index)->lanes, load_register(r, operand));
}

static void emit_step(RunEmitter *r, const Instr *instr, uint32_t site)
{
    fetch(r, &instr->guard);
    for (unsigned i = instr_is_guarded(instr) ? 0 : instr->destination_count; i < instr->operand_count; i++)
        fetch(r, &instr->operands[i]);
    emit_instruction(&r->emitter, instr, site);
    FOR_EACH_OPERAND (operand, instr)
        if (operand->kind == OPERAND_REGISTER)
            r->held[operand->index] = r->stamp;
}

/* Finds what is live after the run, by walking back from the end of its block. */
static void find_needed(RunEmitter *r, const Block *block)
{
    BITSET_FOR_EACH (member, r->liveness.out[r->run.block])
        r->needed[r->liveness.carried.at[member]] = r->stamp;
    for (uint32_t i = block->instrs.count; i-- > r->run.first + r->run.count;) {
        const Instr *instr = &block->instrs.at[i];
        FOR_EACH_OPERAND (operand, instr) {
            bool is_read = operand >= instr_sources(instr);
            if (operand->kind == OPERAND_REGISTER && (is_read || !instr_is_guarded(instr)))
                r->needed[operand->index] = is_read ? r->stamp : 0;
        }
        if (instr_is_guarded(instr))
            r->needed[instr->guard.index] = r->stamp;
    }
}

static void write_back(RunEmitter *r, const Instr *instr)
{
    const Builder *b = r->b;
    for (const Operand *reg = instr->operands; reg != instr_sources(instr); reg++) {
        if (reg->kind != OPERAND_REGISTER || r->needed[reg->index] != r->stamp)
            continue;
        r->needed[reg->index] = 0;
        Ref fresh = to_stored(r->emitter.rows, read_operand(&r->emitter, reg).lanes);
        ll_store(b, blend_stored(r->emitter.rows, r->emitter.active, fresh, load_register(r, reg)),
                 register_address(r, reg), _Alignof(Lanes));
    }
}

static void emit_run(RunEmitter *r, const char *name)
{
    Builder *b = r->b;
    Emitter *e = &r->emitter;
    const Block *block = &e->function->blocks.at[r->run.block];
    ll_begin_function(b, name, b->i8, LL_LIST(LLVMTypeRef, b->ptr, b->i32, b->ptr, b->i32, b->ptr));
    emitter_begin_function(e);
    r->stamp++;
    r->registers = LLVMGetParam(b->function, 0);
    e->active = LLVMGetParam(b->function, 1);
    e->warp = LLVMGetParam(b->function, 2);
    e->launch = ll_load_fixed(b, b->ptr, ll_load_fixed(b, b->ptr, e->warp, offsetof(Warp, cta)),
                              offsetof(Cta, launch));
    e->frame_base = LLVMGetParam(b->function, 3);
    e->sites = LLVMGetParam(b->function, 4);

    for (uint32_t i = 0; i < r->run.count; i++)
        emit_step(r, &block->instrs.at[r->run.first + i], i);
    find_needed(r, block);
    for (uint32_t i = 0; i < r->run.count; i++)
        write_back(r, &block->instrs.at[r->run.first + i]);
    LLVMBuildRet(b->at, ll_const(b->i8, true));

    ll_move_to(b, e->faulted);
    LLVMBuildRet(b->at, ll_const(b->i8, false));
}

void emit_runs(Builder *b, const void *context, Arena *arena)
{
    const Runs *runs = context;
    RunEmitter r = {0};
    for (uint32_t i = 0; i < runs->all.count; i++) {
        const Function *function = &runs->program->routines.at[runs->all.at[i].routine]->function;
        if (i == 0 || r.emitter.function != function)
            r = (RunEmitter){
                .emitter = emitter_create(b, WARP_SIZE, function, arena),
                .b = b,
                .interpreter = runs->interpreter,
                .liveness = liveness_of(function, arena),
                .held = NEW_ARRAY(arena, uint32_t, function->registers.count),
                .needed = NEW_ARRAY(arena, uint32_t, function->registers.count),
            };
        r.run = runs->all.at[i];
        emit_run(&r, run_name(arena, i));
    }
}
