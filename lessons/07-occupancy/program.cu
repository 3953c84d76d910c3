// The same 4 million loads, shared among more and more warps. A thread's next load needs its last one's
// value.
#include "../course.cuh"

constexpr int SMS = 80; // of the V100
constexpr int COUNT = SMS * 64 * 32 * 24;

// Every jump is 0, but the compiler cannot know that.
template <int WARPS> __global__ void chase(const int *jumps, int *ends)
{
    int me = blockIdx.x * blockDim.x + threadIdx.x, at = me;
    while (at < COUNT)
        at += gridDim.x * blockDim.x + jumps[at];
    ends[me] = at;
}

template <int WARPS> void run_with(const std::vector<int> &zeros)
{
    DeviceArray<int> jumps(zeros), ends(SMS * WARPS * 32);
    chase<WARPS><<<SMS * WARPS / 2, 64>>>(jumps, ends);
    must(cudaGetLastError());
    must(cudaDeviceSynchronize());
}

int main()
{
    std::vector<int> zeros(COUNT);
    run_with<2>(zeros);
    run_with<4>(zeros);
    run_with<16>(zeros);
    run_with<32>(zeros);
    run_with<64>(zeros);
}
