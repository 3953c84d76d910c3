#include "spans.isph"

#define SPAN 16384

static inline uint32 rotate_left(uint32 x, uniform int bits)
{
    return x << bits | x >> (32 - bits);
}

static inline uint32 murmur3(uint32 key, uniform uint32 seed)
{
    uint32 h = seed ^ rotate_left(key * 0xcc9e2d51u, 15) * 0x1b873593u;
    h = (rotate_left(h, 13) * 5 + 0xe6546b64u) ^ 4;
    h = (h ^ h >> 16) * 0x85ebca6bu;
    h = (h ^ h >> 13) * 0xc2b2ae35u;
    return h ^ h >> 16;
}

task void least_hash(uniform int n, uniform int seeds, const uniform uint32 keys[], uniform uint32 hashes[])
{
    foreach (i = SPAN_OF(n, SPAN)) {
        uint32 key = keys[i];
        uint32 least = 0xffffffffu;
        for (uniform int seed = 0; seed < seeds; seed++)
            least = min(least, murmur3(key, seed));
        hashes[i] = least;
    }
}

export void run(uniform int n, uniform int seeds, const uniform uint32 keys[], uniform uint32 hashes[])
{
    launch[spans(n, SPAN)] least_hash(n, seeds, keys, hashes);
}
