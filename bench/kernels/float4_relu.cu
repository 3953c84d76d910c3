// out = max(x + residual, 0) over 8M floats, four to a thread through float4 accesses.
#include "contest.h"

__global__ void float4_relu(int quads, const float4 *__restrict__ x, const float4 *__restrict__ residual,
                            float4 *__restrict__ out)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < quads) {
        float4 a = x[i];
        float4 b = residual[i];
        out[i] =
            make_float4(fmaxf(a.x + b.x, 0), fmaxf(a.y + b.y, 0), fmaxf(a.z + b.z, 0), fmaxf(a.w + b.w, 0));
    }
}

void describe(Contest &contest)
{
    const int n = 1 << 23;
    auto x = contest.input(random_floats(n, -1, 1));
    auto residual = contest.input(random_floats(n, -1, 1));
    auto out = contest.output(std::vector<float>(n));
    contest.cuda = [=] {
        float4_relu<<<(n / 4 + 255) / 256, 256>>>(n / 4, reinterpret_cast<float4 *>(x.device),
                                                  reinterpret_cast<float4 *>(residual.device),
                                                  reinterpret_cast<float4 *>(out.device));
    };
    contest.ispc = [=](Peer run) { run(n, x.host, residual.host, out.host); };
    contest.ported = [=](OpenCl &cl) { cl.launch("ported", {n / 4}, {256}, n / 4, x, residual, out); };
    contest.tuned = [=](OpenCl &cl) { cl.launch("tuned", {n / 16}, {1024}, x, residual, out); };
    contest.bound = streaming("triad", 12.0 * n);
}
