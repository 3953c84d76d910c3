// Gives the exercise its data and tests its results. The marking uses its own copy of this file.
#pragma once

#include "../course.cuh"

constexpr int SIDE = 512;

void transpose_matrix(const float *in, float *out);

int main()
{
    std::vector<float> matrix = whole_numbers<float>(SIDE * SIDE, 1000000);
    DeviceArray<float> in(matrix), out(matrix.size());
    transpose_matrix(in, out);

    Results results;
    results.compare("out", out, [&](int i) { return matrix[i % SIDE * SIDE + i / SIDE]; });
    return results.report();
}
