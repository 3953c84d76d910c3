// Gives the exercise its data and tests its results. The marking uses its own copy of this file.
#pragma once

#include "../course.cuh"

constexpr int COUNT = 1 << 20;

// `in` has one element more than `out`.
void take_differences(const float *in, float *out);

int main()
{
    std::vector<float> samples = whole_numbers<float>(COUNT + 1, 1000);
    DeviceArray<float> in(samples), out(COUNT);
    take_differences(in, out);

    Results results;
    results.compare("out", out, [&](int i) { return samples[i + 1] - samples[i]; });
    return results.report();
}
