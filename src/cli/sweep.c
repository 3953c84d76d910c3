#include "cli/sweep.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/output_file.h"
#include "cli/sweep/plan.h"
#include "cli/sweep/runners.h"
#include "cli/warden.h"
#include "device/address_space.h"
#include "host/processors.h"

typedef bool TableWriter(Arena *arena, FILE *out, const SweepTable *table);

static Status report(const SweepOrder *order, OutputFile *files)
{
    static TableWriter *const writers[SWEEP_FILE_COUNT] = {write_sweep_csv, write_sweep_json,
                                                           write_sweep_page};
    Status status = STATUS_OK;
    bool takes_stdout = false;
    for (SweepFile kind = 0; kind < SWEEP_FILE_COUNT; kind++) {
        OutputFile *file = &files[kind];
        takes_stdout |= file->name && strcmp(file->name, "-") == 0;
        if (file->name && (output_begin(file) ||
                           output_finish(file, writers[kind](order->arena, file->stream, &order->table))))
            status = STATUS_FAILED;
    }
    if (!takes_stdout)
        print_sweep(order->arena, stdout, style_for(STDOUT_FILENO), &order->table);
    return finish_output() ?: status;
}

/* Returns how many still have none. */
static uint32_t gather_results(SweepOrder *order)
{
    uint32_t missing = 0;
    VEC_FOR_EACH (row, order->table.rows)
        missing += row->state == JOB_NOT_RUN && !result_read(order->arena, row->folder, &order->table, row);
    return missing;
}

/* The cores are shared among the jobs that run at once. Slurm gives each its own. */
static int run_jobs(const SweepOrder *order, Words pending, unsigned at_once)
{
    if (order->uses_slurm)
        return run_on_slurm(order, pending);
    setenv("SOFTWARP_THREADS",
           arena_format(order->arena, "%u", MAX(usable_processors() / MIN(at_once, pending.count), 1)),
           false);
    return run_locally(order->arena, pending, at_once);
}

int sweep_main(Arena *arena, int argc, char **argv)
{
    SweepOrder order = parse_sweep(arena, argc, argv);
    if (order.queue)
        return serve_slurm(arena, order.queue);
    OutputFile files[SWEEP_FILE_COUNT] = {0};
    Status status = STATUS_OK;
    for (SweepFile kind = 0; kind < SWEEP_FILE_COUNT && status == STATUS_OK; kind++)
        if (order.files[kind])
            status = output_reserve(arena, order.files[kind], &files[kind]);
    unsigned at_once = order.parallel_jobs ?: usable_processors();
    uint64_t share = order.uses_slurm ? UINT64_MAX : host_capacity() / 4 * 3 / at_once;
    Words pending = {0};
    if (status != STATUS_OK ||
        (status = plan_sweep(&order, order.mebibytes ? (uint64_t)order.mebibytes << 20 : share, &pending)))
        return status;
    if (pending.count < order.table.rows.count)
        complain(STATUS_OK, "%u of %s have results in %s already; --fresh runs them again.",
                 order.table.rows.count - pending.count, counted(arena, order.table.rows.count, "job"),
                 printable(arena, order.folder));
    int interruption = pending.count ? run_jobs(&order, pending, at_once) : 0;
    uint32_t missing = gather_results(&order);
    if (missing)
        complain(STATUS_OK, "%s did not finish. The same command goes on from here.",
                 counted(arena, missing, "job"));
    if (interruption)
        return die_by(interruption);
    /* A part of the table must not replace an earlier whole. */
    status = report(&order, missing ? (OutputFile[SWEEP_FILE_COUNT]){0} : files);
    VEC_FOR_EACH (row, order.table.rows)
        status = row->state == JOB_OK ? status : STATUS_FAILED;
    return status;
}
