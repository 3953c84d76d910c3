// The sum of each 256 of 4M floats, by a tree in shared memory: mostly barriers and idle threads.
#include "contest.h"

constexpr int BLOCK = 256;

__global__ void reduction(int n, const float *in, float *sums)
{
    __shared__ float partial[BLOCK];
    int tid = threadIdx.x;
    int i = blockIdx.x * blockDim.x + tid;
    partial[tid] = i < n ? in[i] : 0;
    __syncthreads();

    for (int stride = blockDim.x / 2; stride > 0; stride >>= 1) {
        if (tid < stride)
            partial[tid] += partial[tid + stride];
        __syncthreads();
    }
    if (tid == 0)
        sums[blockIdx.x] = partial[0];
}

void describe(Contest &contest)
{
    const int n = 1 << 22;
    auto in = contest.input(random_floats(n, 0, 1));
    auto sums = contest.output(std::vector<float>(n / BLOCK), {1e-5});
    contest.cuda = [=] { reduction<<<n / BLOCK, BLOCK>>>(n, in.device, sums.device); };
    contest.ispc = [=](Peer run) { run(n, in.host, sums.host); };
    contest.ported = [=](OpenCl &cl) { cl.launch("ported", {n}, {BLOCK}, n, in, sums); };
    contest.tuned = [=](OpenCl &cl) { cl.launch("tuned", {n / BLOCK}, {64}, in, sums); };
    contest.bound = streaming("read", 4.0 * n);
}
