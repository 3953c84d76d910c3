// The first thread of each warp says how many lanes the warp has. must() stops the program if a call fails.
#include "../course.cuh"

constexpr int BLOCKS = 2, THREADS = 48;

__global__ void roll_call(int *numbers)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    numbers[i] = i;

    int warp = threadIdx.x / warpSize, lane = threadIdx.x % warpSize;
    int lanes = __popc(__activemask()); // the mask has a bit for each lane that is here
    if (lane == 0)
        printf("block %d, warp %d: %d lanes, from thread %d of the grid\n", blockIdx.x, warp, lanes, i);
}

int main()
{
    int numbers[BLOCKS * THREADS], *device_numbers;
    must(cudaMalloc(&device_numbers, sizeof numbers));

    roll_call<<<BLOCKS, THREADS>>>(device_numbers);
    must(cudaGetLastError());

    // The launch returned at once. This copy waits for the kernel to end.
    must(cudaMemcpy(numbers, device_numbers, sizeof numbers, cudaMemcpyDeviceToHost));
    printf("The last thread wrote %d.\n", numbers[BLOCKS * THREADS - 1]);
    must(cudaFree(device_numbers));
}
