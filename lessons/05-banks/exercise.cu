// Transpose a square matrix whose SIDE is 512. The loads are coalesced, and the stores are not. Coalesce both
// by way of a tile in shared memory, without a bank conflict.
#include "harness.cuh"

constexpr int TILE = 32;

__global__ void transpose(const float *in, float *out)
{
    int left = blockIdx.x * TILE, top = blockIdx.y * TILE; // the corner of this block's tile of `in`
    int x = threadIdx.x, y = threadIdx.y;
    out[(left + x) * SIDE + top + y] = in[(top + y) * SIDE + left + x];
}

void transpose_matrix(const float *in, float *out)
{
    transpose<<<dim3(SIDE / TILE, SIDE / TILE), dim3(TILE, TILE)>>>(in, out);
}
