// y = a x + y over 8M halves, two to a thread, in half-precision arithmetic.
#include "contest.h"

#include <cuda_fp16.h>

__global__ void half_axpy(int pairs, float a, const __half2 *x, __half2 *y)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < pairs)
        y[i] = __hfma2(__float2half2_rn(a), x[i], y[i]);
}

// __half itself converts to too many types for the harness to choose one.
struct Half {
    __half value;

    operator double() const
    {
        return __half2float(value);
    }
};

static std::vector<Half> random_halves(size_t count)
{
    std::vector<Half> halves;
    for (float value : random_floats(count, -1, 1))
        halves.push_back({__float2half(value)});
    return halves;
}

void describe(Contest &contest)
{
    const int n = 1 << 23;
    const float a = 0.75f;
    auto x = contest.input(random_halves(n));
    // The peers compute in single precision, so they round twice.
    auto y = contest.output(random_halves(n), {1e-3});
    contest.cuda = [=] {
        half_axpy<<<(n / 2 + 255) / 256, 256>>>(n / 2, a, reinterpret_cast<__half2 *>(x.device),
                                                reinterpret_cast<__half2 *>(y.device));
    };
    contest.ispc = [=](Peer run) { run(n, a, x.host, y.host); };
    contest.ported = [=](OpenCl &cl) { cl.launch("ported", {n / 2}, {256}, n / 2, a, x, y); };
    contest.tuned = [=](OpenCl &cl) { cl.launch("tuned", {n / 16}, {1024}, a, x, y); };
    contest.bound = streaming("update", 6.0 * n);
}
