// One 5-point smoothing step on the interior of a 2048 x 2048 grid.
#include "contest.h"

__global__ void stencil(int n, const float *in, float *out)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x > 0 && x < n - 1 && y > 0 && y < n - 1) {
        int i = y * n + x;
        out[i] = 0.2f * (in[i] + in[i - 1] + in[i + 1] + in[i - n] + in[i + n]);
    }
}

void describe(Contest &contest)
{
    const int n = 2048;
    auto in = contest.input(random_floats(n * n, 0, 1));
    auto out = contest.output(std::vector<float>(n * n), {1e-6});
    contest.cuda = [=] { stencil<<<dim3(n / 32, n / 8), dim3(32, 8)>>>(n, in.device, out.device); };
    contest.ispc = [=](Peer run) { run(n, in.host, out.host); };
    contest.ported = [=](OpenCl &cl) { cl.launch("ported", {n, n}, {32, 8}, n, in, out); };
    contest.tuned = [=](OpenCl &cl) { cl.launch("tuned", {n - 2}, {1}, n, in, out); };
    contest.bound = streaming("copy", 8.0 * n * n);
}
