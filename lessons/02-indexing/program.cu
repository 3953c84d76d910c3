// Adds 1 to each of 1,000 numbers. Something is missing from the kernel.
#include "../course.cuh"

__global__ void add_one(int n, const int *in, int *out)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = in[i] + 1;
}

int main()
{
    const int n = 1000, threads = 256;
    const int blocks = (n + threads - 1) / threads;
    std::vector<int> numbers = whole_numbers<int>(n, 100);
    DeviceArray<int> in(numbers), out(n);
    add_one<<<blocks, threads>>>(n, in, out);

    Results results;
    results.compare("out", out, [&](int i) { return numbers[i] + 1; });
    return results.report();
}
