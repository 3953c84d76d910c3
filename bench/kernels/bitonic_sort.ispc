// The same network. Strides within a vector are shuffles, and a task does all the strides within its chunk.
static const uniform int CHUNK = 16384;

// Orders each of `count` keys with the one that is `stride` further on.
static inline void order_pairs(uniform uint32 keys[], uniform int count, uniform int stride,
                               uniform bool descending)
{
    uniform uint32 *uniform lesser = descending ? keys + stride : keys;
    uniform uint32 *uniform greater = descending ? keys : keys + stride;
    for (uniform int i = 0; i < count; i += programCount) {
        uint32 a = lesser[i + programIndex], b = greater[i + programIndex];
        lesser[i + programIndex] = min(a, b);
        greater[i + programIndex] = max(a, b);
    }
}

static inline uint32 order_lanes(uint32 key, uniform int size, int index)
{
#define STEP(stride)                                                                                         \
    if (stride < programCount && stride < size) {                                                            \
        uint32 other = shuffle((int)key, programIndex ^ stride);                                             \
        key = select((programIndex & stride) == 0, (int)min(key, other), (int)max(key, other));              \
    }
    // Complemented keys sort the other way, so every step's pattern of lanes is a constant.
    uint32 flip = select((index & size) != 0, -1, 0);
    key ^= flip;
    STEP(32) STEP(16) STEP(8) STEP(4) STEP(2) STEP(1)
    return key ^ flip;
}

static inline void merge_chunk(uniform uint32 keys[], uniform int first, uniform int size)
{
    for (uniform int stride = min(size, CHUNK) / 2; stride >= programCount; stride /= 2)
        for (uniform int i = first; i < first + CHUNK; i += 2 * stride)
            order_pairs(keys + i, stride, stride, (i & size) != 0);
    for (uniform int i = first; i < first + CHUNK; i += programCount)
        keys[i + programIndex] = order_lanes(keys[i + programIndex], size, i + programIndex);
}

task void sort_chunks(const uniform uint32 input[], uniform uint32 keys[])
{
    uniform int first = taskIndex * CHUNK;
    foreach (i = first ... first + CHUNK)
        keys[i] = input[i];
    for (uniform int size = 2; size <= CHUNK; size *= 2)
        merge_chunk(keys, first, size);
}

task void merge_across(uniform int size, uniform int stride, uniform uint32 keys[])
{
    uniform int pair = taskIndex * (CHUNK / 2);
    uniform int low = 2 * pair - (pair & (stride - 1));
    order_pairs(keys + low, CHUNK / 2, stride, (low & size) != 0);
}

task void merge_within(uniform int size, uniform uint32 keys[])
{
    merge_chunk(keys, taskIndex * CHUNK, size);
}

export void run(uniform int n, const uniform uint32 input[], uniform uint32 keys[])
{
    launch[n / CHUNK] sort_chunks(input, keys);
    sync;
    for (uniform int size = 2 * CHUNK; size <= n; size *= 2) {
        for (uniform int stride = size / 2; stride >= CHUNK; stride /= 2) {
            launch[n / CHUNK] merge_across(size, stride, keys);
            sync;
        }
        launch[n / CHUNK] merge_within(size, keys);
        sync;
    }
}
