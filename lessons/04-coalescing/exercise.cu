// Average two images of 256 ROWS and 1,024 COLUMNS. The work is shared out as it would be on a CPU, a row to
// a thread. The results are right: keep them so, and waste no memory traffic.
#include "harness.cuh"

__global__ void blend(const float *a, const float *b, float *out)
{
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    for (int column = 0; column < COLUMNS; column++) {
        int i = row * COLUMNS + column;
        out[i] = (a[i] + b[i]) / 2;
    }
}

void blend_images(const float *a, const float *b, float *out)
{
    blend<<<ROWS / 64, 64>>>(a, b, out);
}
