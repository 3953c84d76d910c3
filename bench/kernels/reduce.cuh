// Reductions by shuffles, over a warp and over a block of whole warps. Every thread gets the result.
#pragma once

constexpr unsigned FULL_WARP = 0xffffffff;

struct Sum {
    static constexpr float IDENTITY = 0;
    __device__ float operator()(float a, float b) const
    {
        return a + b;
    }
};

struct Max {
    static constexpr float IDENTITY = -INFINITY;
    __device__ float operator()(float a, float b) const
    {
        return fmaxf(a, b);
    }
};

template <typename Op> __device__ float warp_reduce(float value, Op op)
{
    for (int offset = 16; offset > 0; offset /= 2)
        value = op(value, __shfl_xor_sync(FULL_WARP, value, offset));
    return value;
}

template <typename Op> __device__ float block_reduce(float value, Op op)
{
    __shared__ float partial[32];
    int lane = threadIdx.x % 32;
    value = warp_reduce(value, op);
    if (lane == 0)
        partial[threadIdx.x / 32] = value;
    __syncthreads();
    return warp_reduce(lane < blockDim.x / 32 ? partial[lane] : Op::IDENTITY, op);
}
