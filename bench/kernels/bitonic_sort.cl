#include "vectors.clh"

#define THREADS 512
#define CHUNK (2 * THREADS)

// Without a branch, which a CPU would mispredict half of the time.
#define ORDER_PAIR(Key, keys, pair, stride, descending)                                                      \
    do {                                                                                                     \
        int low = 2 * (pair) - ((pair) & ((stride) - 1));                                                    \
        Key a = keys[low], b = keys[low + (stride)];                                                         \
        keys[low] = (descending) ? max(a, b) : min(a, b);                                                    \
        keys[low + (stride)] = (descending) ? min(a, b) : max(a, b);                                         \
    } while (0)

kernel void ported_within(int first_size, int last_size, global const uint *in, global uint *out)
{
    local uint keys[CHUNK];
    int id = get_local_id(0), i = get_group_id(0) * CHUNK + id;
    keys[id] = in[i];
    keys[id + THREADS] = in[i + THREADS];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int size = first_size; size <= last_size; size *= 2) {
        for (int stride = min(size / 2, THREADS); stride > 0; stride /= 2) {
            ORDER_PAIR(uint, keys, id, stride, get_global_id(0) & (size / 2));
            barrier(CLK_LOCAL_MEM_FENCE);
        }
    }
    out[i] = keys[id];
    out[i + THREADS] = keys[id + THREADS];
}

kernel void ported_across(int size, int stride, global uint *keys)
{
    int pair = get_global_id(0);
    ORDER_PAIR(uint, keys, pair, stride, pair & (size / 2));
}

static uint16 order_lanes(uint16 key, int size, int index)
{
#define STEP(stride, partners)                                                                               \
    if (stride < size)                                                                                       \
        key = (LANES & stride) == 0 ? min(key, key.partners) : max(key, key.partners);
    // Complemented keys sort the other way, so every step's pattern of lanes is a constant.
    uint16 flip = as_uint16(((index + LANES) & size) != 0);
    key ^= flip;
    STEP(8, s89abcdef01234567) STEP(4, s45670123cdef89ab) STEP(2, s23016745ab89efcd) STEP(1, s1032547698badcfe)
    return key ^ flip;
}

// An item does all the strides within its chunk. Indexes count vectors, and sizes count keys.
WIDE
kernel void tuned_within(int chunk, int first_size, int last_size, global const uint16 *in, global uint16 *keys)
{
    int first = get_global_id(0) * chunk / 16, end = first + chunk / 16;
    if (in != keys)
        for (int i = first; i < end; i++)
            keys[i] = in[i];
    for (int size = first_size; size <= last_size; size *= 2) {
        for (int stride = min(size, chunk) / 32; stride > 0; stride /= 2)
            for (int pair = first / 2; pair < end / 2; pair++)
                ORDER_PAIR(uint16, keys, pair, stride, pair & (size / 32));
        for (int i = first; i < end; i++)
            keys[i] = order_lanes(keys[i], size, 16 * i);
    }
}

WIDE
kernel void tuned_across(int size, int stride, global uint16 *keys)
{
    int pair = get_global_id(0);
    ORDER_PAIR(uint16, keys, pair, stride / 16, pair & (size / 32));
}
