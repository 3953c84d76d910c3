// A task computes a 128x128 tile. It packs a strip of B, one vector wide, and keeps eight rows' sums in registers.
#define TILE 128
#define DEPTH 128
#define ROWS 8
#define EACH_ROW(DO) DO(0) DO(1) DO(2) DO(3) DO(4) DO(5) DO(6) DO(7)

static inline void multiply_rows(uniform int n, const uniform float a[], const float strip[], uniform float c[],
                                 uniform bool first)
{
#define CLEAR(y) float sum##y = 0;
#define LOAD(y) sum##y = c[y * n + programIndex];
#define POINT(y) const uniform float *uniform a##y = a + y * n;
#define ADD(y) sum##y += a##y[k] * strip[k];
#define STORE(y) c[y * n + programIndex] = sum##y;
    EACH_ROW(CLEAR)
    EACH_ROW(POINT)
    if (!first) {
        EACH_ROW(LOAD)
    }
#pragma unroll 4
    for (uniform int64 k = 0; k < DEPTH; k++) {
        EACH_ROW(ADD)
    }
    EACH_ROW(STORE)
}

task void sgemm_registers(uniform int n, const uniform float a[], const uniform float b[], uniform float c[])
{
    float strip[DEPTH];
    uniform int left = taskIndex0 * TILE, top = taskIndex1 * TILE;
    for (uniform int t = 0; t < n; t += DEPTH) {
        for (uniform int x = left; x < left + TILE; x += programCount) {
            for (uniform int k = 0; k < DEPTH; k++)
                strip[k] = b[(t + k) * n + x + programIndex];
            for (uniform int y = top; y < top + TILE; y += ROWS)
                multiply_rows(n, a + y * n + t, strip, c + y * n + x, t == 0);
        }
    }
}

export void run(uniform int n, const uniform float a[], const uniform float b[], uniform float c[])
{
    launch[n / TILE, n / TILE] sgemm_registers(n, a, b, c);
}
