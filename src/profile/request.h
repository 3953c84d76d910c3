/* One instruction's access to one kind of memory, and what it costs. docs/counters.md gives the rules. */
#pragma once

#include "base/bits.h"
#include "profile/record.h"

enum {
    WORD_BYTES = 4,
    WIDEST_ROW_BYTES = 256, /* the most that the banks deliver in one pass, on any device */
};

typedef struct MemoryRules {
    const Device *device;
    bool wide_banks; /* the program asked for banks of 8 bytes, which only BANKING_WIDE has */
} MemoryRules;

typedef struct Request {
    _Alignas(64) uint64_t addresses[MAX_LANES]; /* each in its own space */
    WaveMask lanes;                             /* at least one */
    Traffic traffic;
    uint32_t bytes; /* for each lane: a power of two, to which its address is aligned */
    bool skips_l1;
} Request;

Cost request_cost(const MemoryRules *rules, const Request *request);

/* Local memory is global memory with the lanes' words interleaved. This is where their first words lie. */
Request local_words(const Device *device, const Request *request);

static inline bool traffic_is_local(Traffic traffic)
{
    return traffic == TRAFFIC_LOCAL_LOAD || traffic == TRAFFIC_LOCAL_STORE;
}

static inline bool traffic_is_shared(Traffic traffic)
{
    return traffic >= TRAFFIC_SHARED_LOAD && traffic <= TRAFFIC_SHARED_ATOMIC;
}

/* Moving every address by a multiple of this power of two leaves the cost as it is. */
static inline uint32_t request_period(const MemoryRules *rules, const Request *request)
{
    if (!traffic_is_shared(request->traffic) && request->traffic != TRAFFIC_CONSTANT_LOAD)
        return TAG_BYTES;
    return rules->device->banking == BANKING_WIDE ? WIDEST_ROW_BYTES : MAX(request->bytes, WORD_BYTES);
}

static inline unsigned lane_count(WaveMask lanes)
{
    return (unsigned)__builtin_popcountll(lanes);
}

static inline unsigned lowest_lane(WaveMask lanes)
{
    return (unsigned)__builtin_ctzll(lanes);
}
