#include "spans.isph"

#define ROWS 32

// Whole rows in 16-bit arithmetic. A row's last vector overlaps the one before, and so needs no mask.
task void sobel(uniform int n, const uniform uint8 input[], uniform uint8 output[])
{
#define AT(dy, dx) (int16)p[(dy) * n + (dx) + programIndex]
    uniform int top = 1 + taskIndex * ROWS;
    for (uniform int y = top; y < min(top + ROWS, n - 1); y++) {
        for (uniform int x = 1; x < n - 1; x += programCount) {
            uniform int i = y * n + min(x, n - 1 - programCount);
            const uniform uint8 *uniform p = input + i;
            int16 falling = AT(1, 1) - AT(-1, -1), rising = AT(-1, 1) - AT(1, -1);
            int16 across = AT(0, 1) - AT(0, -1), down = AT(1, 0) - AT(-1, 0);
            int16 gx = falling + rising + across + across;
            int16 gy = falling - rising + down + down;
            int16 sum = max(gx, (int16)-gx) + max(gy, (int16)-gy);
            output[i + programIndex] = (uint8)min(sum, (varying int16)255);
        }
    }
}

export void run(uniform int n, const uniform uint8 input[], uniform uint8 output[])
{
    launch[spans(n - 2, ROWS)] sobel(n, input, output);
}
