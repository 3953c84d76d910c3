/* The text of the user's source lines. Each file is read once. */
#pragma once

#include "base/name_map.h"
#include "profile/record.h"

/* Zeroed but for its arena, it is empty. */
typedef struct Listing {
    Arena *arena;
    NameMap files;
} Listing;

typedef VEC(const char *) SourceLines;

/* As they are in the file, without their ends. None if it is gone. */
SourceLines listing_lines(Listing *listing, const char *path);

/* Printable, and without its indentation. Empty if the file is gone or has no such line. */
const char *listing_text(Listing *listing, Arena *arena, const LineRecord *line);
