// Runs of awkward sizes, chosen by the argument.
#include "../../../examples/profile/buffer.cuh"

__global__ void add_one(int *counts)
{
    counts[thread_index()]++;
}

__global__ void nothing()
{
}

// No two warps do the same, so nothing in its recording repeats.
__global__ void wander(unsigned *out, int trips)
{
    unsigned x = thread_index() * 2654435761U;
    for (int trip = x % trips; trip > 0; trip--)
        if ((x = x * 1664525 + 1013904223) >> 31)
            out[x % 1024] = x;
}

__global__ void wait_for_ever(volatile int *flag)
{
    while (!*flag)
        continue;
}

int main(int, char **argv)
{
    Buffer<int> counts(1 << 25);
    Buffer<unsigned> out(1024);
    auto is = [&](const char *name) { return strcmp(argv[1], name) == 0; };
    for (int i = 0; is("launches") && i < 100000; i++)
        add_one<<<1, 32>>>(counts);
    for (int threads = 1; is("kernels") && threads <= 1024; threads++)
        add_one<<<1, threads>>>(counts);
    for (int threads = 32; is("recordings") && threads < 32 + 200; threads++)
        wander<<<6, threads>>>(out, 60);
    for (int i = 0; is("growth") && i < 7; i++)
        add_one<<<i == 5 ? 40 : 2, 64>>>(counts);
    if (is("grid"))
        wander<<<1 << 16, 256>>>(out, 4);
    if (is("deadlock"))
        wait_for_ever<<<1, 1>>>(counts);
    if (is("empty"))
        nothing<<<1, 1>>>();
    if (is("loop"))
        wander<<<1, 32>>>(out, 20000);
    CHECK(cudaDeviceSynchronize());
    return is("failure") ? 3 : 0;
}
