#include "interp/async/backlog.h"

#include <stdlib.h>
#include <string.h>

#include "interp/alu/lanewise.h"
#include "interp/alu/narrow.h"
#include "interp/async/mbarrier.h"
#include "interp/fault.h"
#include "interp/ops.h"

/* A queue this long is completed though nobody waits, which is allowed, so that memory stays bounded. It is
 * more than the pieces of any block's shared memory. */
enum { LONGEST_QUEUE = 1 << 17, FIRST_CAPACITY = 64 };

typedef struct Queue {
    Piece *pieces;
    uint32_t count, capacity;
} Queue;

/* One warp's bulk copies that signal no mbarrier. */
typedef struct Groups {
    Queue queue;
    uint32_t committed[WARP_SIZE];
} Groups;

typedef struct WarpBacklog {
    WarpCopies small;
    Groups bulk;
    WarpProducts products;
} WarpBacklog;

/* What will signal one mbarrier. An empty one may be given to another. */
typedef struct Signals {
    Mbarrier mbarrier;
    Queue queue;
    uint32_t arrivals;
    struct Signals *next;
} Signals;

typedef struct Backlog {
    Signals *signals;
    WarpBacklog warps[];
} Backlog;

static void round_to_tf32(uint8_t *bytes, uint32_t count)
{
    Narrowing tf32 = narrowing(TYPE_TF32, ROUND_RN, 0);
    for (float *value = (float *)bytes; value != (float *)(bytes + count); value++)
        *value = narrow_decode(tf32.format, narrow_encode(tf32, *value));
}

static void move_piece(const Piece *piece)
{
    const uint8_t *from = piece->kind == PIECE_VALUE ? piece->value : piece->from;
    if (piece->kind == PIECE_FILL) {
        for (uint32_t i = 0; i < piece->bytes; i++)
            piece->to[i] = (uint8_t)(piece->pattern >> i % 2 * 8);
    } else if (piece->reduction) {
        reduce_into(piece->to, from, piece->bytes, piece->reduction, piece->type);
    } else {
        memmove(piece->to, from, piece->bytes);
        if (piece->type == TYPE_TF32)
            round_to_tf32(piece->to, piece->bytes);
    }
}

static void complete_groups(Groups *groups, LaneMask lanes, int64_t kept)
{
    Queue *queue = &groups->queue;
    uint32_t left = 0;
    for (uint32_t i = 0; i < queue->count; i++) {
        const Piece *piece = &queue->pieces[i];
        if (has_lane(lanes, piece->lane) && groups->committed[piece->lane] - piece->group > kept)
            move_piece(piece);
        else
            queue->pieces[left++] = *piece;
    }
    queue->count = left;
}

static void complete_signals(Signals *signals)
{
    for (uint32_t i = 0; i < signals->queue.count; i++) {
        const Piece *piece = &signals->queue.pieces[i];
        if (piece->kind == PIECE_SIGNAL) {
            mbarrier_expect(signals->mbarrier, -(int32_t)piece->bytes);
        } else if (piece->kind == PIECE_ARRIVAL) {
            warp_copies_complete(piece->copies, piece->lanes, KEEP_NOTHING, piece->epoch);
            for (int left = __builtin_popcount(piece->lanes); left > 0; left--)
                mbarrier_arrive(signals->mbarrier, 1);
        } else {
            move_piece(piece);
        }
    }
    signals->queue.count = signals->arrivals = 0;
}

static Backlog *open_backlog(Cta *cta)
{
    if (!cta->backlog)
        cta->backlog = calloc(1, sizeof(Backlog) + cta->warp_count * sizeof(WarpBacklog));
    return cta->backlog;
}

static WarpBacklog *backlog_of(const Warp *warp)
{
    Backlog *backlog = open_backlog(warp->cta);
    return backlog ? &backlog->warps[warp->index] : NULL;
}

static Signals *find_signals(Mbarrier mbarrier)
{
    Signals *signals = mbarrier.block->backlog ? mbarrier.block->backlog->signals : NULL;
    while (signals && signals->mbarrier.word != mbarrier.word)
        signals = signals->next;
    return signals;
}

static Signals *open_signals(Mbarrier mbarrier)
{
    Signals *signals = find_signals(mbarrier);
    Backlog *backlog = open_backlog(mbarrier.block);
    if (signals || !backlog)
        return signals;
    for (signals = backlog->signals; signals && signals->queue.count;)
        signals = signals->next;
    if (!signals && (signals = calloc(1, sizeof *signals))) {
        signals->next = backlog->signals;
        backlog->signals = signals;
    }
    if (signals)
        signals->mbarrier = mbarrier;
    return signals;
}

static bool fail_for_memory(const Issuer *issuer)
{
    return raise_fault(issuer->warp, issuer->instr, issuer->lane, FAULT_OUT_OF_MEMORY);
}

static bool push(Queue *queue, const Piece *piece)
{
    if (queue->count == queue->capacity) {
        uint32_t capacity = MAX(2 * queue->capacity, FIRST_CAPACITY);
        Piece *pieces = reallocarray(queue->pieces, capacity, sizeof *pieces);
        if (!pieces)
            return false;
        *queue = (Queue){pieces, queue->count, capacity};
    }
    queue->pieces[queue->count++] = *piece;
    return true;
}

static bool add_signalled(Mbarrier mbarrier, const Piece *piece)
{
    Signals *signals = open_signals(mbarrier);
    if (!signals)
        return false;
    if (signals->queue.count == LONGEST_QUEUE)
        complete_signals(signals);
    signals->arrivals += piece->kind == PIECE_ARRIVAL ? (uint32_t)__builtin_popcount(piece->lanes) : 0;
    return push(&signals->queue, piece);
}

bool backlog_add(const Issuer *issuer, Piece piece)
{
    if (issuer->mbarrier.word)
        return add_signalled(issuer->mbarrier, &piece) || fail_for_memory(issuer);
    WarpBacklog *own = backlog_of(issuer->warp);
    if (!own)
        return fail_for_memory(issuer);
    if (own->bulk.queue.count == LONGEST_QUEUE)
        complete_groups(&own->bulk, ALL_LANES, KEEP_NOTHING);
    piece.lane = (uint8_t)issuer->lane;
    piece.group = own->bulk.committed[issuer->lane];
    return push(&own->bulk.queue, &piece) || fail_for_memory(issuer);
}

WarpCopy *backlog_add_small(const Issuer *issuer)
{
    WarpBacklog *own = backlog_of(issuer->warp);
    WarpCopy *copy = own ? warp_copies_add(&own->small) : NULL;
    if (!copy)
        fail_for_memory(issuer);
    return copy;
}

bool backlog_add_arrival(const Issuer *issuer, LaneMask lanes)
{
    WarpBacklog *own = backlog_of(issuer->warp);
    if (!own)
        return fail_for_memory(issuer);
    return backlog_add(
        issuer,
        (Piece){.kind = PIECE_ARRIVAL, .copies = &own->small, .lanes = lanes, .epoch = own->small.epoch++});
}

bool backlog_commit(const Issuer *issuer, LaneMask lanes)
{
    WarpBacklog *own = backlog_of(issuer->warp);
    if (!own)
        return fail_for_memory(issuer);
    uint32_t *committed = issuer->instr->flags & FLAG_BULK ? own->bulk.committed : own->small.committed;
    FOR_VECTOR_LANES (lane)
        committed[lane] += (lanes & lane_bits[lane]) != 0;
    return true;
}

void backlog_wait(const Issuer *issuer, LaneMask lanes, uint32_t kept)
{
    WarpBacklog *own = backlog_of(issuer->warp);
    if (own && issuer->instr->flags & FLAG_BULK)
        complete_groups(&own->bulk, lanes, kept);
    else if (own)
        warp_copies_complete(&own->small, lanes, kept, own->small.epoch);
}

void backlog_signal(Mbarrier mbarrier, uint32_t most_awaited)
{
    Signals *signals = find_signals(mbarrier);
    if (signals && mbarrier_pending(*mbarrier.word) <= (uint64_t)signals->arrivals + most_awaited)
        complete_signals(signals);
}

WarpProducts *backlog_products(Cta *cta, uint32_t warp)
{
    return open_backlog(cta) ? &cta->backlog->warps[warp].products : NULL;
}

void backlog_finish(Cta *cta)
{
    for (Signals *signals = cta->backlog->signals; signals; signals = signals->next)
        signals->queue.count = signals->arrivals = 0;
    for (uint32_t warp = 0; warp < cta->warp_count; warp++) {
        WarpBacklog *own = &cta->backlog->warps[warp];
        own->small.count = 0;
        warp_products_clear(&own->products);
        complete_groups(&own->bulk, ALL_LANES, KEEP_NOTHING); /* only these write what outlives the block */
    }
}

void backlog_free(Cta *cta)
{
    Backlog *backlog = cta->backlog;
    if (!backlog)
        return;
    for (Signals *signals; (signals = backlog->signals); free(signals)) {
        backlog->signals = signals->next;
        free(signals->queue.pieces);
    }
    for (uint32_t warp = 0; warp < cta->warp_count; warp++) {
        warp_copies_free(&backlog->warps[warp].small);
        free(backlog->warps[warp].bulk.queue.pieces);
        free(backlog->warps[warp].products.pending);
        free(backlog->warps[warp].products.sums);
    }
    free(backlog);
}
