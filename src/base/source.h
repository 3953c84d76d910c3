/* Where an instruction came from. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* A place in the user's source. Inlined code is a chain from the innermost place outwards. */
typedef struct SourcePlace {
    const char *file;
    uint32_t line, column;
    const struct SourcePlace *inlined_at;
} SourcePlace;

typedef struct SrcLoc {
    const SourcePlace *source;     /* NULL without line information */
    uint32_t ptx_line, ptx_offset; /* of its statement, in the text of its unit */
} SrcLoc;

/* Whether a file is a header of the toolkit or the system, rather than the user's. It may look at the disk.
 */
bool source_is_library(const char *file);
