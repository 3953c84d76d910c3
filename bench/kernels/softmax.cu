// The softmax of 2048 rows of 1024 floats, a block for each row.
#include "contest.h"
#include "reduce.cuh"

__global__ void softmax(int columns, const float *in, float *out)
{
    const float *x = in + blockIdx.x * columns;
    float *y = out + blockIdx.x * columns;

    float largest = -INFINITY;
    for (int i = threadIdx.x; i < columns; i += blockDim.x)
        largest = fmaxf(largest, x[i]);
    largest = block_reduce(largest, Max());

    float sum = 0;
    for (int i = threadIdx.x; i < columns; i += blockDim.x) {
        float e = expf(x[i] - largest);
        y[i] = e;
        sum += e;
    }
    float scale = 1.0f / block_reduce(sum, Sum());

    for (int i = threadIdx.x; i < columns; i += blockDim.x)
        y[i] *= scale;
}

void describe(Contest &contest)
{
    const int rows = 2048;
    const int columns = 1024;
    auto in = contest.input(random_floats(rows * columns, -8, 8));
    auto out = contest.output(std::vector<float>(rows * columns), {1e-5});
    contest.cuda = [=] { softmax<<<rows, 256>>>(columns, in.device, out.device); };
    contest.ispc = [=](Peer run) { run(rows, columns, in.host, out.host); };
    contest.ported = [=](OpenCl &cl) { cl.launch("ported", {rows * 256}, {256}, columns, in, out); };
    contest.tuned = [=](OpenCl &cl) { cl.launch("tuned", {rows}, {1}, columns, in, out); };
    contest.bound = {"copy", 8.0 * rows * columns};
}
