// Layer normalisation of 4096 rows of 768 floats, a warp for each row.
#include "contest.h"
#include "reduce.cuh"

__global__ void layer_norm(int rows, int columns, const float *__restrict__ in,
                           const float *__restrict__ weight, const float *__restrict__ bias,
                           float *__restrict__ out)
{
    int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32;
    int lane = threadIdx.x % 32;
    if (row >= rows)
        return;
    const float *x = in + row * columns;

    float sum = 0;
    for (int i = lane; i < columns; i += 32)
        sum += x[i];
    float mean = warp_reduce(sum, Sum()) / columns;

    float squares = 0;
    for (int i = lane; i < columns; i += 32)
        squares += (x[i] - mean) * (x[i] - mean);
    float scale = rsqrtf(warp_reduce(squares, Sum()) / columns + 1e-5f);

    for (int i = lane; i < columns; i += 32)
        out[row * columns + i] = (x[i] - mean) * scale * weight[i] + bias[i];
}

void describe(Contest &contest)
{
    const int rows = 4096;
    const int columns = 768;
    auto in = contest.input(random_floats(rows * columns, -1, 3));
    auto weight = contest.input(random_floats(columns, 0.5f, 1.5f));
    auto bias = contest.input(random_floats(columns, -1, 1));
    auto out = contest.output(std::vector<float>(rows * columns), {1e-5});
    contest.cuda = [=] {
        layer_norm<<<rows / 4, 128>>>(rows, columns, in.device, weight.device, bias.device, out.device);
    };
    contest.ispc = [=](Peer run) { run(rows, columns, in.host, weight.host, bias.host, out.host); };
    contest.ported = [=](OpenCl &cl) {
        cl.launch("ported", {rows * 32}, {32}, columns, in, weight, bias, out);
    };
    contest.tuned = [=](OpenCl &cl) { cl.launch("tuned", {rows}, {1}, columns, in, weight, bias, out); };
    contest.bound = {"copy", 8.0 * rows * columns};
}
