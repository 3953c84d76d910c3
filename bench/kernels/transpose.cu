// The transpose of a 2048 x 2048 matrix through padded tiles in shared memory.
#include "contest.h"

constexpr int TILE = 32;
constexpr int ROWS = 8;

// n is a multiple of TILE.
__global__ void transpose(int n, const float *in, float *out)
{
    __shared__ float tile[TILE][TILE + 1];
    int x = blockIdx.x * TILE + threadIdx.x;
    int y = blockIdx.y * TILE + threadIdx.y;
    for (int j = 0; j < TILE; j += ROWS)
        tile[threadIdx.y + j][threadIdx.x] = in[(y + j) * n + x];
    __syncthreads();

    x = blockIdx.y * TILE + threadIdx.x;
    y = blockIdx.x * TILE + threadIdx.y;
    for (int j = 0; j < TILE; j += ROWS)
        out[(y + j) * n + x] = tile[threadIdx.x][threadIdx.y + j];
}

void describe(Contest &contest)
{
    const int n = 2048;
    auto in = contest.input(random_floats(n * n, 0, 1));
    auto out = contest.output(std::vector<float>(n * n));
    contest.cuda = [=] {
        transpose<<<dim3(n / TILE, n / TILE), dim3(TILE, ROWS)>>>(n, in.device, out.device);
    };
    contest.ispc = [=](Peer run) { run(n, in.host, out.host); };
    contest.ported = [=](OpenCl &cl) { cl.launch("ported", {n, n / TILE * ROWS}, {TILE, ROWS}, n, in, out); };
    contest.tuned = [=](OpenCl &cl) { cl.launch("tuned", {n / 16, n / 16}, {8, 2}, n, in, out); };
    contest.bound = {"copy", 8.0 * n * n};
}
