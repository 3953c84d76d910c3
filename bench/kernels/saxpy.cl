#include "vectors.clh"

kernel void ported(int n, float a, global const float *x, global float *y)
{
    int i = get_global_id(0);
    if (i < n)
        y[i] = a * x[i] + y[i];
}

WIDE
kernel void tuned(float a, global const float16 *x, global float16 *y)
{
    size_t i = get_global_id(0);
    y[i] = a * x[i] + y[i];
}
