#include "jit/fast/indices.h"

/* How many instructions to look back over. */
enum { FARTHEST = 200 };

typedef struct Search {
    FastEmitter *f;
    const Instr *first, *access;
    Indexed *indexed;
    unsigned steps_left;
} Search;

static const Instr *writer_before(const Search *s, const Operand *reg, const Instr *reader)
{
    while (reader-- != s->first)
        if (instr_writes(reader, reg->index))
            return reader;
    return NULL;
}

/* Whether an operand of `reader` has the same value at the access. */
static bool lasts(const Search *s, const Operand *operand, const Instr *reader)
{
    const Instr *writer = operand->kind == OPERAND_REGISTER ? writer_before(s, operand, s->access) : NULL;
    return !writer || writer < reader;
}

static bool add_index(const Search *s, const Operand *index, const Instr *reader, uint64_t scale, Type type)
{
    Emitter *e = &s->f->emitter;
    if (s->indexed->indices || type_bits(type) != 32 || type_bits(index->type) != 32 ||
        !lasts(s, index, reader))
        return false;
    Value value = read_operand(e, index);
    *s->indexed = (Indexed){s->indexed->start, value_lanes(e->rows, &value), scale, type_is_signed(type)};
    return true;
}

/* Adds `scale` times a 64-bit operand of `reader` to the sum. */
static bool add_term(Search *s, const Operand *term, const Instr *reader, uint64_t scale)
{
    const Builder *b = s->f->b;
    Shape shape = shape_of_operand(s->f->plan->shapes, term);
    if (type_bits(term->type) != 64 || !s->steps_left--)
        return false;
    if (shape_is_uniform(&shape)) {
        Ref value = read_operand(&s->f->emitter, term).base[0];
        s->indexed->start = ll_add(b, s->indexed->start, ll_mul(b, value, ll_i64(b, scale)));
        return lasts(s, term, reader);
    }
    const Instr *writer = writer_before(s, term, reader);
    if (!writer || instr_is_guarded(writer) || writer->destination_count != 1 ||
        writer->flags & ~(Flags)FLAG_SYNTHETIC || !type_is_integer(writer->type))
        return false;
    const Operand *sources = instr_sources(writer);
    bool has_factor = instr_source_count(writer) > 1 && sources[1].kind == OPERAND_IMMEDIATE;
    uint64_t factor = has_factor ? (uint32_t)sources[1].value : 0;
    switch (writer->op) {
    case OP_ADD: return add_term(s, &sources[0], writer, scale) && add_term(s, &sources[1], writer, scale);
    case OP_SHL: return has_factor && factor < 32 && add_term(s, sources, writer, scale << factor);
    case OP_CVT:
        return type_bits(writer->type) == 64 && type_is_integer(writer->source_type) &&
               add_index(s, sources, writer, scale, writer->source_type);
    case OP_MUL:
    case OP_MAD:
        return writer->mode == MODE_WIDE && has_factor && factor <= INT32_MAX &&
               add_index(s, sources, writer, scale * factor, writer->type) &&
               (writer->op == OP_MUL || add_term(s, &sources[2], writer, scale));
    default: return false;
    }
}

bool find_indices(FastEmitter *f, const Operation *access, Indexed *indexed)
{
    const Instr *instr = access->instr;
    const Operand *address = instr_address(instr);
    *indexed = (Indexed){.start = ll_i64(f->b, 0)};
    Search s = {f, instr - MIN(instr - f->block->instrs.at, (ptrdiff_t)FARTHEST), instr, indexed, 16};
    return address->kind == OPERAND_REGISTER && add_term(&s, address, instr, 1) && indexed->indices;
}
