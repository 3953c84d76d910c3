#define GROUP 256
#include "reduce.clh"
#include "vectors.clh"

kernel void ported(int columns, global const float *in, global float *out)
{
    local float maxima[256], sums[256];
    global const float *x = in + get_group_id(0) * columns;
    global float *y = out + get_group_id(0) * columns;
    float largest = -INFINITY;
    for (int i = get_local_id(0); i < columns; i += get_local_size(0))
        largest = fmax(largest, x[i]);
    largest = group_max(largest, maxima);
    float sum = 0;
    for (int i = get_local_id(0); i < columns; i += get_local_size(0))
        sum += y[i] = exp(x[i] - largest);
    float scale = 1.0f / group_sum(sum, sums);
    for (int i = get_local_id(0); i < columns; i += get_local_size(0))
        y[i] *= scale;
}

WIDE
kernel void tuned(int columns, global const float16 *in, global float16 *out)
{
    int vectors = columns / 16;
    global const float16 *x = in + get_global_id(0) * vectors;
    global float16 *y = out + get_global_id(0) * vectors;
    float16 larger = x[0], sum = 0;
    for (int i = 1; i < vectors; i++)
        larger = max(larger, x[i]);
    float largest = larger[0];
    for (int lane = 1; lane < 16; lane++)
        largest = max(largest, larger[lane]);
    for (int i = 0; i < vectors; i++)
        sum += y[i] = exp(x[i] - largest);
    float scale = 1.0f / sum_lanes(sum);
    for (int i = 0; i < vectors; i++)
        y[i] *= scale;
}
