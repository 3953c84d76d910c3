#include "harness.cuh"

__global__ void clamped_saxpy(float a, float limit, const float *x, float *y)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    y[i] = fminf(a * x[i] + y[i], limit);
}

void update(float a, float limit, const float *x, float *y)
{
    clamped_saxpy<<<COUNT / 256, 256>>>(a, limit, x, y);
}
