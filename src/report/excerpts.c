#include "report/excerpts.h"

#include <string.h>

#include "base/bits.h"

enum { MOST_COLUMNS = 400 };

typedef struct Excerpt {
    const char *path;
    SourceLines lines;
    bool *is_wanted;
} Excerpt;

void excerpts_add(Excerpts *excerpts, const char *path, uint32_t line, uint32_t context)
{
    if (!path)
        return;
    Excerpt *excerpt = name_map_get(&excerpts->by_path, path, strlen(path));
    if (!excerpt) {
        excerpt = NEW(excerpts->arena, Excerpt);
        SourceLines lines = listing_lines(excerpts->listing, path);
        *excerpt = (Excerpt){path, lines, NEW_ARRAY(excerpts->arena, bool, lines.count)};
        name_map_put(&excerpts->by_path, excerpts->arena, path, strlen(path), excerpt);
        VEC_PUSH(excerpts->arena, excerpts->files, excerpt);
    }
    for (uint64_t i = line - MIN(line, context + 1); i < MIN((uint64_t)line + context, excerpt->lines.count);
         i++)
        excerpt->is_wanted[i] = true;
}

static json_t *pack_line(Arena *arena, const char *text)
{
    enum { TAB_COLUMNS = 4 };
    int tabs = (int)MIN(strspn(text, "\t"), MOST_COLUMNS);
    const char *indented =
        arena_format(arena, "%*s%s", tabs * TAB_COLUMNS, "", printable(arena, text + tabs));
    return json_string(clipped(arena, indented, MOST_COLUMNS));
}

json_t *pack_excerpts(const Excerpts *excerpts)
{
    json_t *files = json_array();
    VEC_FOR_EACH (each, excerpts->files) {
        const Excerpt *excerpt = *each;
        json_t *lines = json_array();
        for (uint32_t i = 0; i < excerpt->lines.count; i++)
            if (excerpt->is_wanted[i])
                lines = with_item(lines, json_pack("[Io]", (json_int_t)i + 1,
                                                   pack_line(excerpts->arena, excerpt->lines.at[i])));
        files = with_item(
            files, json_pack("{so so}", "file", pack_text(excerpts->arena, excerpt->path), "lines", lines));
    }
    return files;
}
