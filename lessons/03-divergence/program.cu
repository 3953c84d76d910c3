// Three kernels in which each thread takes one of two long paths. They differ only in who takes which.
#include "../course.cuh"

constexpr int BLOCKS = 528, THREADS = 256, STEPS = 64;

__device__ void take_a_path(bool goes_left, unsigned *out)
{
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x, x = i;
    if (goes_left) {
        for (int step = 0; step < STEPS; step++)
            x = x * x + 1;
    } else {
        for (int step = 0; step < STEPS; step++)
            x = x * x + i;
    }
    out[i] = x;
}

__global__ void every_other_warp(unsigned *out)
{
    take_a_path(threadIdx.x / 32 % 2 == 0, out);
}

__global__ void every_other_thread(unsigned *out)
{
    take_a_path(threadIdx.x % 2 == 0, out);
}

__global__ void one_thread_in_32(unsigned *out)
{
    take_a_path(threadIdx.x % 32 == 0, out);
}

int main()
{
    DeviceArray<unsigned> out(BLOCKS * THREADS);
    every_other_warp<<<BLOCKS, THREADS>>>(out);
    every_other_thread<<<BLOCKS, THREADS>>>(out);
    one_thread_in_32<<<BLOCKS, THREADS>>>(out);
    must(cudaGetLastError());
    must(cudaDeviceSynchronize());
}
