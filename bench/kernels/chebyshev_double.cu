// A Chebyshev series of 128 terms at 512K points, by Clenshaw's recurrence in double precision.
#include "contest.h"

__global__ void chebyshev_double(int n, int terms, const double *__restrict__ coefficients,
                                 const double *__restrict__ points, double *__restrict__ values)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;

    double x = points[i];
    double last = 0;
    double before = 0;
    for (int k = terms - 1; k > 0; k--) {
        double next = 2 * x * last + (coefficients[k] - before);
        before = last;
        last = next;
    }
    values[i] = x * last + (coefficients[0] - before);
}

static std::vector<double> random_doubles(size_t count)
{
    std::vector<float> values = random_floats(count, -1, 1);
    return {values.begin(), values.end()};
}

void describe(Contest &contest)
{
    const int n = 1 << 19;
    const int terms = 128;
    auto coefficients = contest.input(random_doubles(terms));
    auto points = contest.input(random_doubles(n));
    auto values = contest.output(std::vector<double>(n), {1e-12});
    contest.cuda = [=] {
        chebyshev_double<<<(n + 255) / 256, 256>>>(n, terms, coefficients.device, points.device,
                                                   values.device);
    };
    contest.ispc = [=](Peer run) { run(n, terms, coefficients.host, points.host, values.host); };
    contest.ported = [=](OpenCl &cl) {
        cl.launch("ported", {n}, {256}, n, terms, coefficients, points, values);
    };
    contest.tuned = [=](OpenCl &cl) {
        cl.launch("tuned", {64}, {1}, n / 64, terms, coefficients, points, values);
    };
    contest.bound = {"fp64", 3.0 * terms * n};
}
