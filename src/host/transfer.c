#include "host/transfer.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "base/bits.h"
#include "host/machine.h"
#include "host/timer.h"

enum {
    BRIEF_BYTES = 32 << 10, /* quicker to move than to hand to another thread */
    STAGED_BYTES = 1 << 20, /* quicker to move twice than to wait for the stream */
    PIECE_BYTES = 2 << 20,  /* what a thread claims of a large transfer */
};

typedef struct QueuedTransfer {
    Operation operation;
    Context *context;
    Transfer transfer;
    HostTrace trace; /* for the checker */
    uint8_t staged[];
} QueuedTransfer;

/* A large transfer, which idle workers help with. The pool's lock guards it. */
typedef struct SharedTransfer {
    Job job;
    Pool *pool;
    const Transfer *transfer;
    size_t claimed, moved;
    Bell all_moved;
} SharedTransfer;

static size_t total_bytes(const Transfer *transfer)
{
    return transfer->width * transfer->height * transfer->depth;
}

static uint8_t *row_at(const Rows *rows, size_t row, size_t height)
{
    return rows->first + row / height * rows->slice_pitch + row % height * rows->pitch;
}

static void fill_bytes(uint8_t *to, uint32_t pattern, size_t count)
{
    if (pattern == byte_pattern((uint8_t)pattern)) {
        memset(to, (uint8_t)pattern, count);
        return;
    }
    uint32_t patterns[64];
    for (size_t i = 0; i < COUNT_OF(patterns); i++)
        patterns[i] = pattern;
    for (; count >= sizeof patterns; count -= sizeof patterns)
        to = mempcpy(to, patterns, sizeof patterns);
    memcpy(to, patterns, count);
}

/* The bytes are numbered row after row. */
static void move_bytes(const Transfer *transfer, size_t start, size_t end)
{
    for (size_t count; start < end; start += count) {
        size_t row = start / transfer->width, column = start % transfer->width;
        count = MIN(transfer->width - column, end - start);
        uint8_t *to = row_at(&transfer->to, row, transfer->height) + column;
        if (transfer->from.first)
            memmove(to, row_at(&transfer->from, row, transfer->height) + column, count);
        else
            fill_bytes(to, transfer->pattern, count);
    }
}

static bool move_piece(Job *job)
{
    SharedTransfer *shared = (SharedTransfer *)job;
    size_t total = total_bytes(shared->transfer), start = shared->claimed,
           end = MIN(start + PIECE_BYTES, total);
    shared->claimed = end;
    pool_offer(shared->pool, job, end < total);
    pool_leave(shared->pool);
    move_bytes(shared->transfer, start, end);
    pool_enter(shared->pool);
    shared->moved += end - start;
    if (shared->moved == total)
        bell_ring_all(&shared->all_moved);
    return false; /* its owner ends it */
}

static void move_with_help(Pool *pool, const Transfer *transfer)
{
    SharedTransfer shared = {
        {.take_turn = move_piece, .priority = INT_MAX}, pool, transfer, .all_moved = NEW_BELL};
    pool_add(pool, &shared.job);
    pool_enter(pool);
    while (shared.job.offered)
        move_piece(&shared.job);
    while (shared.moved < shared.claimed)
        bell_wait(&shared.all_moved, &pool->lock);
    pool_leave(pool);
}

static CopyEnd end_of(const Rows *rows)
{
    return (CopyEnd){rows->address, rows->pitch, rows->slice_pitch};
}

static void check_transfer(Checker *checker, const QueuedTransfer *queued)
{
    const Transfer *transfer = &queued->transfer;
    checker_note_copy(checker, &(CheckedCopy){end_of(&transfer->to), end_of(&transfer->from), transfer->width,
                                              transfer->height, transfer->depth, !transfer->from.first,
                                              queued->operation.venue == VENUE_SUBMITTER,
                                              &queued->operation.turn, &queued->trace});
}

static void run_transfer(Operation *operation)
{
    QueuedTransfer *queued = (QueuedTransfer *)operation;
    Context *context = queued->context;
    size_t bytes = total_bytes(&queued->transfer);
    if (context->cancelled)
        return;
    if (context->machine->checker)
        check_transfer(context->machine->checker, queued);
    if (context->machine->timer)
        timer_note_transfer(context->machine->timer, context, operation, &queued->transfer);
    if (bytes > PIECE_BYTES && context->machine->pool.worker_count > 1)
        move_with_help(&context->machine->pool, &queued->transfer);
    else
        move_bytes(&queued->transfer, 0, bytes);
}

static void stage_source(QueuedTransfer *queued)
{
    Transfer *transfer = &queued->transfer, staging = *transfer;
    staging.to = (Rows){queued->staged, transfer->width, transfer->width * transfer->height, 0};
    move_bytes(&staging, 0, total_bytes(&staging));
    transfer->from = staging.to;
}

bool transfer_submit(Context *context, Stream *stream, const Transfer *transfer, Completion completion)
{
    size_t bytes = total_bytes(transfer);
    bool staged = completion == RETURN_WHEN_READ && bytes <= STAGED_BYTES;
    Venue venue = completion != RETURN_AT_ONCE && !staged ? VENUE_SUBMITTER
                  : bytes <= BRIEF_BYTES                  ? VENUE_AT_ONCE
                                                          : VENUE_COPIER;
    QueuedTransfer *queued = malloc(sizeof *queued + (staged ? bytes : 0));
    if (!queued)
        return false;
    *queued = (QueuedTransfer){
        {venue, run_transfer, .takes_turns = context->machine->checker || context->machine->timer},
        context,
        .transfer = *transfer};
    if (context->machine->checker)
        host_trace_take(&queued->trace);
    if (staged)
        stage_source(queued);
    scheduler_submit(&context->machine->scheduler, stream, &queued->operation);
    return true;
}
