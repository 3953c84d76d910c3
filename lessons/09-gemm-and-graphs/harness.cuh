// Gives the exercise its data and tests its results. The marking uses its own copy of this file.
#pragma once

#include "../course.cuh"

constexpr int SIDE = 128;

void multiply_matrices(const float *a, const float *b, float *c);

int main()
{
    std::vector<float> left = whole_numbers<float>(SIDE * SIDE, 9),
                       right = whole_numbers<float>(SIDE * SIDE, 9);
    DeviceArray<float> a(left), b(right), c(SIDE * SIDE);
    multiply_matrices(a, b, c);

    Results results;
    results.compare("c", c, [&](int i) {
        float sum = 0;
        for (int k = 0; k < SIDE; k++)
            sum += left[i / SIDE * SIDE + k] * right[k * SIDE + i % SIDE];
        return sum;
    });
    return results.report();
}
