// The spans' totals come first, so that the output is written only once. n is a multiple of SPAN.
#include "spans.isph"

#define SPAN 65536

// By shuffles, since exclusive_scan_add takes the lanes one at a time.
static inline int vector_scan(int value)
{
#define STEP(offset)                                                                                         \
    if (offset < programCount)                                                                               \
        value += shuffle(value, zero, select(programIndex >= offset, programIndex - offset, programCount));
    int zero = 0;
    STEP(1) STEP(2) STEP(4) STEP(8) STEP(16) STEP(32)
    return value;
}

task void add_span(uniform int n, const uniform int input[], uniform int totals[])
{
    int sum = 0;
    foreach (i = SPAN_OF(n, SPAN))
        sum += input[i];
    totals[taskIndex] = reduce_add(sum);
}

task void scan_span(const uniform int input[], const uniform int totals[], uniform int output[])
{
    int carry = 0;
    for (uniform int span = 0; span < taskIndex; span++)
        carry += totals[span];
    uniform int first = taskIndex * SPAN;
    for (uniform int i = first; i < first + SPAN; i += programCount) {
        int sums = vector_scan(input[i + programIndex]);
        output[i + programIndex] = carry + sums;
        carry += broadcast(sums, programCount - 1);
    }
}

export void run(uniform int n, const uniform int input[], uniform int totals[], uniform int output[])
{
    launch[n / SPAN - 1] add_span(n, input, totals);
    sync;
    launch[n / SPAN] scan_span(input, totals, output);
}
