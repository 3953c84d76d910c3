#include "harness.cuh"

constexpr int TILE = 16;

__global__ void multiply(const float *a, const float *b, float *c)
{
    __shared__ float of_a[TILE][TILE], of_b[TILE][TILE];
    int x = threadIdx.x, y = threadIdx.y;
    int row = blockIdx.y * TILE + y, column = blockIdx.x * TILE + x;
    float sum = 0;
    for (int start = 0; start < SIDE; start += TILE) {
        of_a[y][x] = a[row * SIDE + start + x];
        of_b[y][x] = b[(start + y) * SIDE + column];
        __syncthreads();
        for (int k = 0; k < TILE; k++)
            sum += of_a[y][k] * of_b[k][x];
        __syncthreads();
    }
    c[row * SIDE + column] = sum;
}

void multiply_matrices(const float *a, const float *b, float *c)
{
    multiply<<<dim3(SIDE / TILE, SIDE / TILE), dim3(TILE, TILE)>>>(a, b, c);
}
