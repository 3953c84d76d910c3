#include "harness.cuh"

__global__ void blend(const float *a, const float *b, float *out)
{
    for (int column = threadIdx.x; column < COLUMNS; column += blockDim.x) {
        int i = blockIdx.x * COLUMNS + column;
        out[i] = (a[i] + b[i]) / 2;
    }
}

void blend_images(const float *a, const float *b, float *out)
{
    blend<<<ROWS, 256>>>(a, b, out);
}
