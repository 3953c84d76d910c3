// Set out[i] to in[i + 1] - in[i] for each i below COUNT, which is 1,048,576. The results are right, no warp
// wastes much, and yet it is slow. Find out what the SMs are short of.
#include "harness.cuh"

constexpr int THREADS = 64;
constexpr int ROOM = 10000; // plenty, for any size of block

__global__ void differences(const float *in, float *out)
{
    __shared__ float window[ROOM];
    int me = threadIdx.x, i = blockIdx.x * THREADS + me;
    window[me] = in[i];
    if (me == THREADS - 1)
        window[THREADS] = in[i + 1];
    __syncthreads();
    out[i] = window[me + 1] - window[me];
}

void take_differences(const float *in, float *out)
{
    differences<<<COUNT / THREADS, THREADS>>>(in, out);
}
