#define ROWS 64

task void layer_norm(uniform int columns, const uniform float input[], const uniform float weight[],
                     const uniform float bias[], uniform float output[])
{
    for (uniform int row = taskIndex * ROWS; row < (taskIndex + 1) * ROWS; row++) {
        const uniform float *uniform x = input + row * columns;
        uniform float *uniform y = output + row * columns;

        float sum = 0;
        foreach (i = 0 ... columns)
            sum += x[i];
        uniform float mean = reduce_add(sum) / columns;

        float squares = 0;
        foreach (i = 0 ... columns)
            squares += (x[i] - mean) * (x[i] - mean);
        uniform float scale = rsqrt(reduce_add(squares) / columns + 1e-5f);

        foreach (i = 0 ... columns)
            y[i] = (x[i] - mean) * scale * weight[i] + bias[i];
    }
}

export void run(uniform int rows, uniform int columns, const uniform float input[], const uniform float weight[],
                const uniform float bias[], uniform float output[])
{
    launch[rows / ROWS] layer_norm(columns, input, weight, bias, output);
}
