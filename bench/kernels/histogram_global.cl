kernel void ported(int n, global const uchar *data, global uint *bins)
{
    int i = get_global_id(0);
    if (i < n)
        atomic_inc(&bins[data[i]]);
}

kernel void tuned(global const uchar *data, global uint *bins)
{
    atomic_inc(&bins[data[get_global_id(0)]]);
}
