// Sobel's gradient magnitude in the interior of a 2048 x 2048 image of bytes, in 8x8 blocks: a warp is four
// rows.
#include "contest.h"

__global__ void sobel_narrow(int n, const unsigned char *in, unsigned char *out)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < 1 || x >= n - 1 || y < 1 || y >= n - 1)
        return;

    const unsigned char *p = in + y * n + x;
    int gx = p[-n + 1] + 2 * p[1] + p[n + 1] - p[-n - 1] - 2 * p[-1] - p[n - 1];
    int gy = p[n - 1] + 2 * p[n] + p[n + 1] - p[-n - 1] - 2 * p[-n] - p[-n + 1];
    out[y * n + x] = min(abs(gx) + abs(gy), 255);
}

void describe(Contest &contest)
{
    const int n = 2048;
    auto in = contest.input(random_bytes(n * n));
    auto out = contest.output(std::vector<unsigned char>(n * n));
    contest.cuda = [=] { sobel_narrow<<<dim3(n / 8, n / 8), dim3(8, 8)>>>(n, in.device, out.device); };
    contest.ispc = [=](Peer run) { run(n, in.host, out.host); };
    contest.ported = [=](OpenCl &cl) { cl.launch("ported", {n, n}, {8, 8}, n, in, out); };
    contest.tuned = [=](OpenCl &cl) { cl.launch("tuned", {n - 2}, {1}, n, in, out); };
    contest.bound = {"copy", 2.0 * n * n};
}
