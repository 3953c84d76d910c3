// A task takes a row of tiles. Four rows of the output share each load, and their sums stay in registers.
#define RADIUS 3
#define WIDTH (2 * RADIUS + 1)
#define ROWS 32
#define COLUMNS 128
#define PITCH (COLUMNS + 16)

static inline void load_tile(uniform float tile[][PITCH], uniform int n, const uniform float input[],
                             uniform int left, uniform int top)
{
    for (uniform int ty = 0; ty < ROWS + 2 * RADIUS; ty++) {
        uniform int y = top + ty;
        uniform int first = left < 0 ? -left : 0;
        uniform int end = y >= 0 && y < n ? min((uniform int)(COLUMNS + 2 * RADIUS), n - left) : first;
        for (uniform int tx = 0; tx < first; tx++)
            tile[ty][tx] = 0;
        foreach (tx = first ... end)
            tile[ty][tx] = input[y * n + left + tx];
        foreach (tx = end ... COLUMNS + 2 * RADIUS)
            tile[ty][tx] = 0;
    }
}

static inline void filter_rows(const uniform float tile[][PITCH], const uniform float filter[][WIDTH],
                               uniform int n, uniform float output[])
{
#define TAP(dy)                                                                                              \
    a += filter[dy][dx] * tile[dy][x + dx];                                                                  \
    b += filter[dy][dx] * tile[dy + 1][x + dx];                                                              \
    c += filter[dy][dx] * tile[dy + 2][x + dx];                                                              \
    d += filter[dy][dx] * tile[dy + 3][x + dx];
    foreach (x = 0 ... COLUMNS) {
        float a = 0, b = 0, c = 0, d = 0;
        for (uniform int dx = 0; dx < WIDTH; dx++) {
            TAP(0) TAP(1) TAP(2) TAP(3) TAP(4) TAP(5) TAP(6)
        }
        output[x] = a;
        output[n + x] = b;
        output[2 * n + x] = c;
        output[3 * n + x] = d;
    }
}

task void convolution(uniform int n, const uniform float filter[][WIDTH], const uniform float input[],
                      uniform float output[])
{
    uniform float tile[ROWS + 2 * RADIUS][PITCH];
    uniform int top = taskIndex * ROWS;
    for (uniform int left = 0; left < n; left += COLUMNS) {
        load_tile(tile, n, input, left - RADIUS, top - RADIUS);
        for (uniform int y = 0; y < ROWS; y += 4)
            filter_rows(&tile[y], filter, n, output + (top + y) * n + left);
    }
}

export void run(uniform int n, const uniform float filter[][WIDTH], const uniform float input[],
                uniform float output[])
{
    launch[n / ROWS] convolution(n, filter, input, output);
}
