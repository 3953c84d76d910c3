// Add COUNT numbers, which is 65,536, to *total, which begins at 0. Each block folds its numbers in half
// until one is left. The arithmetic is right, but nothing puts the threads' steps in order.
#include "harness.cuh"

constexpr int THREADS = 256;

__global__ void sum(const int *in, int *total)
{
    __shared__ int partial[THREADS];
    int me = threadIdx.x;
    partial[me] = in[blockIdx.x * THREADS + me];
    for (int half = THREADS / 2; half > 0; half /= 2) {
        if (me < half)
            partial[me] += partial[me + half];
    }
    if (me == 0)
        *total += partial[0];
}

void add_up(const int *in, int *total)
{
    sum<<<COUNT / THREADS, THREADS>>>(in, total);
}
