// Gives the exercise its data and tests its results. The marking uses its own copy of this file.
#pragma once

#include "../course.cuh"

constexpr int COUNT = 1920;

void write_squares(int *squares);

int main()
{
    DeviceArray<int> squares(COUNT);
    write_squares(squares);

    Results results;
    results.compare("squares", squares, [](int i) { return i * i; });
    return results.report();
}
