#define SPAN 8192

// Each lane takes two points, since a step has to wait for the last. n is a multiple of SPAN.
task void chebyshev(uniform int terms, const uniform double coefficients[], const uniform double points[],
                    uniform double values[])
{
    uniform int first = taskIndex * SPAN;
    foreach (i = first ... first + SPAN / 2) {
        double x = points[i], last_x = 0, before_x = 0;
        double y = points[i + SPAN / 2], last_y = 0, before_y = 0;
#pragma unroll 2
        for (uniform int k = terms - 1; k > 0; k--) {
            double next_x = 2 * x * last_x + (coefficients[k] - before_x);
            double next_y = 2 * y * last_y + (coefficients[k] - before_y);
            before_x = last_x;
            before_y = last_y;
            last_x = next_x;
            last_y = next_y;
        }
        values[i] = x * last_x + (coefficients[0] - before_x);
        values[i + SPAN / 2] = y * last_y + (coefficients[0] - before_y);
    }
}

export void run(uniform int n, uniform int terms, const uniform double coefficients[],
                const uniform double points[], uniform double values[])
{
    launch[n / SPAN] chebyshev(terms, coefficients, points, values);
}
