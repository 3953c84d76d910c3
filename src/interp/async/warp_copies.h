/* A warp's cp.async that have not completed, an instruction to an entry. */
#pragma once

#include "interp/lanes.h"

typedef struct WarpCopy {
    _Alignas(Lanes) uint8_t *to[WARP_SIZE];
    const uint8_t *from[WARP_SIZE];
    uint32_t group[WARP_SIZE];
    uint8_t read[WARP_SIZE]; /* the bytes that come from the source; the rest are zeros */
    LaneMask lanes;
    uint32_t bytes, epoch;
} WarpCopy;

/* A zeroed one is empty. */
typedef struct WarpCopies {
    WarpCopy **at; /* oldest first; those from `count` on are spare */
    uint32_t count, capacity;
    uint32_t committed[WARP_SIZE];
    uint32_t epoch; /* counts the warp's cp.async.mbarrier.arrive */
} WarpCopies;

/* Adds an entry, of which the caller sets all but `group` and `epoch`. NULL if the host is out of memory. */
WarpCopy *warp_copies_add(WarpCopies *copies);
void warp_copies_free(WarpCopies *copies);

/* Even what is in no group yet. */
enum { KEEP_NOTHING = -1 };

/* Completes the lanes' copies up to an epoch, but for their latest `kept` groups. */
void warp_copies_complete(WarpCopies *copies, LaneMask lanes, int64_t kept, uint32_t epoch);
