/* The PTX that a kernel can reach, as it was written, with a row for each instruction. */
#pragma once

#include "profile/code_map.h"
#include "profile/footage.h"

typedef struct PtxListing {
    Arena arena;
    VEC(char) strings;
    VEC(PtxRow) rows;
    VEC(uint32_t) row_of; /* by Site.number. An instruction of our own making has that of its neighbour. */
} PtxListing;

/* NULL if the host is out of memory. */
PtxListing *ptx_listing_create(const Module *module, const CodeMap *map);
void ptx_listing_free(PtxListing *listing);
