// Set y to the lesser of a * x + y and a limit, for COUNT elements, which is 524,288. Each of these kernels
// is as good as it can be. Together they move far more bytes than the job needs.
#include "harness.cuh"

__global__ void scale(float a, const float *x, float *scaled)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    scaled[i] = a * x[i];
}

__global__ void add(const float *scaled, float *y)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    y[i] += scaled[i];
}

__global__ void clamp(float limit, float *y)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    y[i] = fminf(y[i], limit);
}

void update(float a, float limit, const float *x, float *y)
{
    DeviceArray<float> scaled(COUNT);
    scale<<<COUNT / 256, 256>>>(a, x, scaled);
    add<<<COUNT / 256, 256>>>(scaled, y);
    clamp<<<COUNT / 256, 256>>>(limit, y);
}
