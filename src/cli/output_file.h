/* A report's destination. A regular file is replaced whole or not at all; "-" is stdout; a pipe or a device
 * is written as it is. On failure these have said why. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

#include "base/arena.h"
#include "cli/messages.h"

typedef struct OutputFile {
    Arena *arena;
    const char *name;   /* as the user gave it */
    const char *target; /* the regular file behind any links; NULL for a stream */
    const char *draft;
    FILE *stream;
} OutputFile;

/* Finds out before the run whether it can be written, and leaves nothing on the disk. */
Status output_reserve(Arena *arena, const char *name, OutputFile *output);

/* Between these, write to `stream`. Unless it `is_whole`, the old file stays. */
Status output_begin(OutputFile *output);
Status output_end(OutputFile *output, bool is_whole);

/* The same for a writer that fails only for want of memory, which this then reports. */
Status output_finish(OutputFile *output, bool is_whole);

/* For a subcommand whose answer goes to stdout. */
Status finish_output(void);
