// Gives the exercise its data and tests its results. The marking uses its own copy of this file.
#pragma once

#include "../course.cuh"

constexpr int COUNT = 65536;

void add_up(const int *in, int *total);

int main()
{
    std::vector<int> numbers = whole_numbers<int>(COUNT, 100);
    DeviceArray<int> in(numbers), total(std::vector<int>{0});
    add_up(in, total);

    int sum = 0;
    for (int number : numbers)
        sum += number;
    Results results;
    results.compare("total", total, [&](int) { return sum; });
    return results.report();
}
