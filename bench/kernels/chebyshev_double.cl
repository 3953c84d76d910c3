#include "vectors.clh"

kernel void ported(int n, int terms, global const double *coefficients, global const double *points,
                   global double *values)
{
    int i = get_global_id(0);
    if (i >= n)
        return;
    double x = points[i], last = 0, before = 0;
    for (int k = terms - 1; k > 0; k--) {
        double next = 2 * x * last + (coefficients[k] - before);
        before = last;
        last = next;
    }
    values[i] = x * last + (coefficients[0] - before);
}

// Two vectors at a time, since a step has to wait for the last.
WIDE
kernel void tuned(int span, int terms, global const double *coefficients, global const double16 *points,
                  global double16 *values)
{
    int first = get_global_id(0) * span / 16;
    for (int i = first; i < first + span / 16; i += 2) {
        double16 x = points[i], last_x = 0, before_x = 0;
        double16 y = points[i + 1], last_y = 0, before_y = 0;
#pragma unroll 2
        for (int k = terms - 1; k > 0; k--) {
            double16 next_x = 2 * x * last_x + (coefficients[k] - before_x);
            double16 next_y = 2 * y * last_y + (coefficients[k] - before_y);
            before_x = last_x;
            before_y = last_y;
            last_x = next_x;
            last_y = next_y;
        }
        values[i] = x * last_x + (coefficients[0] - before_x);
        values[i + 1] = y * last_y + (coefficients[0] - before_y);
    }
}
