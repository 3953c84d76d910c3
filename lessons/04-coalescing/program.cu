// Five kernels in which each thread copies one float. They differ only in which float it reads.
#include "../course.cuh"

constexpr int BLOCKS = 528, THREADS = 256, COUNT = BLOCKS * THREADS;

__device__ int thread_number()
{
    return blockIdx.x * blockDim.x + threadIdx.x;
}

__global__ void in_order(const float *in, float *out)
{
    float value = in[thread_number()];
    out[thread_number()] = value;
}

__global__ void backwards(const float *in, float *out)
{
    float value = in[COUNT - 1 - thread_number()];
    out[thread_number()] = value;
}

__global__ void off_by_one(const float *in, float *out)
{
    float value = in[thread_number() + 1];
    out[thread_number()] = value;
}

__global__ void every_2nd(const float *in, float *out)
{
    float value = in[2 * thread_number()];
    out[thread_number()] = value;
}

__global__ void every_16th(const float *in, float *out)
{
    float value = in[16 * thread_number()];
    out[thread_number()] = value;
}

int main()
{
    DeviceArray<float> in(std::vector<float>(16 * COUNT)), out(COUNT);
    for (auto kernel : {in_order, backwards, off_by_one, every_2nd, every_16th})
        kernel<<<BLOCKS, THREADS>>>(in, out);
    must(cudaGetLastError());
    must(cudaDeviceSynchronize());
}
