#include "spans.isph"

#define UNSEEN -1
#define SPAN 1024
#define BATCH 1024
#define AHEAD 8

static inline void append(uniform int next[], uniform int *uniform next_size, const uniform int found[],
                          uniform int count)
{
    uniform int at = atomic_add_global(next_size, count);
    foreach (i = 0 ... count)
        next[at + i] = found[i];
}

// Scalar, as a CPU's atomics are. What a task finds joins the next frontier in batches.
task void expand(uniform int size, uniform int level, const uniform int starts[], const uniform int edges[],
                 const uniform int frontier[], uniform int levels[], uniform int next[],
                 uniform int *uniform next_size)
{
    uniform int found[BATCH];
    uniform int count = 0;
    uniform int first = taskIndex * SPAN;
    for (uniform int i = first; i < min(first + SPAN, size); i++) {
        prefetch_l1(&edges[starts[frontier[min(i + AHEAD, size - 1)]]]);
        uniform int vertex = frontier[i];
        for (uniform int e = starts[vertex], end = starts[vertex + 1]; e < end; e++) {
            uniform int neighbour = edges[e];
            if (levels[neighbour] != UNSEEN)
                continue;
            if (atomic_compare_exchange_global(&levels[neighbour], UNSEEN, level) != UNSEEN)
                continue;
            found[count++] = neighbour;
            if (count == BATCH) {
                append(next, next_size, found, count);
                count = 0;
            }
        }
    }
    append(next, next_size, found, count);
}

export void run(uniform int n, const uniform int starts[], const uniform int edges[], uniform int queues[],
                uniform int levels[])
{
    foreach (vertex = 0 ... n)
        levels[vertex] = UNSEEN;
    levels[0] = 0;
    queues[0] = 0;
    for (uniform int level = 1, size = 1; size > 0; level++) {
        uniform int next_size = 0;
        launch[spans(size, SPAN)] expand(size, level, starts, edges, queues + (level - 1) % 2 * n, levels,
                                         queues + level % 2 * n, &next_size);
        sync;
        size = next_size;
    }
}
