kernel void ported(int pairs, float a, global const half *x, global half *y)
{
    int i = get_global_id(0);
    if (i < pairs)
        vstore_half2(a * vload_half2(i, x) + vload_half2(i, y), i, y);
}

kernel void tuned(float a, global const half *x, global half *y)
{
    size_t i = get_global_id(0);
    vstorea_half16(a * vloada_half16(i, x) + vloada_half16(i, y), i, y);
}
