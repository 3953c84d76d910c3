// Elements at even places are stirred, and those at odd places shaken. The results are right: keep them so,
// and keep every lane busy. COUNT is 32,768.
#include "harness.cuh"

__global__ void scramble(const unsigned *in, unsigned *out)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i % 2 == 0)
        out[i] = stir(in[i]);
    else
        out[i] = shake(in[i]);
}

void scramble_all(const unsigned *in, unsigned *out)
{
    scramble<<<COUNT / 256, 256>>>(in, out);
}
