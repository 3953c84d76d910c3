/* The warp that the user has asked to watch. */
#pragma once

#include "profile/record.h"

typedef struct Wish {
    bool exists;
    bool is_index; /* `block.x` counts through the whole grid */
    Dim3 block;
    uint32_t warp;
} Wish;

#define NO_WATCHED_BLOCK UINT64_MAX

/* NO_WATCHED_BLOCK unless the launch has that warp. */
uint64_t wished_block(Wish wish, const LaunchFacts *facts, unsigned lanes);

/* From BLOCK:WARP. False if the text is anything else. */
bool wish_parse(const char *text, Wish *wish);
