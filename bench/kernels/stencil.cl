kernel void ported(int n, global const float *in, global float *out)
{
    int x = get_global_id(0), y = get_global_id(1);
    if (x > 0 && x < n - 1 && y > 0 && y < n - 1) {
        int i = y * n + x;
        out[i] = 0.2f * (in[i] + in[i - 1] + in[i + 1] + in[i - n] + in[i + n]);
    }
}

kernel void tuned(int n, global const float *restrict in, global float *restrict out)
{
    long row = (get_global_id(0) + 1) * n;
    for (long i = row + 1; i < row + n - 1; i++)
        out[i] = 0.2f * (in[i] + in[i - 1] + in[i + 1] + in[i - n] + in[i + n]);
}
