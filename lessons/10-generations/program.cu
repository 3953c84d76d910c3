// Two kernels to run on GPUs of every age, and the first again as vector code for the CPU.
#include "../course.cuh"

constexpr int COUNT = 1 << 21, THREADS = 256;

__global__ void fold(const int *in, int *out)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int x = in[i];
    if (x > 50)
        x = 100 - x;
    out[i] = x;
}

// It reads from one element further on.
__global__ void fold_next(const int *in, int *out)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int x = in[i + 1];
    out[i] = x > 50 ? 100 - x : x;
}

// A variable of the kernel, with a value for each lane of a warp. The compiler cuts it into the CPU's
// vectors.
typedef int Lanes __attribute__((vector_size(32 * sizeof(int))));

void fold_on_cpu(const int *in, int *out)
{
    for (int i = 0; i < COUNT; i += 32) { // the grid is a loop over warps
        Lanes x;
        memcpy(&x, &in[i], sizeof x); // a coalesced load is a vector load
        Lanes mask = x > 50;          // a branch is a mask: all ones in the lanes that take it
        x = (mask & (100 - x)) | (~mask & x);
        memcpy(&out[i], &x, sizeof x);
    }
}

int main()
{
    std::vector<int> numbers = whole_numbers<int>(COUNT + 1, 100), from_cpu(COUNT);
    DeviceArray<int> in(numbers), copy(numbers), out(COUNT), other_out(COUNT);
    fold<<<COUNT / THREADS, THREADS>>>(in, out);
    fold_next<<<COUNT / THREADS, THREADS>>>(copy, other_out);
    fold_on_cpu(numbers.data(), from_cpu.data());

    Results results;
    results.compare("out", out, [&](int i) { return from_cpu[i]; });
    return results.report();
}
