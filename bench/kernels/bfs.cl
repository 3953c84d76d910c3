// The queues' halves take turns as the frontier. count[0] is the size of the next.
#define UNSEEN -1
#define BATCH 1024

kernel void start(global int *levels, global int *queues)
{
    int vertex = get_global_id(0);
    levels[vertex] = vertex == 0 ? 0 : UNSEEN;
    if (vertex == 0)
        queues[0] = 0;
}

static bool claim(global int *levels, int vertex, int level)
{
    return levels[vertex] == UNSEEN && atomic_cmpxchg(&levels[vertex], UNSEEN, level) == UNSEEN;
}

kernel void ported(int n, int size, int level, global const int *starts, global const int *edges,
                   global int *queues, global int *levels, global int *count)
{
    int i = get_global_id(0);
    if (i >= size)
        return;
    int vertex = queues[(level - 1) % 2 * n + i];
    for (int e = starts[vertex]; e < starts[vertex + 1]; e++)
        if (claim(levels, edges[e], level))
            queues[level % 2 * n + atomic_inc(count)] = edges[e];
}

static void append(global int *next, global int *count, const int *found, int size)
{
    next += atomic_add(count, size);
    for (int i = 0; i < size; i++)
        next[i] = found[i];
}

// An item takes a share of the frontier, and what it finds joins the next in batches.
kernel void tuned(int n, int size, int level, global const int *starts, global const int *edges,
                  global int *queues, global int *levels, global int *count)
{
    global int *frontier = queues + (level - 1) % 2 * n, *next = queues + level % 2 * n;
    int found[BATCH], held = 0;
    int span = (size + get_global_size(0) - 1) / get_global_size(0), first = get_global_id(0) * span;
    for (int i = first; i < min(first + span, size); i++) {
        for (int e = starts[frontier[i]], end = starts[frontier[i] + 1]; e < end; e++) {
            if (!claim(levels, edges[e], level))
                continue;
            found[held++] = edges[e];
            if (held == BATCH) {
                append(next, count, found, held);
                held = 0;
            }
        }
    }
    append(next, count, found, held);
}
