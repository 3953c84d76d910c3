// Multiply two square matrices whose SIDE is 128. All three lie in memory row after row. The results are
// right, but every multiply-add waits for two loads from global memory. Load each value less often.
#include "harness.cuh"

constexpr int TILE = 16;

__global__ void multiply(const float *a, const float *b, float *c)
{
    int row = blockIdx.y * TILE + threadIdx.y, column = blockIdx.x * TILE + threadIdx.x;
    float sum = 0;
    for (int k = 0; k < SIDE; k++)
        sum += a[row * SIDE + k] * b[k * SIDE + column];
    c[row * SIDE + column] = sum;
}

void multiply_matrices(const float *a, const float *b, float *c)
{
    multiply<<<dim3(SIDE / TILE, SIDE / TILE), dim3(TILE, TILE)>>>(a, b, c);
}
