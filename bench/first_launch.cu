// Prints the seconds of a kernel's first launch, which compiles it or loads it: first_launch [primed]
// STEPS sets the kernel's length. When primed, another kernel has already started the JIT.
#include "stopwatch.h"

#include <cstdio>

constexpr int BLOCK = 256;

__global__ void primer()
{
}

// Loads, arithmetic and divergent stores, with an exchange across a barrier in every eighth step.
__global__ void subject(const unsigned *table, float *out)
{
    __shared__ float shared[STEPS / 8 + 1][BLOCK];
    unsigned state = table[threadIdx.x];
    float sum = 0;
#pragma unroll
    for (int step = 0; step < STEPS; step++) {
        state = state * 1664525 + table[step * BLOCK + threadIdx.x];
        state ^= state >> 15;
        sum = fmaxf(sum * 0.5f + state, step);
        if (state % 4 == 1)
            out[step * BLOCK + threadIdx.x] = sum;
        if (step % 8 == 0) {
            shared[step / 8][threadIdx.x] = sum;
            __syncthreads();
            sum += shared[step / 8][(threadIdx.x + 1) % BLOCK];
        }
    }
    out[threadIdx.x] = sum;
}

int main(int argc, char **)
{
    unsigned *table;
    float *out;
    check(cudaMalloc(&table, STEPS * BLOCK * sizeof *table));
    check(cudaMalloc(&out, STEPS * BLOCK * sizeof *out));
    check(cudaMemset(table, 1, STEPS * BLOCK * sizeof *table));
    if (argc > 1)
        seconds_of_launch([] { primer<<<1, 1>>>(); });
    std::printf("cuda %.9f\n", seconds_of_launch([&] { subject<<<1, BLOCK>>>(table, out); }));
}
