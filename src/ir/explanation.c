/* Each struct is written as it is, and is followed by its string. */
#include "ir/explanation.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void put(FILE *out, const void *record, size_t size, const char *text)
{
    fwrite(record, size, 1, out);
    fwrite(text, strlen(text) + 1, 1, out);
}

/* One write, so that those of several processes do not mix. */
static bool append_bytes(const char *path, const char *bytes, size_t size)
{
    int file = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    if (file < 0)
        return false;
    errno = ENOSPC; /* which is what a short write means */
    bool is_whole = write(file, bytes, size) == (ssize_t)size;
    return close(file) == 0 && is_whole;
}

bool append_explanation(const char *path, const Explanation *explanation, Error *error)
{
    char *bytes = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&bytes, &size);
    if (!out)
        return fail_out_of_memory(error);
    put(out, explanation, sizeof *explanation, explanation->symbol);
    VEC_FOR_EACH (instr, explanation->instrs)
        put(out, instr, sizeof *instr, instr->file ? instr->file : "");
    bool done = (fclose(out) == 0 && append_bytes(path, bytes, size)) ||
                fail_with(error, ERROR_SYSTEM, "cannot write %s (" EXPLANATIONS_VARIABLE "): %s", path,
                          strerror(errno));
    free(bytes);
    return done;
}

typedef struct Reader {
    const char *at, *end;
} Reader;

/* NULL at the end. */
static const char *take(Reader *reader, void *record, size_t size)
{
    if (reader->end - reader->at <= (ptrdiff_t)size)
        return NULL;
    const char *text = reader->at + size;
    memcpy(record, reader->at, size);
    reader->at = text + strlen(text) + 1;
    return reader->at <= reader->end ? text : NULL;
}

Explanations parse_explanations(Arena *arena, const char *bytes, size_t size)
{
    Reader reader = {bytes, bytes + size};
    Explanations all = {0};
    Explanation heading;
    for (const char *symbol; (symbol = take(&reader, &heading, sizeof heading));) {
        Explanation one = {symbol, heading.block, heading.row_width, .in_strips = heading.in_strips};
        while (one.instrs.count < heading.instrs.count) {
            Treated instr;
            const char *file = take(&reader, &instr, sizeof instr);
            if (!file || instr.treatment >= TREATMENT_COUNT || instr.op >= OPCODE_COUNT)
                return all;
            instr.file = *file ? file : NULL;
            VEC_PUSH(arena, one.instrs, instr);
        }
        VEC_PUSH(arena, all, one);
    }
    return all;
}
