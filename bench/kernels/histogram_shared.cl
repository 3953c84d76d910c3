#define BINS 256

kernel void ported(int n, global const uchar *data, global uint *bins)
{
    local uint counts[BINS];
    int bin = get_local_id(0);
    counts[bin] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = get_global_id(0); i < n; i += get_global_size(0))
        atomic_inc(&counts[data[i]]);
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(&bins[bin], counts[bin]);
}

kernel void tuned(int span, global const uchar *data, global uint *bins)
{
    uint counts[BINS] = {0};
    data += get_global_id(0) * span;
#pragma unroll 8
    for (int i = 0; i < span; i++)
        counts[data[i]]++;
    for (int bin = 0; bin < BINS; bin++)
        atomic_add(&bins[bin], counts[bin]);
}
