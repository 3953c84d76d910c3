// Escape times of 1024 x 1024 points, up to 256 steps: a divergent loop.
#include "contest.h"

__global__ void mandelbrot(int size, int limit, float left, float top, float step, int *counts)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= size || y >= size)
        return;

    float c_re = left + x * step;
    float c_im = top + y * step;
    float re = 0;
    float im = 0;
    int count = 0;
    while (count < limit && re * re + im * im <= 4.0f) {
        float next_re = re * re - im * im + c_re;
        im = 2.0f * re * im + c_im;
        re = next_re;
        count++;
    }
    counts[y * size + x] = count;
}

void describe(Contest &contest)
{
    const int size = 1024;
    const int limit = 256;
    const float left = -2.0f;
    const float top = -1.5f;
    const float step = 3.0f / size;
    // The compilers fuse different multiplications, and orbits at the set's edge are chaotic.
    auto counts = contest.output(std::vector<int>(size * size), {0, 0.002});
    contest.cuda = [=] {
        mandelbrot<<<dim3(size / 16, size / 16), dim3(16, 16)>>>(size, limit, left, top, step, counts.device);
    };
    contest.ispc = [=](Peer run) { run(size, limit, left, top, step, counts.host); };
    contest.ported = [=](OpenCl &cl) {
        cl.launch("ported", {size, size}, {16, 16}, size, limit, left, top, step, counts);
    };
    contest.tuned = [=](OpenCl &cl) {
        cl.launch("tuned", {size}, {1}, size, limit, left, top, step, counts);
    };
    contest.bound = {"fp32", 8 * 49.9e6}; // eight operations in each step of an orbit
}
