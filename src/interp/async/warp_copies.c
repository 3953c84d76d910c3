#include "interp/async/warp_copies.h"

#include <stdlib.h>
#include <string.h>

#include "interp/alu/lanewise.h"

/* So many are completed though nobody waits, which is allowed, so that memory stays bounded. Whole warps
 * would have filled any shared memory by then. */
enum { MOST_COPIES = 2048 };

static bool grow(WarpCopies *copies)
{
    WarpCopy **grown = (WarpCopy **)reallocarray((void *)copies->at, copies->capacity + 1, sizeof *grown);
    if (!grown)
        return false;
    copies->at = grown;
    WarpCopy *copy = aligned_alloc(_Alignof(WarpCopy), sizeof *copy);
    if (copy)
        grown[copies->capacity++] = copy;
    return copy != NULL;
}

void warp_copies_free(WarpCopies *copies)
{
    for (uint32_t i = 0; i < copies->capacity; i++)
        free(copies->at[i]);
    free((void *)copies->at);
}

WarpCopy *warp_copies_add(WarpCopies *copies)
{
    if (copies->count == MOST_COPIES)
        warp_copies_complete(copies, ALL_LANES, KEEP_NOTHING, copies->epoch);
    if (copies->count == copies->capacity && !grow(copies))
        return NULL;
    WarpCopy *copy = copies->at[copies->count++];
    memcpy(copy->group, copies->committed, sizeof copy->group);
    copy->epoch = copies->epoch;
    return copy;
}

LANE_INLINE void move_lanes(const WarpCopy *copy, LaneMask lanes, size_t bytes)
{
    FOR_EACH_LANE (lane, lanes) {
        if (copy->read[lane] == bytes) {
            memcpy(copy->to[lane], copy->from[lane], bytes);
            continue;
        }
        memset(copy->to[lane], 0, bytes);
        if (copy->read[lane])
            memcpy(copy->to[lane], copy->from[lane], copy->read[lane]);
    }
}

LANE_INLINE LaneMask move_due(const WarpCopy *copy, const uint32_t *committed, LaneMask lanes, int64_t kept)
{
    LaneMask due = lanes & copy->lanes;
    if (kept != KEEP_NOTHING)
        due &= LANES_WHERE(lane, committed[lane] - copy->group[lane] > (uint32_t)kept);
    switch (copy->bytes) {
    case 4: move_lanes(copy, due, 4); break;
    case 8: move_lanes(copy, due, 8); break;
    default: move_lanes(copy, due, 16);
    }
    return due;
}

WARP_WIDE static void complete(WarpCopies *copies, LaneMask lanes, int64_t kept, uint32_t epoch)
{
    uint32_t left = 0;
    for (uint32_t i = 0; i < copies->count; i++) {
        WarpCopy *copy = copies->at[i];
        if ((int32_t)(epoch - copy->epoch) >= 0)
            copy->lanes &= ~move_due(copy, copies->committed, lanes, kept);
        if (copy->lanes) {
            copies->at[i] = copies->at[left];
            copies->at[left++] = copy;
        }
    }
    copies->count = left;
}

void warp_copies_complete(WarpCopies *copies, LaneMask lanes, int64_t kept, uint32_t epoch)
{
    complete(copies, lanes, kept, epoch);
}
