// Gives the exercise its data and tests its results. The marking uses its own copy of this file.
#pragma once

#include "../course.cuh"

constexpr int ROWS = 256, COLUMNS = 1024;

void blend_images(const float *a, const float *b, float *out);

int main()
{
    std::vector<float> first = whole_numbers<float>(ROWS * COLUMNS, 255);
    std::vector<float> second = whole_numbers<float>(ROWS * COLUMNS, 255);
    DeviceArray<float> a(first), b(second), out(ROWS * COLUMNS);
    blend_images(a, b, out);

    Results results;
    results.compare("out", out, [&](int i) { return (first[i] + second[i]) / 2; });
    return results.report();
}
