#include "profile/ptx_listing.h"

#include <stdlib.h>

#include "base/name_map.h"
#include "ir/edit.h"
#include "ptx/lexer.h"
#include "ptx/ptx.h"

typedef struct Lister {
    PtxListing *listing;
    const CodeMap *map;
    Arena *scratch;
    NameMap files; /* to their places in the strings */
    /* The function at hand. */
    uint32_t first_row;
    VEC(uint32_t) offsets; /* of its rows in the text, rising */
} Lister;

static void append(PtxListing *listing, Text text)
{
    for (size_t i = 0; i < text.length; i++)
        VEC_PUSH(&listing->arena, listing->strings, text.at[i]);
}

static uint32_t add_string(PtxListing *listing, Text text)
{
    uint32_t place = listing->strings.count;
    append(listing, text);
    append(listing, (Text){"", 1});
    return place;
}

/* Comments and runs of white space become one space. It leaves the lexer past the semicolon. */
static uint32_t add_statement(PtxListing *listing, Lexer *lexer, Token token)
{
    uint32_t place = listing->strings.count;
    for (const char *end = token.place; token.kind != ';' && token.kind != TOKEN_END;
         lexer_next(lexer, &token)) {
        append(listing, (Text){" ", token.place != end});
        append(listing, token.text);
        end = lexer->next;
    }
    append(listing, (Text){"", 1});
    return place;
}

static RowKind kind_of(const Instr *instr, bool is_kernel)
{
    switch (instr->op) {
    case OP_BRA:
    case OP_BRX: return ROW_BRANCH;
    case OP_BAR:
    case OP_BAR_CLUSTER: return ROW_BARRIER;
    case OP_RET: return is_kernel ? ROW_EXIT : ROW_PLAIN;
    case OP_EXIT: return ROW_EXIT;
    default: return ROW_PLAIN;
    }
}

static void add_rows(Lister *lister, const Function *written, const PtxText *unit)
{
    PtxListing *listing = lister->listing;
    Lexer lexer = lexer_start(unit->text, unit->length);
    lexer.next += written->loc.ptx_offset;
    FOR_EACH_INSTR (instr, written) {
        const char *start = unit->text + instr->loc.ptx_offset;
        if (instr->flags & FLAG_SYNTHETIC || start < lexer.next)
            continue;
        /* A product is taken to have been fused, until an instruction of the Program claims it. */
        PtxRow row = {.kind = instr->op == OP_MUL || instr->op == OP_NEG ? ROW_FUSED : ROW_PLAIN};
        Token token, before = {0};
        for (lexer_next(&lexer, &token); token.place < start && token.kind != TOKEN_END;
             before = token, lexer_next(&lexer, &token))
            if (token.kind == ':' && before.kind == TOKEN_NAME)
                row.label = add_string(listing, before.text);
        row.text = add_statement(listing, &lexer, token);
        if (!lister->offsets.count)
            row.function = add_string(listing, text_of(written->name));
        VEC_PUSH(&listing->arena, listing->rows, row);
        VEC_PUSH(lister->scratch, lister->offsets, instr->loc.ptx_offset);
    }
}

static uint32_t file_string(Lister *lister, const char *file)
{
    if (!file)
        return 0;
    uint32_t *place = name_map_get(&lister->files, file, strlen(file));
    if (!place) {
        place = NEW(lister->scratch, uint32_t);
        *place = add_string(lister->listing, text_of(file));
        name_map_put(&lister->files, lister->scratch, file, strlen(file), place);
    }
    return *place;
}

static int compare_offsets(const void *left, const void *right)
{
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

static void claim_rows(Lister *lister, const Function *function)
{
    PtxListing *listing = lister->listing;
    FOR_EACH_INSTR (instr, function) {
        const MappedInstr *mapped = &lister->map->instrs.at[listing->row_of.count];
        const uint32_t *offset = mapped->is_counted && lister->offsets.count
                                     ? bsearch(&instr->loc.ptx_offset, lister->offsets.at,
                                               lister->offsets.count, sizeof *offset, compare_offsets)
                                     : NULL;
        uint32_t place = offset                  ? lister->first_row + (uint32_t)(offset - lister->offsets.at)
                         : listing->row_of.count ? VEC_LAST(listing->row_of)
                                                 : 0;
        VEC_PUSH(&listing->arena, listing->row_of, place);
        if (!offset)
            continue;
        const MappedLine *line = &lister->map->lines.at[mapped->line];
        PtxRow *row = &listing->rows.at[place];
        row->file = file_string(lister, line->file);
        row->line = line->line;
        row->kind = kind_of(instr, function->is_kernel);
    }
}

/* A row that never runs as itself goes with the next. */
static void place_unclaimed_rows(PtxListing *listing)
{
    for (uint32_t i = listing->rows.count; i-- > 1;) {
        PtxRow *row = &listing->rows.at[i - 1];
        if (!row->line) {
            row->file = row[1].file;
            row->line = row[1].line;
        }
    }
}

static bool list_program(Lister *lister, const Module *module)
{
    PtxListing *listing = lister->listing;
    if (ARENA_EXHAUSTED(&listing->arena))
        return false;
    if (ARENA_EXHAUSTED(lister->scratch))
        return false;
    add_string(listing, text_of(""));
    VEC_FOR_EACH (routine, lister->map->program->routines) {
        const Function *written = module->functions.at[(*routine)->function.index];
        lister->first_row = listing->rows.count;
        lister->offsets.count = 0;
        add_rows(lister, written, module_unit_of(module, written));
        claim_rows(lister, &(*routine)->function);
    }
    /* So that every instruction has a row, even in a kernel with an empty body. */
    if (!listing->rows.count)
        VEC_PUSH(&listing->arena, listing->rows, (PtxRow){0});
    place_unclaimed_rows(listing);
    return true;
}

PtxListing *ptx_listing_create(const Module *module, const CodeMap *map)
{
    PtxListing *listing = calloc(1, sizeof *listing);
    Arena scratch = {0};
    bool listed = listing && list_program(&(Lister){listing, map, .scratch = &scratch}, module);
    arena_free(&scratch);
    if (listed)
        return listing;
    ptx_listing_free(listing);
    return NULL;
}

void ptx_listing_free(PtxListing *listing)
{
    if (listing)
        arena_free(&listing->arena);
    free(listing);
}
