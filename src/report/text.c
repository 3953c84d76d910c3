#include "report/text.h"

#include <stdbool.h>
#include <string.h>

static bool is_continuation(char byte)
{
    return (byte & 0xC0) == 0x80;
}

/* The bytes of the character that starts here, or 0 if none does. */
static unsigned decode(const char *text, uint32_t *code)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    uint8_t lead = (uint8_t)*text;
    unsigned length = lead < 0x80 ? 1 : lead < 0xC0 ? 0 : lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    *code = length > 1 ? lead & 0xFFU >> length : lead;
    for (unsigned i = 1; i < length; i++) {
        if (!is_continuation(text[i]))
            return 0;
        *code = *code << 6 | (text[i] & 0x3F);
    }
    bool is_surrogate = *code >= 0xD800 && *code <= 0xDFFF;
    return *code >= least[length] && *code <= 0x10FFFF && !is_surrogate ? length : 0;
}

static bool is_control(uint32_t code)
{
    bool reorders = (code >= 0x202A && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
    return code < ' ' || (code >= 0x7F && code <= 0x9F) || reorders;
}

const char *printable(Arena *arena, const char *text)
{
    char *copy = NEW_ARRAY(arena, char, strlen(text) + 1), *out = copy;
    while (*text) {
        uint32_t code;
        unsigned length = decode(text, &code);
        if (length && !is_control(code))
            out = mempcpy(out, text, length);
        else
            *out++ = *text == '\t' ? ' ' : '?';
        text += length ? length : 1;
    }
    return copy;
}

char *cut_line(char **rest)
{
    char *line = *rest, *end = line + strcspn(line, "\r\n");
    if (!*line)
        return NULL;
    *rest = end + (*end != '\0') + (strncmp(end, "\r\n", 2) == 0);
    *end = '\0';
    return line;
}

char *past_byte_order_mark(char *text)
{
    static const char mark[] = "\xEF\xBB\xBF";
    return strncmp(text, mark, strlen(mark)) == 0 ? text + strlen(mark) : text;
}

static unsigned columns_in(const char *text, size_t length)
{
    unsigned columns = 0;
    for (size_t i = 0; i < length; i++)
        columns += !is_continuation(text[i]);
    return columns;
}

unsigned text_width(const char *text)
{
    return columns_in(text, strlen(text));
}

const char *clipped(Arena *arena, const char *text, unsigned width)
{
    if (text_width(text) <= width)
        return text;
    int length = 0;
    for (unsigned columns = 0; columns + strlen("...") < width; columns++)
        while (is_continuation(text[++length]))
            continue;
    return arena_format(arena, "%.*s...", length, text);
}

void print_wrapped(FILE *out, const char *text, unsigned indent, unsigned width)
{
    for (unsigned column = indent; *text; text += strspn(text, " ")) {
        size_t length = strcspn(text, " ");
        unsigned columns = columns_in(text, length);
        if (column > indent && column + 1 + columns > width) {
            fprintf(out, "\n%*s", (int)indent, "");
            column = indent;
        } else if (column > indent) {
            fputc(' ', out);
            column++;
        }
        fwrite(text, 1, length, out);
        column += columns;
        text += length;
    }
    fputc('\n', out);
}
