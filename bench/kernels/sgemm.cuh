// C = A B for square row-major matrices of order 512, one element of C a thread.
#pragma once

#include "contest.h"

// n is a multiple of TILE.
template <int TILE> __global__ void sgemm_tiled(int n, const float *a, const float *b, float *c)
{
    __shared__ float tile_a[TILE][TILE];
    __shared__ float tile_b[TILE][TILE];
    int tx = threadIdx.x;
    int ty = threadIdx.y;
    int row = blockIdx.y * TILE + ty;
    int col = blockIdx.x * TILE + tx;

    float sum = 0;
    for (int t = 0; t < n; t += TILE) {
        tile_a[ty][tx] = a[row * n + t + tx];
        tile_b[ty][tx] = b[(t + ty) * n + col];
        __syncthreads();
        for (int k = 0; k < TILE; k++)
            sum += tile_a[ty][k] * tile_b[k][tx];
        __syncthreads();
    }
    c[row * n + col] = sum;
}

inline void describe_sgemm(Contest &contest, void (*kernel)(int, const float *, const float *, float *),
                           int side)
{
    const int n = 512;
    auto a = contest.input(random_floats(n * n, -1, 1));
    auto b = contest.input(random_floats(n * n, -1, 1));
    auto c = contest.output(std::vector<float>(n * n), {1e-5});
    contest.cuda = [=] {
        kernel<<<dim3(n / side, n / side), dim3(side, side)>>>(n, a.device, b.device, c.device);
    };
    contest.ispc = [=](Peer run) { run(n, a.host, b.host, c.host); };
    contest.ported = [=](OpenCl &cl) { cl.launch("ported", {n, n}, {side, side}, n, a, b, c); };
    contest.tuned = [=](OpenCl &cl) { cl.launch("tuned", {n / side, n / side}, {1, 1}, n, a, b, c); };
    contest.bound = {"fp32", 2.0 * n * n * n};
}
