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

typedef uchar16 __attribute__((aligned(1))) loose_uchar16;

// A row's last vector overlaps the one before. PoCL compiles convert_uchar16 and abs poorly.
kernel void tuned(int n, global const uchar *in, global uchar *out)
{
#define AT(dy, dx) __builtin_convertvector(*(global const loose_uchar16 *)(in + i + (dy) * n + (dx)), short16)
    for (int x = 1; x < n - 1; x += 16) {
        long i = (get_global_id(0) + 1) * n + min(x, n - 17);
        short16 falling = AT(1, 1) - AT(-1, -1), rising = AT(-1, 1) - AT(1, -1);
        short16 gx = falling + rising + (short)2 * (AT(0, 1) - AT(0, -1));
        short16 gy = falling - rising + (short)2 * (AT(1, 0) - AT(-1, 0));
        short16 sum = (gx < (short)0 ? -gx : gx) + (gy < (short)0 ? -gy : gy);
        *(global loose_uchar16 *)(out + i) = __builtin_convertvector(sum < (short)255 ? sum : (short)255, uchar16);
    }
}
