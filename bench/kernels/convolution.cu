// A 7x7 filter from constant memory over a 1024 x 1024 image, through a tile with a halo. Outside is zero.
#include "check.h"
#include "contest.h"

constexpr int RADIUS = 3;
constexpr int WIDTH = 2 * RADIUS + 1;
constexpr int TILE = 16;
constexpr int PADDED = TILE + 2 * RADIUS;

__constant__ float filter[WIDTH][WIDTH];

// n is a multiple of TILE.
__global__ void convolution(int n, const float *in, float *out)
{
    __shared__ float tile[PADDED][PADDED];
    int left = blockIdx.x * TILE;
    int top = blockIdx.y * TILE;
    for (int ty = threadIdx.y; ty < PADDED; ty += TILE) {
        for (int tx = threadIdx.x; tx < PADDED; tx += TILE) {
            int x = left + tx - RADIUS;
            int y = top + ty - RADIUS;
            tile[ty][tx] = x >= 0 && x < n && y >= 0 && y < n ? in[y * n + x] : 0;
        }
    }
    __syncthreads();

    float sum = 0;
#pragma unroll
    for (int dy = 0; dy < WIDTH; dy++)
#pragma unroll
        for (int dx = 0; dx < WIDTH; dx++)
            sum += filter[dy][dx] * tile[threadIdx.y + dy][threadIdx.x + dx];
    out[(top + threadIdx.y) * n + left + threadIdx.x] = sum;
}

void describe(Contest &contest)
{
    const int n = 1024;
    auto weights = contest.input(random_floats(WIDTH * WIDTH, -1, 1));
    auto in = contest.input(random_floats(n * n, 0, 1));
    auto out = contest.output(std::vector<float>(n * n), {1e-5});
    check(cudaMemcpyToSymbol(filter, weights.host, sizeof filter));
    contest.cuda = [=] {
        convolution<<<dim3(n / TILE, n / TILE), dim3(TILE, TILE)>>>(n, in.device, out.device);
    };
    contest.ispc = [=](Peer run) { run(n, weights.host, in.host, out.host); };
    contest.ported = [=](OpenCl &cl) { cl.launch("ported", {n, n}, {TILE, TILE}, n, weights, in, out); };
    contest.tuned = [=](OpenCl &cl) { cl.launch("tuned", {n / 8}, {1}, n, weights, in, out); };
    contest.bound = {"fp32", 2.0 * WIDTH * WIDTH * n * n};
}
