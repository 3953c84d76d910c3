#include "harness.cuh"

__global__ void scramble(const unsigned *in, unsigned *out)
{
    int even = 2 * (blockIdx.x * blockDim.x + threadIdx.x);
    out[even] = stir(in[even]);
    out[even + 1] = shake(in[even + 1]);
}

void scramble_all(const unsigned *in, unsigned *out)
{
    scramble<<<COUNT / 2 / 256, 256>>>(in, out);
}
