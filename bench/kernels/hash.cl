#define LEAST_HASH(name, Word)                                                                               \
    kernel void name(int n, int seeds, global const Word *keys, global Word *hashes)                         \
    {                                                                                                        \
        int i = get_global_id(0);                                                                            \
        if (i >= n)                                                                                          \
            return;                                                                                          \
        Word key = keys[i] * 0xcc9e2d51, least = 0xffffffff;                                                 \
        key = (key << 15 | key >> 17) * 0x1b873593;                                                          \
        for (uint seed = 0; seed < seeds; seed++) {                                                          \
            Word h = seed ^ key;                                                                             \
            h = ((h << 13 | h >> 19) * 5 + 0xe6546b64) ^ 4;                                                  \
            h = (h ^ h >> 16) * 0x85ebca6b;                                                                  \
            h = (h ^ h >> 13) * 0xc2b2ae35;                                                                  \
            least = min(least, h ^ h >> 16);                                                                 \
        }                                                                                                    \
        hashes[i] = least;                                                                                   \
    }

LEAST_HASH(ported, uint)
LEAST_HASH(tuned, uint16)
