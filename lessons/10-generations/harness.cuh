// Gives the exercise its data and tests its results. The marking uses its own copy of this file.
#pragma once

#include "../course.cuh"

constexpr int COUNT = 1 << 18;

void flip_signal(const float *in, float *out);

int main()
{
    std::vector<float> samples = whole_numbers<float>(COUNT, 1000);
    DeviceArray<float> in(samples), out(COUNT);
    flip_signal(in, out);

    Results results;
    results.compare("out", out, [&](int i) { return samples[COUNT - 1 - i] * 0.75f + 0.125f; });
    return results.report();
}
