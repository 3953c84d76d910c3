// The inclusive prefix sums of 1M integers: scan each block by shuffles, scan the blocks' totals, add them
// back.
#include "contest.h"

constexpr int BLOCK = 1024;

__device__ int warp_scan(int value)
{
    for (int offset = 1; offset < 32; offset *= 2) {
        int before = __shfl_up_sync(0xffffffff, value, offset);
        if (threadIdx.x % 32 >= offset)
            value += before;
    }
    return value;
}

__global__ void scan_blocks(int n, const int *in, int *out, int *totals)
{
    __shared__ int warp_totals[BLOCK / 32];
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int lane = threadIdx.x % 32;
    int warp = threadIdx.x / 32;

    int value = warp_scan(i < n ? in[i] : 0);
    if (lane == 31)
        warp_totals[warp] = value;
    __syncthreads();
    if (warp == 0)
        warp_totals[lane] = warp_scan(warp_totals[lane]);
    __syncthreads();

    if (warp > 0)
        value += warp_totals[warp - 1];
    if (i < n)
        out[i] = value;
    if (totals && threadIdx.x == BLOCK - 1)
        totals[blockIdx.x] = value;
}

__global__ void add_totals(int n, const int *totals, int *out)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (blockIdx.x > 0 && i < n)
        out[i] += totals[blockIdx.x - 1];
}

void describe(Contest &contest)
{
    const int n = BLOCK * BLOCK;
    auto in = contest.input(random_ints(n, 0, 100));
    auto totals = contest.input(std::vector<int>(BLOCK));
    auto out = contest.output(std::vector<int>(n));
    contest.cuda = [=] {
        scan_blocks<<<BLOCK, BLOCK>>>(n, in.device, out.device, totals.device);
        scan_blocks<<<1, BLOCK>>>(BLOCK, totals.device, totals.device, nullptr);
        add_totals<<<BLOCK, BLOCK>>>(n, totals.device, out.device);
    };
    contest.ispc = [=](Peer run) { run(n, in.host, totals.host, out.host); };
    contest.ported = [=](OpenCl &cl) {
        cl.launch("scan_blocks", {n}, {BLOCK}, in, out, totals, 1);
        cl.launch("scan_blocks", {BLOCK}, {BLOCK}, totals, totals, totals, 0);
        cl.launch("add_totals", {n}, {BLOCK}, totals, out);
    };
    contest.tuned = [=](OpenCl &cl) {
        cl.launch("add_span", {15}, {1}, n / 16, in, totals);
        cl.launch("scan_span", {16}, {1}, n / 16, in, totals, out);
    };
    contest.bound = {"copy", 8.0 * n};
}
