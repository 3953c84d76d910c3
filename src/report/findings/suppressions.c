#include "report/findings/suppressions.h"

#include <errno.h>
#include <fnmatch.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "report/text.h"

enum { MOST_BYTES = 1 << 20 };

#define BLANKS " \t"

static char *trimmed(char *text)
{
    text += strspn(text, BLANKS);
    for (char *end = text + strlen(text); end > text && strchr(BLANKS, end[-1]);)
        *--end = '\0';
    return text;
}

/* line = (kind | "*") ":" pattern */
static bool parse_line(Arena *arena, char *line, Suppression *suppression, const char *place, Error *error)
{
    const char *kind = trimmed(strsep(&line, ":")), *names = "";
    if (!line || !*(suppression->pattern = trimmed(line)))
        return fail_with(error, ERROR_BAD_CONFIG,
                         "%s: write KIND:PATTERN, as in race:my_kernel or *:old.cu:12", place);
    for (suppression->kind = 0; suppression->kind < FINDING_KIND_COUNT; suppression->kind++) {
        if (strcasecmp(kind, kind_info[suppression->kind].name) == 0)
            return true;
        names = arena_format(arena, "%s%s, ", names, kind_info[suppression->kind].name);
    }
    return strcmp(kind, "*") == 0 ||
           fail_with(error, ERROR_BAD_CONFIG, "%s: '%.60s' is no kind of finding; use %sor *", place,
                     printable(arena, kind), names);
}

static bool read_text(Arena *arena, const char *path, char **text, Error *error)
{
    *text = NEW_ARRAY(arena, char, MOST_BYTES + 2);
    FILE *file = fopen(path, "re");
    size_t size = file ? fread(*text, 1, MOST_BYTES + 1, file) : 0;
    int failure = !file || ferror(file) ? errno : 0;
    if (file)
        fclose(file);
    if (failure)
        return fail_with(error, ERROR_BAD_CONFIG, "cannot read %s: %s", path, strerror(failure));
    if (size > MOST_BYTES)
        return fail_with(error, ERROR_BAD_CONFIG,
                         "%s has more than 1 MiB, which is too much for suppressions", path);
    return strlen(*text) == size ||
           fail_with(error, ERROR_BAD_CONFIG, "%s is not UTF-8 text; save it as that", path);
}

bool suppressions_add_file(Arena *arena, Suppressions *suppressions, const char *path, Error *error)
{
    char *text;
    if (!read_text(arena, path, &text, error))
        return false;
    text = past_byte_order_mark(text);
    char *line;
    for (unsigned number = 1; (line = cut_line(&text)); number++) {
        line[strcspn(line, "#")] = '\0';
        Suppression suppression = {0};
        if (!*trimmed(line))
            continue;
        if (!parse_line(arena, line, &suppression, arena_format(arena, "%s:%u", path, number), error))
            return false;
        VEC_PUSH(arena, *suppressions, suppression);
    }
    return true;
}

static bool matches(const char *pattern, const char *text)
{
    return fnmatch(pattern, text, FNM_CASEFOLD) == 0;
}

/* With its parameters, or without them and the arguments and the result of a template. */
static bool matches_kernel(Arena *arena, const char *pattern, const char *kernel)
{
    if (!kernel)
        return false;
    const char *name = kernel_stem(kernel);
    return matches(pattern, kernel) || matches(pattern, arena_string(arena, name, strcspn(name, "(<"))) ||
           matches(pattern, arena_string(arena, name, strcspn(name, "(")));
}

/* Any number of leading folders may be left out. */
static bool matches_place(Arena *arena, const char *pattern, const Place *place)
{
    for (const char *file = place->file; file; file = strchr(file, '/') ? strchr(file, '/') + 1 : NULL)
        if (matches(pattern, file) || matches(pattern, arena_format(arena, "%s:%u", file, place->line)))
            return true;
    return false;
}

/* Only a race has two parties that are to blame. */
static bool applies(Arena *arena, const char *pattern, const Finding *finding)
{
    const Place *own = finding_place(finding);
    if (strcmp(pattern, "*") == 0 || matches_kernel(arena, pattern, finding->kernel) ||
        (own && matches_place(arena, pattern, own)))
        return true;
    for (uint32_t i = 0; i < finding->witnesses.count && (!i || finding->kind == FINDING_RACE); i++) {
        const Witness *witness = &finding->witnesses.at[i];
        if (matches_kernel(arena, pattern, witness->kernel))
            return true;
        VEC_FOR_EACH (place, witness->stack)
            if (matches_place(arena, pattern, place))
                return true;
    }
    return false;
}

bool is_suppressed(Arena *arena, Suppressions suppressions, const Finding *finding)
{
    VEC_FOR_EACH (suppression, suppressions)
        if ((suppression->kind == FINDING_KIND_COUNT || suppression->kind == finding->kind) &&
            applies(arena, suppression->pattern, finding))
            return true;
    return false;
}
