// For each of 1M keys, the least of its MurmurHash3 values under 32 seeds: multiplications, shifts and
// rotations.
#include "contest.h"

__device__ unsigned rotate_left(unsigned x, int bits)
{
    return x << bits | x >> (32 - bits);
}

__device__ unsigned murmur3(unsigned key, unsigned seed)
{
    unsigned h = seed ^ rotate_left(key * 0xcc9e2d51, 15) * 0x1b873593;
    h = (rotate_left(h, 13) * 5 + 0xe6546b64) ^ 4;
    h = (h ^ h >> 16) * 0x85ebca6b;
    h = (h ^ h >> 13) * 0xc2b2ae35;
    return h ^ h >> 16;
}

__global__ void least_hash(int n, int seeds, const unsigned *keys, unsigned *hashes)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;

    unsigned key = keys[i];
    unsigned least = 0xffffffff;
    for (int seed = 0; seed < seeds; seed++)
        least = min(least, murmur3(key, seed));
    hashes[i] = least;
}

void describe(Contest &contest)
{
    const int n = 1 << 20;
    const int seeds = 32;
    auto keys = contest.input(random_words(n));
    auto hashes = contest.output(std::vector<unsigned>(n));
    contest.cuda = [=] { least_hash<<<(n + 255) / 256, 256>>>(n, seeds, keys.device, hashes.device); };
    contest.ispc = [=](Peer run) { run(n, seeds, keys.host, hashes.host); };
    contest.ported = [=](OpenCl &cl) { cl.launch("ported", {n}, {256}, n, seeds, keys, hashes); };
    contest.tuned = [=](OpenCl &cl) { cl.launch("tuned", {n / 16}, {256}, n / 16, seeds, keys, hashes); };
    contest.bound = {"int32", 14.0 * seeds * n};
}
