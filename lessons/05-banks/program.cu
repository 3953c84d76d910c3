// A block fills a table in shared memory. Then lane k of every warp reads word STRIDE * k of it.
#include "../course.cuh"

constexpr int BLOCKS = 528, THREADS = 256, WORDS = 1280;

template <int STRIDE> __global__ void stride(int *out)
{
    __shared__ int table[WORDS];
    for (int word = threadIdx.x; word < WORDS; word += blockDim.x)
        table[word] = word * word;
    __syncthreads();

    int lane = threadIdx.x % 32;
    int value = table[STRIDE * lane];
    out[blockIdx.x * blockDim.x + threadIdx.x] = value;
}

int main()
{
    DeviceArray<int> out(BLOCKS * THREADS);
    stride<0><<<BLOCKS, THREADS>>>(out);
    stride<1><<<BLOCKS, THREADS>>>(out);
    stride<2><<<BLOCKS, THREADS>>>(out);
    stride<3><<<BLOCKS, THREADS>>>(out);
    stride<32><<<BLOCKS, THREADS>>>(out);
    stride<33><<<BLOCKS, THREADS>>>(out);
    must(cudaGetLastError());
    must(cudaDeviceSynchronize());
}
