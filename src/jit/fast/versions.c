/* A register has one shape, so one that starts as an index and later counts a divergent loop would vary from
 * the start. A write that is the only one to reach some reads gets a register of its own, for those reads. */
#include <string.h>

#include "ir/edit.h"
#include "jit/fast/flatten.h"

enum { MOST_CELLS = 1 << 22 };

/* Which write a register's value comes from. Any other number is a place in Versioner.versions. */
enum { UNREACHED, SEVERAL, FIRST_VERSION };

typedef struct Version {
    Instr *write;
    Operand own; /* OPERAND_NONE until a read needs it */
} Version;

typedef struct Versioner {
    Arena *arena;
    Function *function;
    uint32_t *columns; /* by register: its place in a block's state, plus 1; or 0 if it is left alone */
    uint32_t width;
    uint32_t *states;         /* by block: on entry */
    uint32_t *first_versions; /* by block */
    VEC(Version) versions;
} Versioner;

static uint32_t *cell_of(const Versioner *v, uint32_t *state, const Operand *operand)
{
    return operand->kind == OPERAND_REGISTER && v->columns[operand->index]
               ? &state[v->columns[operand->index] - 1]
               : NULL;
}

/* It gives the register a value that owes nothing to the one before. */
static bool starts_afresh(const Versioner *v, const Instr *instr)
{
    const Operand *reg = instr->operands;
    if (instr->destination_count != 1 || instr_is_guarded(instr) || reg->kind != OPERAND_REGISTER ||
        !v->columns[reg->index] || !(op_is(instr->op, OP_IS_PURE) || instr->op == OP_SREG))
        return false;
    return !instr_reads(instr, reg->index);
}

static void step(const Versioner *v, uint32_t *state, const Instr *instr, uint32_t *next_version)
{
    bool is_version = *next_version < v->versions.count && v->versions.at[*next_version].write == instr;
    for (const Operand *reg = instr->operands; reg != instr_sources(instr); reg++) {
        uint32_t *cell = cell_of(v, state, reg);
        if (cell)
            *cell = is_version ? (*next_version)++ : SEVERAL;
    }
}

static uint32_t *entry_state(const Versioner *v, uint32_t block)
{
    return v->states + (size_t)block * v->width;
}

static void find_reaching_writes(const Versioner *v, uint32_t *state)
{
    for (uint32_t i = 0; i < v->width; i++)
        v->states[i] = SEVERAL;
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t index = 0; index < v->function->blocks.count; index++) {
            const Block *block = &v->function->blocks.at[index];
            uint32_t next_version = v->first_versions[index];
            memcpy(state, entry_state(v, index), v->width * sizeof *state);
            VEC_FOR_EACH (instr, block->instrs)
                step(v, state, instr, &next_version);
            VEC_FOR_EACH (successor, block->successors) {
                uint32_t *later = entry_state(v, *successor);
                for (uint32_t i = 0; i < v->width; i++) {
                    uint32_t met = !state[i] || later[i] == state[i] ? later[i]
                                   : later[i]                        ? SEVERAL
                                                                     : state[i];
                    changed |= met != later[i] && *successor <= index;
                    later[i] = met;
                }
            }
        }
    }
}

static void redirect_reads(const Versioner *v, uint32_t *state)
{
    for (uint32_t index = 0; index < v->function->blocks.count; index++) {
        uint32_t next_version = v->first_versions[index];
        memcpy(state, entry_state(v, index), v->width * sizeof *state);
        VEC_FOR_EACH (instr, v->function->blocks.at[index].instrs) {
            for (Operand *source = instr_sources(instr); source != instr->operands + instr->operand_count;
                 source++) {
                const uint32_t *cell = cell_of(v, state, source);
                Version *version = cell && *cell >= FIRST_VERSION ? &v->versions.at[*cell] : NULL;
                if (version && !version->own.kind)
                    version->own = add_register(v->arena, v->function, source->type);
                if (version)
                    source->index = version->own.index;
            }
            step(v, state, instr, &next_version);
        }
    }
}

static void redirect_writes(const Versioner *v)
{
    const Version *version = v->versions.at + FIRST_VERSION, *end = v->versions.at + v->versions.count;
    VEC_FOR_EACH (block, v->function->blocks) {
        Block original = *block;
        block->instrs = (__typeof__(block->instrs)){0};
        VEC_FOR_EACH (instr, original.instrs) {
            Operand own = version != end && version->write == instr ? version++->own : (Operand){0};
            VEC_PUSH(v->arena, block->instrs, *instr);
            if (!own.kind)
                continue;
            VEC_PUSH(v->arena, block->instrs, register_move(v->arena, *instr->operands, own, instr->loc));
            instr->operands->index = own.index;
        }
    }
}

void split_versions(Function *function, Arena *arena)
{
    RegisterCounts counts = count_registers(arena, function);
    Versioner v = {arena, function, .columns = NEW_ARRAY(arena, uint32_t, function->registers.count)};
    for (uint32_t reg = 0; reg < function->registers.count; reg++) {
        Type type = function->registers.at[reg].type;
        v.columns[reg] =
            counts.writes[reg] > 1 && type_is_integer(type) && type_bits(type) >= 32 ? ++v.width : 0;
    }
    if (!v.width || (uint64_t)v.width * function->blocks.count > MOST_CELLS)
        return;
    v.states = NEW_ARRAY(arena, uint32_t, (size_t)v.width * function->blocks.count);
    v.first_versions = NEW_ARRAY(arena, uint32_t, function->blocks.count);
    while (v.versions.count < FIRST_VERSION)
        VEC_PUSH(arena, v.versions, (Version){0});
    for (uint32_t index = 0; index < function->blocks.count; index++) {
        v.first_versions[index] = v.versions.count;
        VEC_FOR_EACH (instr, function->blocks.at[index].instrs)
            if (starts_afresh(&v, instr))
                VEC_PUSH(arena, v.versions, (Version){.write = instr});
    }
    uint32_t *state = NEW_ARRAY(arena, uint32_t, v.width);
    find_reaching_writes(&v, state);
    redirect_reads(&v, state);
    redirect_writes(&v);
}
