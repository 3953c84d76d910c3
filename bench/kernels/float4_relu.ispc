#include "stores.isph"

#define SPAN 65536

// n is a multiple of SPAN.
task void relu(const uniform float x[], const uniform float residual[], uniform float output[])
{
    uniform int first = taskIndex * SPAN;
    for (uniform int i = first; i < first + SPAN; i += programCount)
        store_vector(output + i, max(x[i + programIndex] + residual[i + programIndex], 0.0f));
}

export void run(uniform int n, const uniform float x[], const uniform float residual[], uniform float output[])
{
    launch[n / SPAN] relu(x, residual, output);
}
