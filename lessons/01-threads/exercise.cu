// Set squares[i] to i * i for each i below COUNT, which is 1,920. Use a thread for each, and no spare lane.
#include "harness.cuh"

__global__ void square(int *squares)
{
    int i = threadIdx.x;
    squares[i] = i * i;
}

void write_squares(int *squares)
{
    square<<<40, 48>>>(squares);
}
