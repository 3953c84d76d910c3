// Mirror an image from left to right. It lies in memory row after row, and may have any size.
#include "harness.cuh"

__global__ void mirror(int width, int height, const int *in, int *out)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    out[y * width + x] = in[y * height + (width - 1 - x)];
}

void mirror_image(int width, int height, const int *in, int *out)
{
    dim3 block(32, 8);
    dim3 grid(width / block.x, height / block.y);
    mirror<<<grid, block>>>(width, height, in, out);
}
