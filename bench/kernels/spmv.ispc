#define ROWS 2048

// The lanes share a row, so that only x is gathered.
task void spmv(const uniform int starts[], const uniform int columns[], const uniform float values[],
               const uniform float x[], uniform float y[])
{
    for (uniform int row = taskIndex * ROWS; row < (taskIndex + 1) * ROWS; row++) {
        float sum = 0;
        for (uniform int first = starts[row], end = starts[row + 1]; first < end; first += programCount) {
            int j = first + programIndex;
            if (j < end)
                sum += values[j] * x[columns[j]];
        }
        y[row] = reduce_add(sum);
    }
}

export void run(uniform int rows, const uniform int starts[], const uniform int columns[],
                const uniform float values[], const uniform float x[], uniform float y[])
{
    launch[rows / ROWS] spmv(starts, columns, values, x, y);
}
