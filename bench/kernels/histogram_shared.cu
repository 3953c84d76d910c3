// A histogram of 4M bytes: each block counts in shared memory, then adds its bins to the total.
#include "contest.h"

constexpr int BINS = 256;

// A block has one thread for each bin.
__global__ void histogram_shared(int n, const unsigned char *data, unsigned *bins)
{
    __shared__ unsigned counts[BINS];
    counts[threadIdx.x] = 0;
    __syncthreads();

    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        atomicAdd(&counts[data[i]], 1);
    __syncthreads();

    atomicAdd(&bins[threadIdx.x], counts[threadIdx.x]);
}

void describe(Contest &contest)
{
    const int n = 1 << 22;
    auto data = contest.input(random_bytes(n));
    auto bins = contest.output(std::vector<unsigned>(BINS));
    contest.cuda = [=] { histogram_shared<<<264, BINS>>>(n, data.device, bins.device); };
    contest.ispc = [=](Peer run) { run(n, data.host, bins.host); };
    contest.ported = [=](OpenCl &cl) { cl.launch("ported", {264 * BINS}, {BINS}, n, data, bins); };
    contest.tuned = [=](OpenCl &cl) { cl.launch("tuned", {16}, {1}, n / 16, data, bins); };
    contest.bound = {"read", 1.0 * n};
}
