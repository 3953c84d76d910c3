// Runs a kernel, then prints its process's number and its map of memory.
#include <cstdio>
#include <fstream>
#include <iostream>
#include <unistd.h>

namespace shapes
{
template <typename T> __global__ void scale(T *data, int n)
{
    if (threadIdx.x < n)
        data[threadIdx.x] = fmaf(data[threadIdx.x], 3, 1);
}
} // namespace shapes

int main()
{
    float *data;
    cudaMalloc(&data, 64 * sizeof *data);
    shapes::scale<<<1, 64>>>(data, 50);
    if (cudaDeviceSynchronize() != cudaSuccess)
        return 1;
    std::cout << getpid() << '\n' << std::ifstream("/proc/self/maps").rdbuf();
}
