/* The filming of one launch. Its size has a bound, whatever the launch does, and what it keeps does not
 * depend on how the blocks were shared out among workers. */
#pragma once

#include <pthread.h>

#include "profile/ptx_listing.h"
#include "profile/wish.h"

enum {
    MOST_PASSAGES = 400,
    MOST_WATCHED_PASSAGES = 20000,
    WINDOW_ISSUES = 1000,
    WINDOW_ROOM = WINDOW_ISSUES + 256, /* with the loads from before it, and the issues after it */
};

typedef struct KeptTrace {
    Trace trace;
    uint64_t merit;
    bool exists;
    Passage passages[MOST_PASSAGES]; /* unused for the watched warp */
} KeptTrace;

typedef struct KeptWindow {
    Window window;
    Issue issues[WINDOW_ROOM];
} KeptWindow;

typedef struct AccessNode {
    struct AccessNode *next; /* of the same row, by traffic */
    FilmedAccess access;
} AccessNode;

/* By row. Each worker fills one of its own. */
typedef struct Reel {
    struct Film *film;
    RowCounts *counts;
    AccessNode **accesses;
    bool out_of_memory;
} Reel;

typedef struct Film {
    const PtxListing *listing;
    FootageHeading heading;
    unsigned lanes;
    uint32_t threads, warps_per_block, noted_blocks;
    Sojourn *sojourns; /* by block, for the noted ones */
    WarpSums *warps;
    uint64_t watched_block;
    uint32_t watched_warp;
    Passage *watched_passages;
    pthread_mutex_t lock;
    KeptTrace traces[PICK_COUNT];
    KeptWindow windows[SCENE_COUNT]; /* the timing model's to fill */
} Film;

/* NULL if the host is out of memory. */
Film *film_create(const PtxListing *listing, const LaunchFacts *facts, unsigned lanes, Wish wish);
void film_free(Film *film);

/* Offers a warp that has finished. Any thread may call this. */
void film_offer(Film *film, const Trace *trace, const Passage *passages);

void film_note_sojourn(Film *film, uint64_t block, Sojourn sojourn);

/* `reel` is the sum of them all. */
Bytes film_develop(const Film *film, const Reel *reel, Arena *arena);

/* Free it even if this fails. */
bool reel_init(Reel *reel, Film *film);
void reel_free(Reel *reel);

/* NULL if the host is out of memory. A new one has no requests. */
FilmedAccess *reel_access(Reel *reel, uint32_t row, Traffic traffic);
void reel_add(Reel *sum, const Reel *more);
