#include "vectors.clh"

kernel void ported(int n, float s, global const float *b, global const float *c, global float *a)
{
    for (size_t i = get_global_id(0); i < n; i += get_global_size(0))
        a[i] = b[i] + s * c[i];
}

WIDE
kernel void tuned(float s, global const float16 *b, global const float16 *c, global float16 *a)
{
    size_t i = get_global_id(0);
    a[i] = b[i] + s * c[i];
}
