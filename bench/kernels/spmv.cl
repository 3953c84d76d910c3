kernel void ported(int rows, global const int *starts, global const int *columns, global const float *values,
                   global const float *x, global float *y)
{
    int row = get_global_id(0);
    if (row < rows) {
        float sum = 0;
        for (int j = starts[row]; j < starts[row + 1]; j++)
            sum += values[j] * x[columns[j]];
        y[row] = sum;
    }
}

// Four entries at a time shorten the chain of additions.
kernel void tuned(int span, global const int *starts, global const int *columns, global const float *values,
                  global const float *x, global float *y)
{
    int first = get_global_id(0) * span;
    for (int row = first; row < first + span; row++) {
        float4 sums = 0;
        int j = starts[row], end = starts[row + 1];
        for (; j + 4 <= end; j += 4) {
            int4 at = vload4(0, columns + j);
            sums += vload4(0, values + j) * (float4)(x[at.x], x[at.y], x[at.z], x[at.w]);
        }
        float sum = sums.x + sums.y + sums.z + sums.w;
        for (; j < end; j++)
            sum += values[j] * x[columns[j]];
        y[row] = sum;
    }
}
