// Each line that ends in a label is treated in one way.
#include <cstdio>

__global__ void accesses(float *out, const float *in, const int *index, int *counts)
{
    __shared__ int bins[64];
    int i = blockIdx.x * blockDim.x + threadIdx.x; // index
    float a = in[i];                               // dense
    float b = in[blockIdx.x];                      // uniform
    float c = in[2 * i];                           // pairs
    float d = in[100 * i];                         // far
    int j = index[i];
    float e = in[j];               // indirect
    float sum = a * b + c * d + e; // arithmetic
    out[i] = sum;                  // store
    out[j + 64] = sum;             // scattered
    bins[threadIdx.x] = 0;
    __syncthreads();
    atomicAdd(&bins[j], 2); // shared
    __syncthreads();
    atomicMax(&counts[j], bins[i]); // global
}

__device__ __noinline__ int depth(int n)
{
    return n < 2 ? n : depth(n - 1) + depth(n - 2);
}

__global__ void recursive(int *out)
{
    out[threadIdx.x] = depth(threadIdx.x % 8);
}

__global__ void square(float *out)
{
    out[threadIdx.y * 100 + threadIdx.x] = 1; // rows
}

__global__ void plane(float *out)
{
    out[threadIdx.y * 100 + blockIdx.x * blockDim.x + threadIdx.x] = 1;
}

__global__ void ragged(float *out, const float *in, const int *starts)
{
    float sum = 0;
#pragma unroll 1
    for (int j = starts[threadIdx.x]; j < starts[threadIdx.x + 1]; j++)
        sum += in[j]; // own
    out[threadIdx.x] = sum;
}

int main()
{
    float *out, *in;
    int *index, *counts;
    cudaMalloc(&out, 1 << 16);
    cudaMalloc(&in, 1 << 16);
    cudaMalloc(&index, 256);
    cudaMalloc(&counts, 256);
    cudaMemset(index, 0, 256);
    accesses<<<1, 64>>>(out, in, index, counts);
    recursive<<<1, 32>>>(counts);
    square<<<1, dim3(8, 8)>>>(out);
    square<<<1, dim3(32, 2)>>>(out);
    plane<<<4, dim3(8, 8)>>>(out);
    ragged<<<1, 32>>>(out, in, index);
    puts(cudaGetErrorName(cudaDeviceSynchronize()));
    return 3;
}
