/* The HTML report of a profile, a check, or both. */
#pragma once

#include "report/digest.h"
#include "report/findings/outcome.h"

typedef struct RunStory {
    const char *subject; /* the user's files, or command */
    const char *records; /* the folder */
    const Device *device;
    const char *watch, *kernel_pattern; /* as the user gave them; or NULL */
    const char *failure;                /* how the program ended, unless that was well */
    Digest *digest;                     /* NULL unless it was profiled */
    const CheckOutcome *outcome;        /* NULL unless it was checked */
} RunStory;

/* Fails only for want of memory. The caller checks the stream for errors. */
bool write_run_page(Arena *arena, FILE *out, const RunStory *story);
