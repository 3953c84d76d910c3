// y = A x for a sparse matrix of 128K compressed rows of 4 to 28 entries, a thread for each row.
#include "sparse.cuh"

__global__ void spmv(int rows, const int *__restrict__ starts, const int *__restrict__ columns,
                     const float *__restrict__ values, const float *__restrict__ x, float *__restrict__ y)
{
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row < rows) {
        float sum = 0;
        for (int j = starts[row]; j < starts[row + 1]; j++)
            sum += values[j] * x[columns[j]];
        y[row] = sum;
    }
}

void describe(Contest &contest)
{
    const int rows = 1 << 17;
    Sparse matrix = random_sparse(rows, 4, 28);
    auto starts = contest.input(matrix.starts);
    auto columns = contest.input(matrix.columns);
    auto values = contest.input(random_floats(matrix.columns.size(), -1, 1));
    auto x = contest.input(random_floats(rows, -1, 1));
    auto y = contest.output(std::vector<float>(rows), {1e-5});
    contest.cuda = [=] {
        spmv<<<(rows + 255) / 256, 256>>>(rows, starts.device, columns.device, values.device, x.device,
                                          y.device);
    };
    contest.ispc = [=](Peer run) { run(rows, starts.host, columns.host, values.host, x.host, y.host); };
    contest.ported = [=](OpenCl &cl) {
        cl.launch("ported", {rows}, {256}, rows, starts, columns, values, x, y);
    };
    contest.tuned = [=](OpenCl &cl) {
        cl.launch("tuned", {64}, {1}, rows / 64, starts, columns, values, x, y);
    };
    contest.bound = {"read", 8.0 * matrix.columns.size() + 12.0 * rows};
}
