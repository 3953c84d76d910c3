// A whole program, to be timed from outside: launches COUNT BLOCKS
#include "check.h"

constexpr int BLOCK = 256;

__global__ void iterate(float *values)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float x = values[i];
    for (int step = 0; step < 100; step++)
        x = 3.7f * x * (1 - x);
    values[i] = x;
}

int main(int argc, char **argv)
{
    int count = argc == 3 ? std::atoi(argv[1]) : 0, blocks = argc == 3 ? std::atoi(argv[2]) : 0;
    if (count < 1 || blocks < 1)
        errx(EXIT_FAILURE, "usage: %s COUNT BLOCKS", argv[0]);
    float *values, first;
    check(cudaMalloc(&values, sizeof(float) * blocks * BLOCK));
    check(cudaMemset(values, 0x3e, sizeof(float) * blocks * BLOCK));
    for (int i = 0; i < count; i++)
        iterate<<<blocks, BLOCK>>>(values);
    check(cudaMemcpy(&first, values, sizeof first, cudaMemcpyDeviceToHost));
    return first > 0 && first < 1 ? EXIT_SUCCESS : EXIT_FAILURE;
}
