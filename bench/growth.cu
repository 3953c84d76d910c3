// A kernel over data of a given size, with a grid to match: growth update|sum MEBIBYTES
// It prints the seconds of its fastest launch.
#include "stopwatch.h"

#include <algorithm>
#include <cstdio>
#include <string>

constexpr int BLOCK = 256, LAUNCHES = 6;

__global__ void update(int n, float *data)
{
    if (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n)
        data[i] += 2 * data[n + i];
}

// With barriers and shared memory, a block has state that an engine could keep for too long.
__global__ void sum(float *data)
{
    __shared__ float partial[BLOCK];
    data += blockIdx.x * BLOCK;
    partial[threadIdx.x] = data[threadIdx.x];
    for (int stride = BLOCK / 2; stride > 0; stride /= 2) {
        __syncthreads();
        if (threadIdx.x < stride)
            partial[threadIdx.x] += partial[threadIdx.x + stride];
    }
    if (threadIdx.x == 0)
        data[0] = partial[0];
}

int main(int argc, char **argv)
{
    std::string shape = argc == 3 ? argv[1] : "";
    int mebibytes = argc == 3 ? std::atoi(argv[2]) : 0;
    if ((shape != "update" && shape != "sum") || mebibytes < 1 || mebibytes > 4096)
        errx(EXIT_FAILURE, "usage: %s update|sum MEBIBYTES, up to 4096", argv[0]);
    int n = mebibytes << 18;
    float *data;
    check(cudaMalloc(&data, n * sizeof(float)));
    check(cudaMemset(data, 0x3c, n * sizeof(float)));

    auto launch = [&] {
        if (shape == "update")
            update<<<n / 2 / BLOCK, BLOCK>>>(n / 2, data);
        else
            sum<<<n / BLOCK, BLOCK>>>(data);
    };
    double best = INFINITY;
    for (int i = 0; i < LAUNCHES; i++)
        best = std::min(best, seconds_of_launch(launch));
    std::printf("cuda %.9f\n", best);
}
