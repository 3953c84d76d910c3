// y = a x + y over 16M floats: bound by memory.
#include "contest.h"

__global__ void saxpy(int n, float a, const float *x, float *y)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        y[i] = a * x[i] + y[i];
}

void describe(Contest &contest)
{
    const int n = 1 << 24;
    const float a = 2.5f;
    auto x = contest.input(random_floats(n, -1, 1));
    auto y = contest.output(random_floats(n, -1, 1), {1e-6});
    contest.cuda = [=] { saxpy<<<(n + 255) / 256, 256>>>(n, a, x.device, y.device); };
    contest.ispc = [=](Peer run) { run(n, a, x.host, y.host); };
    contest.ported = [=](OpenCl &cl) { cl.launch("ported", {n}, {256}, n, a, x, y); };
    contest.tuned = [=](OpenCl &cl) { cl.launch("tuned", {n / 16}, {1024}, a, x, y); };
    contest.bound = streaming("update", 12.0 * n);
}
