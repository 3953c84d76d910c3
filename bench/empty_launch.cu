// Prints the median seconds of an empty launch with its synchronisation.
#include "stopwatch.h"

#include <algorithm>
#include <cstdio>
#include <vector>

__global__ void empty()
{
}

int main()
{
    std::vector<double> times(20000);
    for (double &time : times)
        time = seconds_of_launch([] { empty<<<1, 1>>>(); });
    std::sort(times.begin(), times.end());
    std::printf("cuda %.9f\n", times[times.size() / 2]);
}
