#define GROUP 32
#include "reduce.clh"
#include "vectors.clh"

// A group of 32 stands in for the warp.
kernel void ported(int columns, global const float *in, global const float *weight, global const float *bias,
                   global float *out)
{
    local float first[32], second[32];
    int row = get_group_id(0), lane = get_local_id(0);
    global const float *x = in + row * columns;
    float sum = 0, squares = 0;
    for (int i = lane; i < columns; i += 32)
        sum += x[i];
    float mean = group_sum(sum, first) / columns;
    for (int i = lane; i < columns; i += 32)
        squares += (x[i] - mean) * (x[i] - mean);
    float scale = rsqrt(group_sum(squares, second) / columns + 1e-5f);
    for (int i = lane; i < columns; i += 32)
        out[row * columns + i] = (x[i] - mean) * scale * weight[i] + bias[i];
}

WIDE
kernel void tuned(int columns, global const float16 *in, global const float16 *weight, global const float16 *bias,
                  global float16 *out)
{
    int row = get_global_id(0), vectors = columns / 16;
    global const float16 *x = in + row * vectors;
    float16 sum = 0, squares = 0;
    for (int i = 0; i < vectors; i++)
        sum += x[i];
    float mean = sum_lanes(sum) / columns;
    for (int i = 0; i < vectors; i++)
        squares += (x[i] - mean) * (x[i] - mean);
    float scale = rsqrt(sum_lanes(squares) / columns + 1e-5f);
    for (int i = 0; i < vectors; i++)
        out[row * vectors + i] = (x[i] - mean) * scale * weight[i] + bias[i];
}
