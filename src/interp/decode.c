#include "base/name_map.h"
#include "interp/code.h"
#include "interp/slots.h"

/* For a frame's registers and for the constants: a Place must reach them. */
#define MAX_PLACE_BYTES (UINT64_C(1) << 30)

typedef struct Constant {
    struct {
        uint64_t bits, bytes;
    } key;
    Type type;
    Place place;
} Constant;

typedef struct Decoder {
    Code *code;
    Arena *arena;
    Arena *scratch; /* for what the engine does not keep */
    Error *error;
    NameMap constant_by_key;
    VEC(Constant *) constants;
    uint64_t constant_bytes;
    Slots slots; /* of the routine at hand */
} Decoder;

static Place constant_place(Decoder *decoder, const Operand *immediate)
{
    Constant wanted = {.key = {(uint64_t)immediate->value, lanes_bytes(immediate->type)},
                       .type = immediate->type};
    Constant *constant =
        name_map_get(&decoder->constant_by_key, (const char *)&wanted.key, sizeof wanted.key);
    if (!constant) {
        decoder->constant_bytes += wanted.key.bytes;
        wanted.place = (Place)-decoder->constant_bytes;
        constant = arena_copy(decoder->scratch, &wanted, 1, sizeof wanted);
        name_map_put(&decoder->constant_by_key, decoder->scratch, (const char *)&constant->key,
                     sizeof constant->key, constant);
        VEC_PUSH(decoder->scratch, decoder->constants, constant);
    }
    return constant->place;
}

static void fill_constant_pool(Decoder *decoder)
{
    const uint8_t *pool = arena_alloc(decoder->arena, decoder->constant_bytes + _Alignof(Lanes), 1);
    Code *code = decoder->code;
    code->constants = (const uint8_t *)align_up((uintptr_t)pool, _Alignof(Lanes)) + decoder->constant_bytes;
    VEC_FOR_EACH (constant, decoder->constants)
        lanes_fill(lanes_at(code->constants, NULL, (*constant)->place), (*constant)->type,
                   (*constant)->key.bits);
}

static Place place_of(Decoder *decoder, const Operand *operand)
{
    switch (operand->kind) {
    case OPERAND_REGISTER: return decoder->slots.places[operand->index];
    case OPERAND_IMMEDIATE: return constant_place(decoder, operand);
    default: return SINK_PLACE;
    }
}

static bool reads_register(const Instr *instr, uint32_t reg)
{
    for (unsigned i = instr->destination_count; i < instr->operand_count; i++)
        if (instr->operands[i].kind == OPERAND_REGISTER && instr->operands[i].index == reg)
            return true;
    return false;
}

static void choose_staging(const Decoder *decoder, Step *step)
{
    const Instr *instr = step->instr;
    if (instr->destination_count)
        step->width = width_of(instr->operands[0].type);
    for (unsigned i = 0; i < instr->destination_count; i++) {
        const Operand *destination = &instr->operands[i];
        if (destination->kind != OPERAND_REGISTER)
            continue;
        bool always = instr_is_guarded(instr) || reads_register(instr, destination->index);
        step->staged[0] |= (uint32_t)always << i;
        step->staged[1] |= (uint32_t)(always || decoder->slots.lasting[destination->index]) << i;
    }
}

static bool has_quick_operands(const Instr *instr)
{
    for (unsigned i = 0; i < instr->operand_count; i++)
        if (instr->operands[i].kind == OPERAND_VARIABLE || instr->operands[i].kind == OPERAND_FRAME)
            return false;
    return instr->operand_count <= QUICK_OPERANDS;
}

static StepKind kind_of(const Block *block, const Instr *instr)
{
    bool guarded = instr_is_guarded(instr);
    if (instr->op == OP_BRA && block->is_latch)
        return block->polls ? STEP_GENERAL : STEP_LATCH;
    if (instr->op == OP_BRA)
        return guarded ? STEP_BRANCH : STEP_JUMP;
    if (op_is(instr->op, OP_IS_SCHEDULES) || !has_quick_operands(instr))
        return STEP_GENERAL;
    if (op_is(instr->op, OP_IS_WARP_SYNC))
        return guarded ? STEP_GENERAL : STEP_WARP_SYNC;
    return guarded ? STEP_GUARDED : STEP_OP;
}

static bool may_show(const Instr *instr)
{
    bool is_own = (instr->op == OP_ST || instr->op == OP_ATOM) &&
                  (instr->space == SPACE_SHARED || instr->space == SPACE_LOCAL);
    return op_is(instr->op, OP_IS_WRITES) && instr->op != OP_CALL && !is_own;
}

static bool decode_instr(Decoder *decoder, const RoutineCode *code, Step *step)
{
    const Instr *instr = step->instr;
    const Block *block = &code->routine->function.blocks.at[step->block];
    step->kind = kind_of(block, instr);
    step->counted = !(instr->flags & FLAG_SYNTHETIC);
    step->shows = may_show(instr);
    step->guard = place_of(decoder, &instr->guard);
    step->guard_negated = instr->guard.negated;

    Place *places = instr->operand_count <= QUICK_OPERANDS
                        ? step->quick
                        : NEW_ARRAY(decoder->arena, Place, instr->operand_count);
    for (unsigned i = 0; i < instr->operand_count; i++)
        places[i] = place_of(decoder, &instr->operands[i]);
    step->places = places;
    step->operand_count = (uint8_t)instr->operand_count;

    if (instr->op == OP_BRA) {
        step->targets[0] = code->blocks[block->successors.at[0]];
        step->targets[1] = code->blocks[VEC_LAST(block->successors)];
    }
    if (op_is(instr->op, OP_IS_SCHEDULES))
        return true;
    choose_staging(decoder, step);
    step->op = warp_op_for(instr);
    return step->op ||
           fail_with(decoder->error, ERROR_UNSUPPORTED,
                     "%s uses a form of '%s' that is not supported (PTX line %u)",
                     code->routine->function.name, op_info[instr->op].spelling, instr->loc.ptx_line);
}

static bool check_size(const Decoder *decoder, uint64_t bytes, const Function *function)
{
    return bytes <= MAX_PLACE_BYTES ||
           fail_with(decoder->error, ERROR_UNSUPPORTED,
                     "%s has millions of live registers or constants; split it", function->name);
}

static bool decode_routine(Decoder *decoder, RoutineCode *code)
{
    const Function *function = &code->routine->function;
    Liveness liveness = liveness_of(function, decoder->scratch);
    decoder->slots = assign_slots(function, &liveness, decoder->scratch);
    code->registers =
        arena_copy(decoder->arena, decoder->slots.places, function->registers.count, sizeof(Place));
    code->register_bytes = (uint32_t)decoder->slots.bytes;
    BITSET_FOR_EACH (member, liveness.in[0])
        VEC_PUSH(decoder->arena, code->unset, liveness.carried.at[member]);

    for (uint32_t block = 0; block < function->blocks.count; block++) {
        Step *step = code->blocks[block];
        VEC_FOR_EACH (instr, function->blocks.at[block].instrs) {
            *step = (Step){.instr = instr, .block = block};
            if (!decode_instr(decoder, code, step++))
                return false;
        }
    }
    return check_size(decoder, MAX(decoder->slots.bytes, decoder->constant_bytes), function);
}

static void allocate_steps(Code *code, Arena *arena)
{
    const Program *program = code->program;
    size_t count = 0;
    VEC_FOR_EACH (routine, program->routines)
        VEC_FOR_EACH (block, (*routine)->function.blocks)
            count += block->instrs.count;
    Step *step = code->steps = NEW_ARRAY(arena, Step, count);

    code->routines = NEW_ARRAY(arena, RoutineCode, program->routines.count);
    VEC_FOR_EACH (routine, program->routines) {
        const Function *function = &(*routine)->function;
        Step **blocks = NEW_ARRAY(arena, Step *, function->blocks.count);
        code->routines[(*routine)->index] = (RoutineCode){.routine = *routine, .blocks = blocks};
        VEC_FOR_EACH (block, function->blocks) {
            *blocks++ = step;
            step += block->instrs.count;
        }
    }
}

static bool decode_routines(Decoder *decoder)
{
    if (ARENA_EXHAUSTED(decoder->arena))
        return fail_out_of_memory(decoder->error);
    if (ARENA_EXHAUSTED(decoder->scratch))
        return fail_out_of_memory(decoder->error);
    Code *code = decoder->code;
    allocate_steps(code, decoder->arena);
    for (uint32_t i = 0; i < code->program->routines.count; i++)
        if (!decode_routine(decoder, &code->routines[i]))
            return false;
    fill_constant_pool(decoder);
    return true;
}

bool decode_program(Code *code, const Program *program, Arena *arena, Error *error)
{
    Arena scratch = {0};
    *code = (Code){.program = program};
    bool decoded =
        decode_routines(&(Decoder){.code = code, .arena = arena, .scratch = &scratch, .error = error});
    arena_free(&scratch);
    return decoded;
}
