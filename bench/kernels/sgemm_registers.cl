#include "vectors.clh"

#define TILE 128
#define DEPTH 8
#define PATCH 8
#define THREADS 256

kernel void ported(int n, global const float *a, global const float *b, global float *c)
{
    local float tile_a[DEPTH][TILE], tile_b[DEPTH][TILE];
    int id = get_local_id(0), left = get_group_id(0) * TILE, top = get_group_id(1) * TILE;
    int row = id / (TILE / PATCH) * PATCH, col = id % (TILE / PATCH) * PATCH;
    float8 sums[PATCH] = {0};
    for (int t = 0; t < n; t += DEPTH) {
#pragma unroll
        for (int first = 0; first < TILE * DEPTH; first += THREADS) {
            int i = first + id;
            tile_a[i % DEPTH][i / DEPTH] = a[(top + i / DEPTH) * n + t + i % DEPTH];
            tile_b[i / TILE][i % TILE] = b[(t + i / TILE) * n + left + i % TILE];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
        for (int k = 0; k < DEPTH; k++)
#pragma unroll
            for (int y = 0; y < PATCH; y++)
                sums[y] += tile_a[k][row + y] * vload8(0, &tile_b[k][col]);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
#pragma unroll
    for (int y = 0; y < PATCH; y++)
        vstore8(sums[y], 0, c + (top + row + y) * n + left + col);
}

// An item packs a strip of B, and passes it by TILE rows of A, eight at a time. n is at most 512.
WIDE
kernel void tuned(int n, global const float *a, global const float *b, global float *c)
{
    float16 strip[512];
    int left = get_global_id(0) * 16, top = get_global_id(1) * TILE;
    for (int k = 0; k < n; k++)
        strip[k] = AT16(b + k * n + left);
    for (long y = top; y < top + TILE; y += PATCH) {
        float16 sums[PATCH] = {0};
        for (long k = 0; k < n; k++)
#pragma unroll
            for (int i = 0; i < PATCH; i++)
                sums[i] += a[(y + i) * n + k] * strip[k];
#pragma unroll
        for (int i = 0; i < PATCH; i++)
            AT16(c + (y + i) * n + left) = sums[i];
    }
}
