#include "vectors.clh"

kernel void ported(int n, global const float *a, global const float *b, global float *c)
{
    int row = get_global_id(1), col = get_global_id(0);
    if (row < n && col < n) {
        float sum = 0;
        for (int k = 0; k < n; k++)
            sum += a[row * n + k] * b[k * n + col];
        c[row * n + col] = sum;
    }
}

// The rows of a group take turns on one strip of B.
WIDE
kernel void tuned(int n, global const float *a, global const float16 *b, global float16 *c)
{
    int strip = get_global_id(0), top = get_global_id(1) * 16;
    for (int row = top; row < top + 16; row++) {
        float16 sum = 0;
        for (int k = 0; k < n; k++)
            sum += a[row * n + k] * b[k * (n / 16) + strip];
        c[row * (n / 16) + strip] = sum;
    }
}
