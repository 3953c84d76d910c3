// The triad a = b + s c over 8M floats, by a grid-stride loop on a grid that fills an H100 once.
#include "contest.h"

constexpr int BLOCKS = 132 * 8;

__global__ void grid_stride(size_t n, float s, const float *b, const float *c, float *a)
{
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        a[i] = b[i] + s * c[i];
}

void describe(Contest &contest)
{
    const int n = 1 << 23;
    const float s = 3;
    auto b = contest.input(random_floats(n, -1, 1));
    auto c = contest.input(random_floats(n, -1, 1));
    auto a = contest.output(std::vector<float>(n), {1e-6});
    contest.cuda = [=] { grid_stride<<<BLOCKS, 256>>>(n, s, b.device, c.device, a.device); };
    contest.ispc = [=](Peer run) { run(n, s, b.host, c.host, a.host); };
    contest.ported = [=](OpenCl &cl) { cl.launch("ported", {BLOCKS * 256}, {256}, n, s, b, c, a); };
    contest.tuned = [=](OpenCl &cl) { cl.launch("tuned", {n / 16}, {1024}, s, b, c, a); };
    contest.bound = streaming("triad", 12.0 * n);
}
