// Gives the exercise its data and tests its results. The marking uses its own copy of this file.
#pragma once

#include "../course.cuh"

constexpr int COUNT = 32768, ROUNDS = 32;

__host__ __device__ inline unsigned stir(unsigned x)
{
    for (int round = 0; round < ROUNDS; round++)
        x = (x ^ x >> 7) * 40503;
    return x;
}

__host__ __device__ inline unsigned shake(unsigned x)
{
    for (int round = 0; round < ROUNDS; round++)
        x = (x + 77) ^ x << 5;
    return x;
}

void scramble_all(const unsigned *in, unsigned *out);

int main()
{
    std::vector<unsigned> numbers = whole_numbers<unsigned>(COUNT, 1000000);
    DeviceArray<unsigned> in(numbers), out(COUNT);
    scramble_all(in, out);

    Results results;
    results.compare("out", out, [&](int i) { return i % 2 == 0 ? stir(numbers[i]) : shake(numbers[i]); });
    return results.report();
}
