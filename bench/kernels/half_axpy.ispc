#include "spans.isph"

#define SPAN 131072

// Few CPUs have arithmetic on halves, but most convert them in one instruction.
task void half_axpy(uniform int n, uniform float a, const uniform uint16 x[], uniform uint16 y[])
{
    foreach (i = SPAN_OF(n, SPAN))
        y[i] = float_to_half(a * half_to_float(x[i]) + half_to_float(y[i]));
}

export void run(uniform int n, uniform float a, const uniform uint16 x[], uniform uint16 y[])
{
    launch[spans(n, SPAN)] half_axpy(n, a, x, y);
}
