#define GROUP 256
#include "reduce.clh"
#include "vectors.clh"

kernel void ported(int n, global const float *in, global float *sums)
{
    local float partial[256];
    float sum = 0;
    for (int i = get_global_id(0); i < n; i += get_global_size(0))
        sum += in[i];
    sum = group_sum(sum, partial);
    if (get_local_id(0) == 0)
        sums[get_group_id(0)] = sum;
}

WIDE
kernel void tuned(int span, global const float16 *in, global float *sums)
{
    in += get_global_id(0) * (span / 16);
    float16 even = 0, odd = 0;
    for (int i = 0; i < span / 16; i += 2) {
        even += in[i];
        odd += in[i + 1];
    }
    sums[get_global_id(0)] = sum_lanes(even + odd);
}
