#include "harness.cuh"

constexpr int THREADS = 256;

__global__ void flip(const float *in, float *out)
{
    __shared__ float piece[THREADS];
    int me = threadIdx.x, first = blockIdx.x * THREADS;
    piece[me] = in[COUNT - THREADS - first + me];
    __syncthreads();
    out[first + me] = piece[THREADS - 1 - me] * 0.75f + 0.125f;
}

void flip_signal(const float *in, float *out)
{
    flip<<<COUNT / THREADS, THREADS>>>(in, out);
}
