#include "vectors.clh"

#define TILE 32
#define ROWS 8

kernel void ported(int n, global const float *in, global float *out)
{
    local float tile[TILE][TILE + 1];
    int tx = get_local_id(0), ty = get_local_id(1);
    int left = get_group_id(0) * TILE, top = get_group_id(1) * TILE;
#pragma unroll
    for (int j = 0; j < TILE; j += ROWS)
        tile[ty + j][tx] = in[(top + ty + j) * n + left + tx];
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (int j = 0; j < TILE; j += ROWS)
        out[(left + ty + j) * n + top + tx] = tile[tx][ty + j];
}

// An item turns 16x16 floats in registers: four perfect shuffles of the rows make a transpose.
WIDE
kernel void tuned(int n, global const float16 *in, global float16 *out)
{
    int x = get_global_id(1), y = get_global_id(0), pitch = n / 16;
    float16 rows[16], next[16];
#pragma unroll
    for (int i = 0; i < 16; i++)
        rows[i] = in[(16 * y + i) * pitch + x];
#pragma unroll
    for (int step = 0; step < 4; step++) {
#pragma unroll
        for (int i = 0; i < 8; i++) {
            next[i] = (float16)(rows[2 * i].even, rows[2 * i + 1].even);
            next[i + 8] = (float16)(rows[2 * i].odd, rows[2 * i + 1].odd);
        }
#pragma unroll
        for (int i = 0; i < 16; i++)
            rows[i] = next[i];
    }
#pragma unroll
    for (int i = 0; i < 16; i++)
        out[(16 * x + i) * pitch + y] = rows[i];
}
