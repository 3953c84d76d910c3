#pragma once

#include "check.h"

#include <chrono>

template <typename Work> double seconds_of(Work work)
{
    auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

// From the call until the device is idle.
template <typename Launch> double seconds_of_launch(Launch launch)
{
    return seconds_of([&] {
        launch();
        check(cudaGetLastError());
        check(cudaDeviceSynchronize());
    });
}
