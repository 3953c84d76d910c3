// The matrix product of order 512 with 128x128 tiles for a block, and 8x8 sums in each thread's registers.
#include "contest.h"

constexpr int TILE = 128;
constexpr int DEPTH = 8;
constexpr int PATCH = 8;
constexpr int THREADS = (TILE / PATCH) * (TILE / PATCH);

// n is a multiple of TILE.
__global__ void __launch_bounds__(THREADS)
    sgemm_registers(int n, const float *__restrict__ a, const float *__restrict__ b, float *__restrict__ c)
{
    __shared__ float tile_a[DEPTH][TILE]; // transposed, so that a thread reads its rows together
    __shared__ float tile_b[DEPTH][TILE];
    int row = threadIdx.x / (TILE / PATCH) * PATCH;
    int col = threadIdx.x % (TILE / PATCH) * PATCH;
    a += blockIdx.y * TILE * n;
    b += blockIdx.x * TILE;
    c += blockIdx.y * TILE * n + blockIdx.x * TILE;

    float sums[PATCH][PATCH] = {};
    for (int t = 0; t < n; t += DEPTH) {
#pragma unroll
        for (int first = 0; first < TILE * DEPTH; first += THREADS) {
            int i = first + threadIdx.x;
            tile_a[i % DEPTH][i / DEPTH] = a[i / DEPTH * n + t + i % DEPTH];
            tile_b[i / TILE][i % TILE] = b[(t + i / TILE) * n + i % TILE];
        }
        __syncthreads();
#pragma unroll
        for (int k = 0; k < DEPTH; k++) {
            float from_a[PATCH], from_b[PATCH];
            for (int i = 0; i < PATCH; i++) {
                from_a[i] = tile_a[k][row + i];
                from_b[i] = tile_b[k][col + i];
            }
            for (int y = 0; y < PATCH; y++)
                for (int x = 0; x < PATCH; x++)
                    sums[y][x] += from_a[y] * from_b[x];
        }
        __syncthreads();
    }
    for (int y = 0; y < PATCH; y++)
        for (int x = 0; x < PATCH; x++)
            c[(row + y) * n + col + x] = sums[y][x];
}

void describe(Contest &contest)
{
    const int n = 512;
    auto a = contest.input(random_floats(n * n, -1, 1));
    auto b = contest.input(random_floats(n * n, -1, 1));
    auto c = contest.output(std::vector<float>(n * n), {1e-5});
    contest.cuda = [=] {
        sgemm_registers<<<dim3(n / TILE, n / TILE), THREADS>>>(n, a.device, b.device, c.device);
    };
    contest.ispc = [=](Peer run) { run(n, a.host, b.host, c.host); };
    contest.ported = [=](OpenCl &cl) {
        cl.launch("ported", {n / TILE * THREADS, n / TILE}, {THREADS, 1}, n, a, b, c);
    };
    contest.tuned = [=](OpenCl &cl) { cl.launch("tuned", {n / 16, n / TILE}, {1, 1}, n, a, b, c); };
    contest.bound = {"fp32", 2.0 * n * n * n};
}
