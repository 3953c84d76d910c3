// SAXPY, y = a * x + y, and then the same traffic with more and more arithmetic.
#include "../course.cuh"

constexpr int COUNT = 1 << 21, THREADS = 256;

__global__ void saxpy(float a, const float *x, float *y)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    y[i] = a * x[i] + y[i];
}

template <int TIMES> __global__ void repeated(float a, const float *x, float *y)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float value = x[i], addend = y[i];
#pragma unroll
    for (int time = 0; time < TIMES; time++)
        value = a * value + addend;
    y[i] = value;
}

void run(void kernel(float, const float *, float *), const std::vector<float> &ones)
{
    DeviceArray<float> x(ones), y(ones);
    kernel<<<COUNT / THREADS, THREADS>>>(0.5f, x, y);
    must(cudaGetLastError());
    must(cudaDeviceSynchronize());
}

int main()
{
    std::vector<float> ones(COUNT, 1);
    run(saxpy, ones);
    run(repeated<32>, ones);
    run(repeated<256>, ones);
}
