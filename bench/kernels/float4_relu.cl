#include "vectors.clh"

kernel void ported(int quads, global const float4 *x, global const float4 *residual, global float4 *out)
{
    int i = get_global_id(0);
    if (i < quads)
        out[i] = fmax(x[i] + residual[i], 0.0f);
}

WIDE
kernel void tuned(global const float16 *x, global const float16 *residual, global float16 *out)
{
    size_t i = get_global_id(0);
    out[i] = max(x[i] + residual[i], 0.0f);
}
