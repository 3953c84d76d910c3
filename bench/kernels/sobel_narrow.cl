static uchar sobel(global const uchar *p, long n)
{
    short gx = p[-n + 1] + 2 * p[1] + p[n + 1] - p[-n - 1] - 2 * p[-1] - p[n - 1];
    short gy = p[n - 1] + 2 * p[n] + p[n + 1] - p[-n - 1] - 2 * p[-n] - p[-n + 1];
    return min((ushort)(abs(gx) + abs(gy)), (ushort)255);
}

kernel void ported(int n, global const uchar *in, global uchar *out)
{
    int x = get_global_id(0), y = get_global_id(1);
    if (x > 0 && x < n - 1 && y > 0 && y < n - 1)
        out[y * n + x] = sobel(in + y * n + x, n);
}

kernel void tuned(int n, global const uchar *restrict in, global uchar *restrict out)
{
    long row = (get_global_id(0) + 1) * n;
    for (long i = row + 1; i < row + n - 1; i++)
        out[i] = sobel(in + i, n);
}
