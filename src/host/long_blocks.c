#include "host/long_blocks.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/cache_entry.h"

enum { MAX_NOTES_BYTES = 16 << 10 };

/* The name and the outline are quick to find, and tell most kernels apart. NULL for one without a loop. */
static char *note_path(const Kernel *kernel)
{
    unsigned blocks = 0, loops = 0;
    VEC_FOR_EACH (routine, kernel->program->routines) {
        blocks += (*routine)->function.blocks.count;
        VEC_FOR_EACH (block, (*routine)->function.blocks)
            loops += block->is_latch;
    }
    char *key;
    int size = loops ? asprintf(&key, "%s %u %u", kernel->function->name, blocks, loops) : -1;
    if (size < 0)
        return NULL;
    char *path = cache_entry_path("long", key, (size_t)size);
    free(key);
    return path;
}

void note_long_blocks(const Kernel *kernel)
{
    char *path = note_path(kernel);
    if (path)
        cache_entry_write(path, "", 1, MAX_NOTES_BYTES);
    free(path);
}

bool had_long_blocks(const Kernel *kernel)
{
    size_t size;
    char *path = note_path(kernel), *note = path ? cache_entry_read(path, &size) : NULL;
    bool found = note;
    free(note);
    free(path);
    return found;
}
