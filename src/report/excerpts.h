/* The parts of source files that a report quotes. */
#pragma once

#include "report/json_values.h"
#include "report/listing.h"

/* Zeroed but for its first two members, it is empty. */
typedef struct Excerpts {
    Arena *arena;
    Listing *listing;
    VEC(struct Excerpt *) files;
    NameMap by_path;
} Excerpts;

/* With `context` lines on each side. The path is borrowed, and may be NULL. */
void excerpts_add(Excerpts *excerpts, const char *path, uint32_t line, uint32_t context);

/* [{"file": path, "lines": [[number, text], ...]}, ...]. A file that cannot be read has no lines. */
json_t *pack_excerpts(const Excerpts *excerpts);
