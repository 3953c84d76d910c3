// Bitonic sort of 128K keys, a thread for each pair. Short strides run in shared memory, long ones are
// launches.
#include "contest.h"

constexpr int THREADS = 512;
constexpr int CHUNK = 2 * THREADS;

__device__ void order_pair(unsigned *keys, int pair, int stride, bool descending)
{
    int low = 2 * pair - (pair & (stride - 1));
    unsigned a = keys[low];
    unsigned b = keys[low + stride];
    if ((a > b) != descending) {
        keys[low] = b;
        keys[low + stride] = a;
    }
}

// The strides within a chunk, for the runs of each size from first_size to last_size.
__global__ void bitonic_shared(int first_size, int last_size, const unsigned *in, unsigned *out)
{
    __shared__ unsigned keys[CHUNK];
    int i = blockIdx.x * CHUNK + threadIdx.x;
    int pair = blockIdx.x * THREADS + threadIdx.x;
    keys[threadIdx.x] = in[i];
    keys[threadIdx.x + THREADS] = in[i + THREADS];
    for (int size = first_size; size <= last_size; size *= 2) {
        for (int stride = min(size / 2, THREADS); stride > 0; stride /= 2) {
            __syncthreads();
            order_pair(keys, threadIdx.x, stride, pair & (size / 2));
        }
    }
    __syncthreads();
    out[i] = keys[threadIdx.x];
    out[i + THREADS] = keys[threadIdx.x + THREADS];
}

__global__ void bitonic_global(int size, int stride, unsigned *keys)
{
    int pair = blockIdx.x * blockDim.x + threadIdx.x;
    order_pair(keys, pair, stride, pair & (size / 2));
}

void describe(Contest &contest)
{
    const int n = 1 << 17;
    auto in = contest.input(random_words(n));
    auto out = contest.output(std::vector<unsigned>(n));
    contest.cuda = [=] {
        bitonic_shared<<<n / CHUNK, THREADS>>>(2, CHUNK, in.device, out.device);
        for (int size = 2 * CHUNK; size <= n; size *= 2) {
            for (int stride = size / 2; stride >= CHUNK; stride /= 2)
                bitonic_global<<<n / 2 / 256, 256>>>(size, stride, out.device);
            bitonic_shared<<<n / CHUNK, THREADS>>>(size, size, out.device, out.device);
        }
    };
    contest.ispc = [=](Peer run) { run(n, in.host, out.host); };
    contest.ported = [=](OpenCl &cl) {
        cl.launch("ported_within", {n / 2}, {THREADS}, 2, CHUNK, in, out);
        for (int size = 2 * CHUNK; size <= n; size *= 2) {
            for (int stride = size / 2; stride >= CHUNK; stride /= 2)
                cl.launch("ported_across", {n / 2}, {256}, size, stride, out);
            cl.launch("ported_within", {n / 2}, {THREADS}, size, size, out, out);
        }
    };
    contest.tuned = [=](OpenCl &cl) {
        const int chunk = 16384;
        cl.launch("tuned_within", {n / chunk}, {1}, chunk, 2, chunk, in, out);
        for (int size = 2 * chunk; size <= n; size *= 2) {
            for (int stride = size / 2; stride >= chunk; stride /= 2)
                cl.launch("tuned_across", {n / 32}, {256}, size, stride, out);
            cl.launch("tuned_within", {n / chunk}, {1}, chunk, size, size, out, out);
        }
    };
    contest.bound = {"int32", 153.0 * n}; // a minimum or a maximum for each key in each of 17 * 18 / 2 steps
}
