// A dense product of matrices, and a breadth-first search of a sparse graph.
#include "../course.cuh"

// C has ROWS x COLUMNS elements, and each is a sum of DEPTH products.
constexpr int ROWS = 1280, COLUMNS = 1024, DEPTH = 192;

// So many neighbours in memory, aligned so that one instruction loads four.
template <int COUNT> struct alignas(16) Strip {
    float at[COUNT];
};

// A thread keeps 8 x 4 sums in registers, so 12 values that it loads feed 32 multiply-adds. A lies in memory
// column after column, and B and C row after row.
__global__ void gemm(const Strip<8> *a, const Strip<4> *b, Strip<4> *c)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    Strip<4> sums[8] = {};
#pragma unroll 16
    for (int k = 0; k < DEPTH; k++) {
        Strip<8> of_a = a[k * (ROWS / 8) + y];
        Strip<4> of_b = b[k * (COLUMNS / 4) + x];
        for (int i = 0; i < 8; i++)
            for (int j = 0; j < 4; j++)
                sums[i].at[j] += of_a.at[i] * of_b.at[j];
    }
    for (int i = 0; i < 8; i++)
        c[(8 * y + i) * (COLUMNS / 4) + x] = sums[i];
}

constexpr int VERTICES = 1 << 16;

// The edges of vertex v lead to targets[starts[v]], and so on up to targets[starts[v + 1] - 1].
__global__ void search(const int *starts, const int *targets, const int *frontier, int size, int *seen,
                       int *next, int *next_size)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= size)
        return;
    int vertex = frontier[i];
    for (int edge = starts[vertex], end = starts[vertex + 1]; edge < end; edge++) {
        int target = targets[edge];
        if (atomicExch(&seen[target], 1) == 0)
            next[atomicAdd(next_size, 1)] = target;
    }
}

void multiply()
{
    DeviceArray<Strip<8>> a(std::vector<Strip<8>>(DEPTH * ROWS / 8));
    DeviceArray<Strip<4>> b(std::vector<Strip<4>>(DEPTH * COLUMNS / 4)), c(ROWS * COLUMNS / 4);
    gemm<<<dim3(COLUMNS / 4 / 16, ROWS / 8 / 8), dim3(16, 8)>>>(a, b, c);
    must(cudaGetLastError());
    printf("gemm: %d multiply-adds\n", ROWS * COLUMNS * DEPTH);
}

void traverse()
{
    // Most vertices have a few edges, and a few have many.
    std::vector<int> edge_starts = {0};
    for (int draw : whole_numbers<int>(VERTICES, 64))
        edge_starts.push_back(edge_starts.back() + 64 / draw);
    std::vector<int> edge_targets = whole_numbers<int>(edge_starts.back(), VERTICES - 1), zeros(VERTICES);
    DeviceArray<int> starts(edge_starts), targets(edge_targets), seen(zeros), even(zeros), odd(zeros);
    printf("search: %d edges\n", edge_starts.back());

    // Each level needs a launch of its own. The first frontier is vertex 0, to which no edge leads.
    for (int level = 0, size = 1; size > 0; level++) {
        printf("  level %d: a frontier of %d\n", level, size);
        DeviceArray<int> next_size(std::vector<int>{0});
        search<<<(size + 127) / 128, 128>>>(starts, targets, level % 2 ? odd : even, size, seen,
                                            level % 2 ? even : odd, next_size);
        size = next_size.download()[0];
    }
}

int main()
{
    multiply();
    traverse();
}
