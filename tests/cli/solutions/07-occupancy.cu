#include "harness.cuh"

constexpr int THREADS = 256;
constexpr int ROOM = THREADS + 1;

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
