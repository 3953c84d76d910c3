// The sum of 4M floats in two launches: each thread adds a few, then its block reduces by shuffles.
#include "contest.h"
#include "reduce.cuh"

constexpr int BLOCKS = 1024;

__global__ void shuffle_reduction(int n, const float *in, float *sums)
{
    float sum = 0;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        sum += in[i];
    sum = block_reduce(sum, Sum());
    if (threadIdx.x == 0)
        sums[blockIdx.x] = sum;
}

void describe(Contest &contest)
{
    const int n = 1 << 22;
    auto in = contest.input(random_floats(n, 0, 1));
    auto sums = contest.input(std::vector<float>(BLOCKS));
    auto total = contest.output(std::vector<float>(1), {1e-5});
    contest.cuda = [=] {
        shuffle_reduction<<<BLOCKS, 256>>>(n, in.device, sums.device);
        shuffle_reduction<<<1, 256>>>(BLOCKS, sums.device, total.device);
    };
    contest.ispc = [=](Peer run) { run(n, in.host, sums.host, total.host); };
    contest.ported = [=](OpenCl &cl) {
        cl.launch("ported", {BLOCKS * 256}, {256}, n, in, sums);
        cl.launch("ported", {256}, {256}, BLOCKS, sums, total);
    };
    contest.tuned = [=](OpenCl &cl) {
        cl.launch("tuned", {64}, {1}, n / 64, in, sums);
        cl.launch("tuned", {1}, {1}, 64, sums, total);
    };
    contest.bound = streaming("read", 4.0 * n);
}
