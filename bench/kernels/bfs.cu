// Breadth-first search of a random graph of 128K vertices and 1M edges: a launch for each level's frontier.
#include "check.h"
#include "sparse.cuh"

constexpr int UNSEEN = -1;

__global__ void bfs_start(int n, int *levels, int *frontier)
{
    int vertex = blockIdx.x * blockDim.x + threadIdx.x;
    if (vertex < n)
        levels[vertex] = vertex == 0 ? 0 : UNSEEN;
    if (vertex == 0)
        frontier[0] = 0;
}

__global__ void bfs_expand(int size, int level, const int *starts, const int *edges, const int *frontier,
                           int *levels, int *next, int *next_size)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= size)
        return;

    int vertex = frontier[i];
    for (int e = starts[vertex]; e < starts[vertex + 1]; e++) {
        int neighbour = edges[e];
        if (levels[neighbour] == UNSEEN && atomicCAS(&levels[neighbour], UNSEEN, level) == UNSEEN)
            next[atomicAdd(next_size, 1)] = neighbour;
    }
}

void describe(Contest &contest)
{
    const int n = 1 << 17;
    Sparse graph = random_sparse(n, 2, 14);
    auto starts = contest.input(graph.starts);
    auto edges = contest.input(graph.columns);
    auto queues = contest.input(std::vector<int>(2 * n));
    auto count = contest.input(std::vector<int>(1));
    auto levels = contest.output(std::vector<int>(n));
    contest.cuda = [=] {
        int *frontier = queues.device, *next = queues.device + n;
        bfs_start<<<(n + 255) / 256, 256>>>(n, levels.device, frontier);
        for (int level = 1, size = 1; size > 0; level++) {
            check(cudaMemset(count.device, 0, sizeof(int)));
            bfs_expand<<<(size + 255) / 256, 256>>>(size, level, starts.device, edges.device, frontier,
                                                    levels.device, next, count.device);
            check(cudaMemcpy(&size, count.device, sizeof(int), cudaMemcpyDeviceToHost));
            std::swap(frontier, next);
        }
    };
    contest.ispc = [=](Peer run) { run(n, starts.host, edges.host, queues.host, levels.host); };
    auto search = [=](OpenCl &cl, const char *kernel, int span, int group) {
        cl.launch("start", {n}, {256}, levels, queues);
        for (int level = 1, size = 1; size > 0; level++) {
            *count.host = 0;
            int groups = (size + span * group - 1) / (span * group);
            cl.launch(kernel, {groups * group}, {group}, n, size, level, starts, edges, queues, levels,
                      count);
            cl.finish();
            size = *count.host;
        }
    };
    contest.ported = [=](OpenCl &cl) { search(cl, "ported", 1, 256); };
    contest.tuned = [=](OpenCl &cl) { search(cl, "tuned", 1024, 1); };
    contest.bound = {"read", 4.0 * graph.columns.size() + 16.0 * n};
}
