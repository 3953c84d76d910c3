// Gives the exercise its data and tests its results. The marking uses its own copy of this file.
#pragma once

#include "../course.cuh"

void mirror_image(int width, int height, const int *in, int *out);

static void try_image(Results &results, int width, int height)
{
    std::vector<int> pixels = whole_numbers<int>(width * height, 255);
    DeviceArray<int> in(pixels), out(pixels.size());
    mirror_image(width, height, in, out);

    char name[64];
    snprintf(name, sizeof name, "in the %d x %d image, out", width, height);
    results.compare(name, out, [&](int i) { return pixels[i / width * width + width - 1 - i % width]; });
}

int main()
{
    Results results;
    try_image(results, 64, 64);
    try_image(results, 250, 70);
    try_image(results, 33, 100);
    return results.report();
}
