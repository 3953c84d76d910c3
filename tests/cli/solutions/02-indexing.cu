#include "harness.cuh"

__global__ void mirror(int width, int height, const int *in, int *out)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < width && y < height)
        out[y * width + x] = in[y * width + (width - 1 - x)];
}

void mirror_image(int width, int height, const int *in, int *out)
{
    dim3 block(32, 8);
    dim3 grid((width + block.x - 1) / block.x, (height + block.y - 1) / block.y);
    mirror<<<grid, block>>>(width, height, in, out);
}
