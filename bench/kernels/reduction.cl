#define GROUP 256
#include "reduce.clh"
#include "vectors.clh"

#define BLOCK 256

kernel void ported(int n, global const float *in, global float *sums)
{
    local float partial[BLOCK];
    int i = get_global_id(0);
    float sum = group_sum(i < n ? in[i] : 0, partial);
    if (get_local_id(0) == 0)
        sums[get_group_id(0)] = sum;
}

WIDE
kernel void tuned(global const float16 *in, global float *sums)
{
    float16 sum = 0;
#pragma unroll
    for (int i = 0; i < BLOCK / 16; i++)
        sum += in[get_global_id(0) * (BLOCK / 16) + i];
    sums[get_global_id(0)] = sum_lanes(sum);
}
