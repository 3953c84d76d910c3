// thrust::sort beside std::sort on 10 million random 32-bit keys, in turns: sort ROUNDS
// It prints the best seconds of each.
#include "stopwatch.h"

#include <thrust/device_vector.h>
#include <thrust/sort.h>

#include <algorithm>
#include <cstdio>
#include <random>
#include <vector>

int main(int argc, char **argv)
{
    int rounds = argc == 2 ? std::atoi(argv[1]) : 0;
    if (rounds < 1)
        errx(EXIT_FAILURE, "usage: %s ROUNDS", argv[0]);
    std::vector<unsigned> keys(10'000'000), result(keys.size());
    std::generate(keys.begin(), keys.end(), std::mt19937());

    double cuda = INFINITY, host = INFINITY;
    for (int round = 0; round <= rounds; round++) {
        thrust::device_vector<unsigned> on_device = keys;
        double seconds = seconds_of_launch([&] { thrust::sort(on_device.begin(), on_device.end()); });
        if (round == 0) {
            std::printf("first %.9f\n", seconds); // with whatever has to be compiled
            continue;
        }
        cuda = std::min(cuda, seconds);
        std::vector<unsigned> on_host = keys;
        host = std::min(host, seconds_of([&] { std::sort(on_host.begin(), on_host.end()); }));
        thrust::copy(on_device.begin(), on_device.end(), result.begin());
        if (result != on_host)
            errx(EXIT_FAILURE, "thrust::sort and std::sort disagree");
    }
    std::printf("cuda %.9f\nhost %.9f\n", cuda, host);
}
