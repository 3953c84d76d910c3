// Three kernels, each run by one block. Two of them have a race.
#include "../course.cuh"

constexpr int THREADS = 64;

__global__ void count_plainly(int *counter)
{
    *counter += 1;
}

__global__ void count_atomically(int *counter)
{
    atomicAdd(counter, 1);
}

__global__ void ask_neighbour(int *out)
{
    __shared__ int notes[THREADS];
    int me = threadIdx.x;
    notes[me] = me;
    out[me] = notes[me > 0 ? me - 1 : 0];
}

int main()
{
    DeviceArray<int> plain(std::vector<int>{0}), atomic(std::vector<int>{0}), out(THREADS);
    count_plainly<<<1, THREADS>>>(plain);
    count_atomically<<<1, THREADS>>>(atomic);
    ask_neighbour<<<1, THREADS>>>(out);

    printf("count_plainly: %d\n", plain.download()[0]);
    printf("count_atomically: %d\n", atomic.download()[0]);
    printf("ask_neighbour: ");
    Results results;
    results.compare("out", out, [](int i) { return i > 0 ? i - 1 : 0; });
    return results.report();
}
