// A histogram of 1M bytes with one global atomic each: the cores fight over the bins.
#include "contest.h"

__global__ void histogram_global(int n, const unsigned char *data, unsigned *bins)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        atomicAdd(&bins[data[i]], 1);
}

void describe(Contest &contest)
{
    const int n = 1 << 20;
    auto data = contest.input(random_bytes(n));
    auto bins = contest.output(std::vector<unsigned>(256));
    contest.cuda = [=] { histogram_global<<<(n + 255) / 256, 256>>>(n, data.device, bins.device); };
    contest.ispc = [=](Peer run) { run(n, data.host, bins.host); };
    contest.ported = [=](OpenCl &cl) { cl.launch("ported", {n}, {256}, n, data, bins); };
    contest.tuned = [=](OpenCl &cl) { cl.launch("tuned", {n}, {4096}, data, bins); };
    contest.bound = {"read", 1.0 * n};
}
