// The plainest loops that the machine's bandwidth and arithmetic allow. Each returns the bytes or operations it did.
#include "kernels/stores.isph"

#define SPAN 65536
#define EACH_VECTOR(i) for (uniform int i = taskIndex * SPAN; i < (taskIndex + 1) * SPAN; i += programCount)

// The data are cut into as many arrays as a pattern has.
task void read_span(uniform float a[])
{
    int bits = 0;
    EACH_VECTOR(i) bits |= intbits(a[i + programIndex]);
    if (all(bits == 1))
        a[0] = 0;
}

task void copy_span(uniform float a[], uniform float b[])
{
    EACH_VECTOR(i) store_vector(a + i, b[i + programIndex] + 1);
}

task void triad_span(uniform float a[], uniform float b[], uniform float c[])
{
    EACH_VECTOR(i) store_vector(a + i, b[i + programIndex] + c[i + programIndex]);
}

task void update_span(uniform float a[], uniform float b[])
{
    EACH_VECTOR(i) a[i + programIndex] += b[i + programIndex];
}

export uniform double peak_read(uniform float data[], uniform int floats)
{
    uniform int n = floats / SPAN * SPAN;
    launch[n / SPAN] read_span(data);
    return 4.0d * n;
}

export uniform double peak_copy(uniform float data[], uniform int floats)
{
    uniform int n = floats / 2 / SPAN * SPAN;
    launch[n / SPAN] copy_span(data, data + n);
    return 8.0d * n;
}

export uniform double peak_triad(uniform float data[], uniform int floats)
{
    uniform int n = floats / 3 / SPAN * SPAN;
    launch[n / SPAN] triad_span(data, data + n, data + 2 * n);
    return 12.0d * n;
}

export uniform double peak_update(uniform float data[], uniform int floats)
{
    uniform int n = floats / 2 / SPAN * SPAN;
    launch[n / SPAN] update_span(data, data + n);
    return 12.0d * n;
}

// Twelve independent chains fill the pipelines, and still fit in sixteen registers.
#define TASKS 256
#define STEPS 4096
#define EACH_CHAIN(DO) DO(0) DO(1) DO(2) DO(3) DO(4) DO(5) DO(6) DO(7) DO(8) DO(9) DO(10) DO(11)
#define DECLARE(i) , x##i
#define START(i) x##i = a + i;
#define FMA(i) x##i = x##i * a + b;
#define ADD_XOR(i) x##i = (x##i + a) ^ b;
#define SUM(i) +x##i
#define ARITHMETIC(name, Type, STEP)                                                                         \
    task void name##_chains(uniform float data[])                                                            \
    {                                                                                                        \
        Type a = data[programIndex], b = data[programCount + programIndex] EACH_CHAIN(DECLARE);              \
        EACH_CHAIN(START)                                                                                    \
        for (uniform int step = 0; step < STEPS; step++) {                                                   \
            EACH_CHAIN(STEP)                                                                                 \
        }                                                                                                    \
        if (all(0 EACH_CHAIN(SUM) == -1))                                                                    \
            data[0] = 0;                                                                                     \
    }                                                                                                        \
    export uniform double peak_##name(uniform float data[], uniform int floats)                              \
    {                                                                                                        \
        launch[TASKS] name##_chains(data);                                                                   \
        return 2.0d * 12 * STEPS * TASKS * programCount;                                                     \
    }

ARITHMETIC(fp32, float, FMA)
ARITHMETIC(fp64, double, FMA)
ARITHMETIC(int32, int, ADD_XOR)
