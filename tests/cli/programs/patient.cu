// patient FORM runs one block until the JIT has listed code of that form for perf, and a good while longer.
// For the general form, the block counts its start at once, so it must not start again.
#include <cstdio>
#include <fstream>
#include <sstream>
#include <string>
#include <unistd.h>

enum { THREADS = 32, TRIPS = 20'000'000 };

__managed__ volatile int may_end;
__managed__ unsigned starts, results[THREADS];

__host__ __device__ unsigned scramble(unsigned seed)
{
    for (int trip = 0; trip < TRIPS; trip++)
        seed = seed * 1664525 + (seed >> 7) + 1;
    return seed;
}

__global__ void wait_and_work(bool counts_at_once)
{
    if (counts_at_once)
        atomicAdd(&starts, 1);
    while (!may_end) {
    }
    results[threadIdx.x] = scramble(threadIdx.x);
    if (!counts_at_once)
        atomicAdd(&starts, 1);
}

static bool is_listed(const std::string &path, const std::string &form)
{
    std::stringstream map;
    map << std::ifstream(path).rdbuf();
    return map.str().find("[" + form) != std::string::npos;
}

int main(int, char **arguments)
{
    std::string form = arguments[1], path = "/tmp/perf-" + std::to_string(getpid()) + ".map";
    wait_and_work<<<1, THREADS>>>(form == "general");
    while (!is_listed(path, form))
        usleep(1000);
    may_end = 1;
    cudaDeviceSynchronize();
    printf("%d %u %s\n", getpid(), starts, results[5] == scramble(5) ? "right" : "wrong");
}
