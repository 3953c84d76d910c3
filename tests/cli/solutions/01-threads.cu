#include "harness.cuh"

__global__ void square(int *squares)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    squares[i] = i * i;
}

void write_squares(int *squares)
{
    square<<<COUNT / 128, 128>>>(squares);
}
