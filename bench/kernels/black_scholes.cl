#define PRICE(name, Real)                                                                                    \
    static Real name##_cdf(Real d)                                                                           \
    {                                                                                                        \
        Real k = 1.0f / (1.0f + 0.2316419f * fabs(d));                                                       \
        Real series = 1.781477937f + k * (-1.821255978f + k * 1.330274429f);                                 \
        series = k * (0.31938153f + k * (-0.356563782f + k * series));                                       \
        Real tail = 0.39894228f * exp(-0.5f * d * d) * series;                                               \
        return d > 0.0f ? 1.0f - tail : tail;                                                                \
    }                                                                                                        \
    kernel void name(int n, float rate, float volatility, global const Real *spot,                           \
                     global const Real *strike, global const Real *years, global Real *call,                 \
                     global Real *put)                                                                       \
    {                                                                                                        \
        int i = get_global_id(0);                                                                            \
        if (i >= n)                                                                                          \
            return;                                                                                          \
        Real s = spot[i], x = strike[i], t = years[i];                                                       \
        Real spread = volatility * sqrt(t);                                                                  \
        Real d1 = (log(s / x) + (rate + 0.5f * volatility * volatility) * t) / spread;                       \
        Real n1 = name##_cdf(d1);                                                                            \
        Real n2 = name##_cdf(d1 - spread);                                                                   \
        Real discounted = x * exp(-rate * t);                                                                \
        call[i] = s * n1 - discounted * n2;                                                                  \
        put[i] = discounted * (1.0f - n2) - s * (1.0f - n1);                                                 \
    }

PRICE(ported, float)
PRICE(tuned, float16)
