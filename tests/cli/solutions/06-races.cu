#include "harness.cuh"

constexpr int THREADS = 256;

__global__ void sum(const int *in, int *total)
{
    __shared__ int partial[THREADS];
    int me = threadIdx.x;
    partial[me] = in[blockIdx.x * THREADS + me];
    for (int half = THREADS / 2; half > 0; half /= 2) {
        __syncthreads();
        if (me < half)
            partial[me] += partial[me + half];
    }
    if (me == 0)
        atomicAdd(total, partial[0]);
}

void add_up(const int *in, int *total)
{
    sum<<<COUNT / THREADS, THREADS>>>(in, total);
}
