#include "report/html/document.h"

#include <stdlib.h>
#include <string.h>

__asm__(".pushsection .rodata\n"
        "page_text: .incbin \"" PAGE_FILE "\"\n"
        ".byte 0\n"
        ".popsection");
extern const char page_text[] __attribute__((visibility("hidden")));

#define ESCAPED_BRACKET "\\u003c"

static char *text_of(const json_t *value)
{
    enum { DIGITS = 9 };
    return json_dumps(value, JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(DIGITS));
}

bool write_document(FILE *out, json_t *data)
{
    char *text = text_of(data);
    json_decref(data);
    if (!text)
        return false;
    fputs(page_text, out);
    fputs("<script type=\"application/json\" id=\"data\">", out);
    /* Without a '<', nothing in a string can end the element. */
    for (const char *at = text; *at; at++) {
        if (*at == '<')
            fputs(ESCAPED_BRACKET, out);
        else
            putc_unlocked(*at, out);
    }
    fputs("</script>\n", out);
    free(text);
    return true;
}

size_t bytes_in_document(const json_t *part)
{
    char *text = text_of(part);
    size_t bytes = 1;
    for (const char *at = text; at && *at; at++)
        bytes += *at == '<' ? strlen(ESCAPED_BRACKET) : 1;
    free(text);
    return bytes;
}
