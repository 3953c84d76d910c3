#define ROWS 32

task void softmax(uniform int columns, const uniform float input[], uniform float output[])
{
    for (uniform int row = taskIndex * ROWS; row < (taskIndex + 1) * ROWS; row++) {
        const uniform float *uniform x = input + row * columns;
        uniform float *uniform y = output + row * columns;

        float larger = x[0];
        foreach (i = 0 ... columns)
            larger = max(larger, x[i]);
        uniform float largest = reduce_max(larger);

        float sum = 0;
        foreach (i = 0 ... columns) {
            float e = exp(x[i] - largest);
            y[i] = e;
            sum += e;
        }
        uniform float scale = 1.0f / reduce_add(sum);

        foreach (i = 0 ... columns)
            y[i] *= scale;
    }
}

export void run(uniform int rows, uniform int columns, const uniform float input[], uniform float output[])
{
    launch[rows / ROWS] softmax(columns, input, output);
}
