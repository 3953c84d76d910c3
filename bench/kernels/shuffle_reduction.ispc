#define SPAN 131072

// Four sums, so that no addition waits for the last. n is a multiple of SPAN.
task void partial_sum(const uniform float input[], uniform float sums[])
{
    const uniform float *uniform x = input + taskIndex * SPAN;
    float a = 0, b = 0, c = 0, d = 0;
    for (uniform int i = 0; i < SPAN; i += 4 * programCount) {
        a += x[i + programIndex];
        b += x[i + programCount + programIndex];
        c += x[i + 2 * programCount + programIndex];
        d += x[i + 3 * programCount + programIndex];
    }
    sums[taskIndex] = reduce_add(a + b + c + d);
}

export void run(uniform int n, const uniform float input[], uniform float sums[], uniform float total[])
{
    launch[n / SPAN] partial_sum(input, sums);
    sync;
    float sum = 0;
    foreach (i = 0 ... n / SPAN)
        sum += sums[i];
    total[0] = reduce_add(sum);
}
