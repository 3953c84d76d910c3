// Reverse a signal of COUNT samples, which is 262,144, and adjust its level. This is right on a B200, and
// does not even start on a G80. Make one kernel that is right and fast on both.
#include "harness.cuh"

constexpr int BLOCKS = 8, THREADS = 1024;

__global__ void flip(const float *in, float *out)
{
    for (int first = blockIdx.x * THREADS; first < COUNT; first += BLOCKS * THREADS) {
        int i = first + threadIdx.x;
        out[i] = in[COUNT - 1 - i] * 0.75 + 0.125;
    }
}

void flip_signal(const float *in, float *out)
{
    flip<<<BLOCKS, THREADS>>>(in, out);
}
