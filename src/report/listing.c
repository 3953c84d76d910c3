#include "report/listing.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/file.h"
#include "report/text.h"

static void split_lines(Arena *arena, char *text, SourceLines *lines)
{
    text = past_byte_order_mark(text);
    for (char *line; (line = cut_line(&text));)
        VEC_PUSH(arena, *lines, line);
}

static SourceLines *read_lines(Arena *arena, const char *path)
{
    SourceLines *lines = NEW(arena, SourceLines);
    struct stat file;
    size_t size;
    /* A program may have been compiled from a pipe, which we must not wait on. */
    char *bytes = stat(path, &file) == 0 && S_ISREG(file.st_mode) ? read_whole_file(path, &size) : NULL;
    if (bytes)
        split_lines(arena, arena_string(arena, bytes, size), lines);
    free(bytes);
    return lines;
}

SourceLines listing_lines(Listing *listing, const char *path)
{
    size_t length = strlen(path);
    SourceLines *lines = name_map_get(&listing->files, path, length);
    if (!lines) {
        lines = read_lines(listing->arena, path);
        name_map_put(&listing->files, listing->arena, arena_string(listing->arena, path, length), length,
                     lines);
    }
    return *lines;
}

static const char *source_line(Listing *listing, const char *path, uint32_t number)
{
    SourceLines lines = listing_lines(listing, path);
    return number >= 1 && number <= lines.count ? lines.at[number - 1] : NULL;
}

const char *listing_text(Listing *listing, Arena *arena, const LineRecord *line)
{
    const char *text = line->file ? source_line(listing, line->file, line->line) : line->text;
    return text ? printable(arena, text + strspn(text, " \t")) : "";
}
