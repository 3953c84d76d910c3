// Gives the exercise its data and tests its results. The marking uses its own copy of this file.
#pragma once

#include "../course.cuh"

constexpr int COUNT = 1 << 19;

void update(float a, float limit, const float *x, float *y);

int main()
{
    const float a = 3, limit = 300;
    std::vector<float> xs = whole_numbers<float>(COUNT, 100), ys = whole_numbers<float>(COUNT, 100);
    DeviceArray<float> x(xs), y(ys);
    update(a, limit, x, y);

    Results results;
    results.compare("y", y, [&](int i) { return fminf(a * xs[i] + ys[i], limit); });
    return results.report();
}
