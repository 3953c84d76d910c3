#include "vectors.clh"

#define BLOCK 1024

// Hillis and Steele's scan in local memory stands in for the shuffles.
kernel void scan_blocks(global const int *in, global int *out, global int *totals, int keep_totals)
{
    local int values[BLOCK];
    int id = get_local_id(0);
    values[id] = in[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (int offset = 1; offset < BLOCK; offset *= 2) {
        int before = id >= offset ? values[id - offset] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        values[id] += before;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[get_global_id(0)] = values[id];
    if (keep_totals && id == BLOCK - 1)
        totals[get_group_id(0)] = values[id];
}

kernel void add_totals(global const int *totals, global int *out)
{
    if (get_group_id(0) > 0)
        out[get_global_id(0)] += totals[get_group_id(0) - 1];
}

kernel void add_span(int span, global const int *in, global int *totals)
{
    in += get_global_id(0) * span;
    int sum = 0;
    for (int i = 0; i < span; i++)
        sum += in[i];
    totals[get_global_id(0)] = sum;
}

WIDE
kernel void scan_span(int span, global const int16 *in, global const int *totals, global int16 *out)
{
    int id = get_global_id(0);
    int16 carry = 0;
    for (int before = 0; before < id; before++)
        carry += totals[before];
    for (int i = id * span / 16; i < (id + 1) * span / 16; i++) {
        int16 v = in[i];
        v += (int16)(0, v.s012, v.s3456, v.s789abcde);
        v += (int16)((int2)0, v.s01, v.s2345, v.s6789abcd);
        v += (int16)((int4)0, v.s0123, v.s456789ab);
        v += (int16)((int8)0, v.lo);
        out[i] = carry + v;
        carry += v.sf;
    }
}
