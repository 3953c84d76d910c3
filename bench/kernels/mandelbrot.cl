#include "vectors.clh"

kernel void ported(int size, int limit, float left, float top, float step, global int *counts)
{
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= size || y >= size)
        return;
    float c_re = left + x * step, c_im = top + y * step;
    float re = 0, im = 0;
    int count = 0;
    while (count < limit && re * re + im * im <= 4.0f) {
        float next_re = re * re - im * im + c_re;
        im = 2.0f * re * im + c_im;
        re = next_re;
        count++;
    }
    counts[y * size + x] = count;
}

WIDE
kernel void tuned(int size, int limit, float left, float top, float step, global int16 *counts)
{
    int y = get_global_id(0);
    for (int x = 0; x < size; x += 16) {
        float16 c_re = left + convert_float16(x + LANES) * step, c_im = top + y * step;
        float16 re = 0, im = 0;
        int16 count = 0, inside = -1;
        for (int i = 0; i < limit && any(inside); i++) {
            inside &= re * re + im * im <= 4.0f;
            count -= inside;
            float16 next_re = re * re - im * im + c_re;
            im = 2.0f * re * im + c_im;
            re = next_re;
        }
        counts[(y * size + x) / 16] = count;
    }
}
