// Prices of 1M European calls and puts: logarithms, exponentials, roots and divisions.
#include "contest.h"

// The normal distribution function, by formula 26.2.17 of Abramowitz and Stegun.
__device__ float normal_cdf(float d)
{
    float k = 1.0f / (1.0f + 0.2316419f * fabsf(d));
    float series =
        k * (0.31938153f + k * (-0.356563782f + k * (1.781477937f + k * (-1.821255978f + k * 1.330274429f))));
    float tail = 0.39894228f * expf(-0.5f * d * d) * series;
    return d > 0 ? 1.0f - tail : tail;
}

__global__ void black_scholes(int n, float rate, float volatility, const float *spot, const float *strike,
                              const float *years, float *call, float *put)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;

    float s = spot[i];
    float x = strike[i];
    float t = years[i];
    float spread = volatility * sqrtf(t);
    float d1 = (logf(s / x) + (rate + 0.5f * volatility * volatility) * t) / spread;
    float n1 = normal_cdf(d1);
    float n2 = normal_cdf(d1 - spread);
    float discounted = x * expf(-rate * t);
    call[i] = s * n1 - discounted * n2;
    put[i] = discounted * (1.0f - n2) - s * (1.0f - n1);
}

void describe(Contest &contest)
{
    const int n = 1 << 20;
    const float rate = 0.02f;
    const float volatility = 0.3f;
    auto spot = contest.input(random_floats(n, 5, 30));
    auto strike = contest.input(random_floats(n, 1, 100));
    auto years = contest.input(random_floats(n, 0.25f, 10));
    auto call = contest.output(std::vector<float>(n), {1e-5});
    auto put = contest.output(std::vector<float>(n), {1e-5});
    contest.cuda = [=] {
        black_scholes<<<(n + 255) / 256, 256>>>(n, rate, volatility, spot.device, strike.device, years.device,
                                                call.device, put.device);
    };
    contest.ispc = [=](Peer run) {
        run(n, rate, volatility, spot.host, strike.host, years.host, call.host, put.host);
    };
    contest.ported = [=](OpenCl &cl) {
        cl.launch("ported", {n}, {256}, n, rate, volatility, spot, strike, years, call, put);
    };
    contest.tuned = [=](OpenCl &cl) {
        cl.launch("tuned", {n / 16}, {256}, n / 16, rate, volatility, spot, strike, years, call, put);
    };
    contest.bound = {"triad", 20.0 * n};
}
