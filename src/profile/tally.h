/* The counts of some of a launch's blocks. Tallies add up to the same whole however the blocks were shared
 * out, so long as each saw its own in rising order. */
#pragma once

#include "profile/code_map.h"
#include "profile/request.h"

typedef struct Evidence {
    struct Evidence *next; /* for the same instruction, on another line or in another space */
    union {
        AccessRecord access;
        BranchRecord branch;
    };
} Evidence;

typedef struct Tally {
    const CodeMap *map;
    Counts *lines;       /* as CodeMap.lines */
    Evidence **evidence; /* by instruction */
    bool out_of_memory;  /* some evidence is missing */
} Tally;

/* Free it even if this fails. */
bool tally_init(Tally *tally, const CodeMap *map);
void tally_free(Tally *tally);

/* Where an instruction ran. */
typedef struct Occasion {
    uint32_t instruction, line;
    uint64_t block;
    uint32_t warp;
} Occasion;

AccessSample sample_of(const Occasion *occasion, const Request *request, const Cost *cost);

static inline uint64_t waste_of(const Cost *cost)
{
    return cost->units - cost->ideal_units + cost->collisions;
}

/* Among equals, that of the earlier block is. */
static inline bool is_worse(const AccessSample *a, const AccessSample *b)
{
    uint64_t waste = waste_of(&a->cost), other = waste_of(&b->cost);
    return waste > other || (waste == other && a->block < b->block);
}

/* Keeps the evidence of a request that cost more than it might have. */
void tally_waste(Tally *tally, const Occasion *occasion, const Request *request, const Cost *cost);

/* Counts a branch that parted `lanes` into `ways`. The result lives as long as the tally; it may be NULL. */
BranchRecord *tally_divergence(Tally *tally, const Occasion *occasion, const WaveMask *ways, unsigned count);

void tally_add(Tally *sum, const Tally *more);

/* Makes the counts of a sample stand for a whole that is so many times as large. */
void tally_scale(Tally *tally, double factor);

/* Fills the record's counts, lines and evidence. */
void tally_describe(const Tally *tally, Arena *arena, LaunchRecord *record);
