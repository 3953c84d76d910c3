#include "report/explanation_text.h"

#include <stdlib.h>
#include <string.h>

#include "base/demangle.h"
#include "interp/lanes.h"
#include "report/page.h"
#include "report/text.h"

enum { COUNT_COLUMNS = 15, LEAST_SOURCE_COLUMNS = 24, WIDEST_PLACE = 28 };

static const struct {
    const char *one, *several;
    bool is_slow;
} names[TREATMENT_COUNT] = {
    [TREATED_MASKED_BRANCH] = {"masked branch", "masked branches", false},
    [TREATED_SCALAR_LOAD] = {"scalar load", "scalar loads", false},
    [TREATED_VECTOR_LOAD] = {"vector load", "vector loads", false},
    [TREATED_STRIDED_LOAD] = {"strided load", "strided loads", false},
    [TREATED_GATHER] = {"gather", "gathers", true},
    [TREATED_LANE_LOAD] = {"load in a loop for each lane", "loads in a loop for each lane", true},
    [TREATED_SCALAR_STORE] = {"scalar store", "scalar stores", false},
    [TREATED_VECTOR_STORE] = {"vector store", "vector stores", false},
    [TREATED_STRIDED_STORE] = {"strided store", "strided stores", false},
    [TREATED_SCATTER] = {"scatter", "scatters", true},
    [TREATED_ATOMIC_LOOP] = {"atomic, lane by lane", "atomics, lane by lane", true},
};

typedef struct Line {
    LineRecord place;
    uint32_t treated[TREATMENT_COUNT], calls[OPCODE_COUNT];
} Line;

typedef VEC(Line) Lines;

static int compare_places(const void *left, const void *right)
{
    const Treated *a = left, *b = right;
    int by_file = strcmp(a->file ? a->file : "", b->file ? b->file : "");
    return by_file ? by_file : (a->line > b->line) - (a->line < b->line);
}

static Lines count_by_line(Arena *arena, const Explanation *explanation)
{
    Lines lines = {0};
    qsort(explanation->instrs.at, explanation->instrs.count, sizeof(Treated), compare_places);
    VEC_FOR_EACH (instr, explanation->instrs) {
        if (!lines.count || compare_places(instr - 1, instr))
            VEC_PUSH(arena, lines, (Line){.place = {instr->file, .line = instr->line}});
        VEC_LAST(lines).treated[instr->treatment]++;
        VEC_LAST(lines).calls[instr->op] += instr->treatment == TREATED_CALL;
    }
    return lines;
}

static const char *add_note(const Page *page, const char *notes, const char *note, bool is_slow)
{
    return FORMAT(page, "%s%s%s", notes, *notes ? ", " : "",
                  inked(page, is_slow ? INK_YELLOW : INK_CYAN, note));
}

static const char *notes_of(const Page *page, const Line *line)
{
    const char *notes = "";
    for (Treatment treatment = 0; treatment < TREATMENT_COUNT; treatment++) {
        uint32_t count = line->treated[treatment];
        if (count && names[treatment].one)
            notes = add_note(
                page, notes,
                FORMAT(page, "%u %s", count, count == 1 ? names[treatment].one : names[treatment].several),
                names[treatment].is_slow);
    }
    for (unsigned op = 0; op < OPCODE_COUNT; op++)
        if (line->calls[op])
            notes = add_note(page, notes,
                             FORMAT(page, "%s for %s", counted(page->arena, line->calls[op], "call"),
                                    op_info[op].spelling),
                             true);
    return notes;
}

static const char *cell(const Page *page, uint32_t count)
{
    return count ? brief(page, count) : "-";
}

static void print_table(const Page *page, Lines lines)
{
    unsigned places = strlen("line");
    VEC_FOR_EACH (line, lines) {
        unsigned width = text_width(clipped(page->arena, place_of(page, &line->place), WIDEST_PLACE));
        places = width > places ? width : places;
    }
    unsigned indent = 2 + places + COUNT_COLUMNS + 2;
    unsigned room =
        page->style.width > indent + LEAST_SOURCE_COLUMNS ? page->style.width - indent : LEAST_SOURCE_COLUMNS;
    fprintf(page->out, "%s\n",
            inked(page, INK_FAINT, FORMAT(page, "  %-*s  scalar vector  source", (int)places, "line")));
    VEC_FOR_EACH (line, lines) {
        const char *place = clipped(page->arena, place_of(page, &line->place), WIDEST_PLACE);
        const char *notes = notes_of(page, line);
        fprintf(page->out, "  %s%*s %7s%7s  %s\n", place, (int)(places - text_width(place)), "",
                cell(page, line->treated[TREATED_SCALAR]), cell(page, line->treated[TREATED_VECTOR]),
                clipped(page->arena, listing_text(page->listing, page->arena, &line->place), room));
        if (*notes)
            fprintf(page->out, "%*s  %s\n", (int)indent, "", notes);
    }
}

static void print_heading(const Page *page, const Explanation *explanation)
{
    char *demangled = demangle(explanation->symbol);
    Dim3 block = explanation->block;
    fprintf(page->out, "\n%s\n",
            inked(page, INK_BOLD,
                  clipped(page->arena, printable(page->arena, demangled ? demangled : explanation->symbol),
                          page->style.width)));
    free(demangled);
    const char *shape = block.z > 1   ? FORMAT(page, "%ux%ux%u", block.x, block.y, block.z)
                        : block.y > 1 ? FORMAT(page, "%ux%u", block.x, block.y)
                                      : FORMAT(page, "%u", block.x);
    uint32_t width = explanation->row_width;
    fputs("  ", page->out);
    print_wrapped(
        page->out,
        width ? FORMAT(page, "In blocks of %s%s, a warp is %s of %u lanes.", shape,
                       explanation->in_strips ? ", which run side by side as strips" : "",
                       counted(page->arena, WARP_SIZE / width, "row"), width)
              : FORMAT(page,
                       "In blocks of %s, it takes the slower general form, where every value is a vector and "
                       "every access a call. That is for kernels with recursion, indirect calls, alloca, "
                       "named or cluster barriers, or a great deal of code.",
                       shape),
        2, page->style.width);
}

void print_explanations(Arena *arena, FILE *out, Style style, Explanations explanations)
{
    Page page = {arena, out, style, &(Listing){.arena = arena}};
    NameMap shown = {0};
    VEC_FOR_EACH (explanation, explanations) {
        Dim3 block = explanation->block;
        const char *key = FORMAT(&page, "%s %u %u %u %u", explanation->symbol, block.x, block.y, block.z,
                                 explanation->instrs.count);
        if (name_map_get(&shown, key, strlen(key)))
            continue;
        name_map_put(&shown, arena, key, strlen(key), explanation);
        print_heading(&page, explanation);
        if (explanation->instrs.count)
            print_table(&page, count_by_line(arena, explanation));
    }
}
