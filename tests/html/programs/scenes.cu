// Kernels whose every figure can be worked out by hand.
#include "../../../examples/profile/buffer.cuh"

constexpr int SIDE = 32, BLOCKS = 300, THREADS = 100, COUNT = BLOCKS * THREADS - 2;

// Warps 0 and 4 share a scheduler. One waits for a load while the other has sums to do.
__global__ void hide(const float *in, float *out)
{
    float x = threadIdx.x;
    if (threadIdx.x < 32) {
        x += in[threadIdx.x];
    } else {
#pragma unroll
        for (int i = 0; i < 100; i++)
            x = x * 0.5F + 1;
    }
    out[threadIdx.x] = x;
}

__global__ void stride(const float *in, float *out)
{
    float value = in[thread_index() * 4];
    out[thread_index()] = value * 3 + 1;
}

__global__ void columns(float *out)
{
    __shared__ float tile[SIDE][SIDE];
    tile[threadIdx.y][threadIdx.x] = threadIdx.x;
    __syncthreads();
    float value = tile[threadIdx.x][threadIdx.y];
    out[threadIdx.y * SIDE + threadIdx.x] = value;
}

// Only block 7 has a ragged loop: lane k of its second warp goes round k times.
__global__ void ragged(float *out, int count)
{
    if (thread_index() >= count)
        return;
    int trips = blockIdx.x == 7 && threadIdx.x / 32 == 1 ? threadIdx.x % 32 : 1;
    float x = 0;
#pragma unroll 1
    for (int trip = 0; trip < trips; trip++)
        x = x * 2 + 1;
    out[thread_index()] = x;
}

int main()
{
    Buffer<float> in(BLOCKS * 256 * 4), out(BLOCKS * 256);
    hide<<<1, 160>>>(in, out);
    stride<<<BLOCKS, 256>>>(in, out);
    columns<<<1, dim3(SIDE, SIDE)>>>(out);
    ragged<<<BLOCKS, THREADS>>>(out, COUNT);
    return out.to_host()[0] == 1 ? EXIT_SUCCESS : EXIT_FAILURE;
}
