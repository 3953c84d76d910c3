#include "stores.isph"

#define SPAN 65536

// n is a multiple of SPAN.
task void triad(uniform float s, const uniform float b[], const uniform float c[], uniform float a[])
{
    uniform int first = taskIndex * SPAN;
    for (uniform int i = first; i < first + SPAN; i += programCount)
        store_vector(a + i, b[i + programIndex] + s * c[i + programIndex]);
}

export void run(uniform int n, uniform float s, const uniform float b[], const uniform float c[], uniform float a[])
{
    launch[n / SPAN] triad(s, b, c, a);
}
