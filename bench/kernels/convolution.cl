#include "vectors.clh"

#define RADIUS 3
#define WIDTH (2 * RADIUS + 1)
#define TILE 16
#define PADDED (TILE + 2 * RADIUS)

kernel void ported(int n, constant float *filter, global const float *in, global float *out)
{
    local float tile[PADDED][PADDED];
    int left = get_group_id(0) * TILE, top = get_group_id(1) * TILE;
    for (int ty = get_local_id(1); ty < PADDED; ty += TILE) {
        for (int tx = get_local_id(0); tx < PADDED; tx += TILE) {
            int x = left + tx - RADIUS, y = top + ty - RADIUS;
            tile[ty][tx] = x >= 0 && x < n && y >= 0 && y < n ? in[y * n + x] : 0;
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    float sum = 0;
#pragma unroll
    for (int dy = 0; dy < WIDTH; dy++)
#pragma unroll
        for (int dx = 0; dx < WIDTH; dx++)
            sum += filter[dy * WIDTH + dx] * tile[get_local_id(1) + dy][get_local_id(0) + dx];
    out[get_global_id(1) * n + get_global_id(0)] = sum;
}

static float16 load_or_zero(int n, global const float *in, int x, int y)
{
    if (y < 0 || y >= n)
        return 0;
    if (x >= 0 && x + 16 <= n)
        return AT16(in + y * n + x);
    float16 values = 0;
    for (int lane = max(0, -x); lane < min(16, n - x); lane++)
        values[lane] = in[y * n + x + lane];
    return values;
}

// An item takes eight rows, which share each load.
WIDE
kernel void tuned(int n, constant float *filter, global const float *in, global float *out)
{
    int top = get_global_id(0) * 8;
    for (int x = 0; x < n; x += 16) {
        float16 sums[8] = {0}, column[8 + 2 * RADIUS];
        for (int dx = 0; dx < WIDTH; dx++) {
#pragma unroll
            for (int y = 0; y < 8 + 2 * RADIUS; y++)
                column[y] = load_or_zero(n, in, x + dx - RADIUS, top + y - RADIUS);
#pragma unroll
            for (int dy = 0; dy < WIDTH; dy++)
#pragma unroll
                for (int y = 0; y < 8; y++)
                    sums[y] += filter[dy * WIDTH + dx] * column[y + dy];
        }
#pragma unroll
        for (int y = 0; y < 8; y++)
            AT16(out + (top + y) * n + x) = sums[y];
    }
}
