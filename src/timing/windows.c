#include "timing/windows.h"

#include <stdio.h>
#include <stdlib.h>

enum { MOST_EARLIER_LOADS = 128 };

/* A window that is being filled. */
typedef struct Exposure {
    const Dispatcher *dispatcher; /* NULL until it opens */
    Ticks end;                    /* NEVER until it is full */
    uint32_t taken;
    KeptWindow *kept;
} Exposure;

/* What has been asked of each level so far. */
typedef struct Gauges {
    uint64_t l1, l2, dram;
} Gauges;

enum { SPARE = SCENE_COUNT, EXPOSURE_COUNT };

/* The launch's length is not known until it ends. So a window opens in SPARE whenever the issues have
 * doubled, and the one before it, which began between a quarter and half of the way, becomes the middle. */
struct Windows {
    Film *film;
    Exposure exposures[EXPOSURE_COUNT];
    uint64_t issues, next_spare; /* of the first scheduler */
    KeptWindow spare;
    /* The issue at hand. */
    const ModelWarp *warp; /* NULL if no window wants it */
    Ticks now;
    Issue draft;
    Gauges before;
};

Windows *windows_create(Film *film)
{
    Windows *windows = calloc(1, sizeof *windows);
    if (!windows)
        return NULL;
    windows->film = film;
    windows->next_spare = WINDOW_ISSUES;
    for (unsigned i = 0; i < EXPOSURE_COUNT; i++)
        windows->exposures[i].kept = i == SPARE ? &windows->spare : &film->windows[i];
    return windows;
}

static uint64_t cycle_of(const Trial *trial, Ticks time)
{
    return (time - MIN(time, trial->start)) / CYCLE;
}

static uint64_t index_of(const ModelBlock *block)
{
    return dim3_index(block->launch.grid, block->cta->place);
}

static void keep(Exposure *exposure, const Issue *issue)
{
    KeptWindow *kept = exposure->kept;
    if (kept->window.issue_count < WINDOW_ROOM)
        kept->issues[kept->window.issue_count++] = *issue;
}

/* The registers of one load, and their copies, are all due at one time. */
static void keep_earlier_loads(const Trial *trial, Exposure *exposure, const ModelWarp *warp, Ticks now)
{
    const Ticks *board = warp->scoreboard;
    for (uint32_t slot = 0; slot < trial->schedule->slot_count; slot++) {
        bool is_new = board[slot] > now && (board[slot] & STALL_MASK) == STALL_LONG_SCOREBOARD &&
                      exposure->kept->window.issue_count < MOST_EARLIER_LOADS;
        for (uint32_t other = 0; is_new && other < slot; other++)
            is_new = board[other] != board[slot];
        if (is_new)
            keep(exposure, &(Issue){index_of(warp->block), .done = cycle_of(trial, board[slot]), NO_ROW,
                                    .warp = (uint8_t)warp->index});
    }
}

static void open_window(const Trial *trial, Exposure *exposure, Scene scene, const ModelWarp *warp, Ticks now)
{
    const Dispatcher *dispatcher = warp->dispatcher;
    const Sm *sm = warp->block->sm;
    *exposure = (Exposure){dispatcher, NEVER, .kept = exposure->kept};
    exposure->kept->window =
        (Window){scene, sm->index, (uint32_t)(dispatcher - sm->dispatchers), .start = cycle_of(trial, now)};
    for (uint32_t i = 0; i < dispatcher->count; i++)
        keep_earlier_loads(trial, exposure, dispatcher->candidates[i].warp, now);
}

static void promote_spare(Windows *windows)
{
    Exposure *middle = &windows->exposures[SCENE_MIDDLE], spare = windows->exposures[SPARE];
    *middle->kept = *spare.kept;
    spare.kept = middle->kept;
    *middle = spare;
}

static void open_windows(const Trial *trial, Windows *windows, const ModelWarp *warp, Ticks now)
{
    Exposure *exposures = windows->exposures;
    const Film *film = windows->film;
    if (film->watched_block != NO_WATCHED_BLOCK && !exposures[SCENE_WATCHED].dispatcher &&
        warp->index == film->watched_warp && index_of(warp->block) == film->watched_block)
        open_window(trial, &exposures[SCENE_WATCHED], SCENE_WATCHED, warp, now);
    if (warp->dispatcher != trial->sms->dispatchers)
        return;
    if (!windows->issues)
        open_window(trial, &exposures[SCENE_OPENING], SCENE_OPENING, warp, now);
    if (windows->issues++ == windows->next_spare) {
        windows->next_spare *= 2;
        promote_spare(windows);
        open_window(trial, &exposures[SPARE], SCENE_MIDDLE, warp, now);
    }
}

/* A full window still wants to know what each of its warps was waiting for. */
static bool wants(const Exposure *exposure, const ModelWarp *warp)
{
    return exposure->dispatcher == warp->dispatcher && warp->issued <= exposure->end;
}

static Gauges read_gauges(const Trial *trial)
{
    const Memory *memory = &trial->chip->memory;
    return (Gauges){trial->l1_sectors, memory->sectors, memory->dram.read_sectors};
}

static void name_registers(const Trial *trial, const Candidate *candidate, Issue *issue)
{
    const Op *op = candidate->warp->op;
    const uint32_t *slots = trial->schedule->slots.at + op->first_slot;
    const char *const *names = trial->schedule->names.at + op->first_slot;
    for (unsigned i = 0; i < op->sources; i++)
        if (names[i] && issue->ready > issue->since &&
            candidate->warp->scoreboard[slots[i]] == candidate->ready)
            snprintf(issue->awaited, sizeof issue->awaited, "%s", names[i]);
    if (op->results && names[op->sources])
        snprintf(issue->result, sizeof issue->result, "%s", names[op->sources]);
}

void windows_begin_issue(Trial *trial, const Candidate *candidate, Wait wait, Ticks now)
{
    Windows *windows = trial->windows;
    const ModelWarp *warp = candidate->warp;
    const Op *op = warp->op;
    uint32_t row = windows->film->listing->row_of.at[op->instr];
    trial->ledger->reel.counts[row].cycles += now + trial->issue_interval - MIN(wait.since, now);
    open_windows(trial, windows, warp, now);
    windows->warp = NULL;
    for (unsigned i = 0; i < EXPOSURE_COUNT; i++)
        windows->warp = wants(&windows->exposures[i], warp) ? warp : windows->warp;
    if (!windows->warp)
        return;
    windows->now = now;
    windows->before = read_gauges(trial);
    windows->draft = (Issue){
        .block = index_of(warp->block),
        .since = cycle_of(trial, MIN(wait.since, now)),
        .ready = cycle_of(trial, MIN(wait.ready, now)),
        .open = cycle_of(trial, MIN(wait.open, now)),
        .issued = cycle_of(trial, now),
        .free = cycle_of(trial, now + op->busy),
        .row = row,
        .warp = (uint8_t)warp->index,
        .reason = candidate->ready & STALL_MASK,
        .throttle = (uint8_t)throttle_of(op->gate),
        .pipe = op->gate == GATE_MULTIPLY ? PIPE_FMA
                : op->gate == GATE_GLOBAL ? PIPE_LSU
                                          : op->gate,
    };
    name_registers(trial, candidate, &windows->draft);
}

static Reach reach_of(const Op *op, Gauges before, Gauges after, bool takes_time)
{
    if (op->deed < DEED_ACCESS || op->deed > DEED_RELOAD || !takes_time)
        return REACH_NONE;
    return after.dram != before.dram ? REACH_DRAM
           : after.l2 != before.l2   ? REACH_L2
           : after.l1 != before.l1   ? REACH_L1
                                     : REACH_SHARED;
}

void windows_end_issue(Trial *trial, Ticks done)
{
    Windows *windows = trial->windows;
    const ModelWarp *warp = windows->warp;
    if (!warp)
        return;
    Gauges after = read_gauges(trial);
    Issue *issue = &windows->draft;
    issue->done = cycle_of(trial, done);
    issue->sectors = (uint32_t)(after.l1 - windows->before.l1);
    issue->reach = (uint8_t)reach_of(warp->op, windows->before, after, done != windows->now);
    for (Exposure *exposure = windows->exposures; exposure != windows->exposures + EXPOSURE_COUNT;
         exposure++) {
        if (!wants(exposure, warp))
            continue;
        keep(exposure, issue);
        if (exposure->end != NEVER)
            continue;
        exposure->kept->window.end = issue->issued + 1;
        if (++exposure->taken == WINDOW_ISSUES)
            exposure->end = windows->now;
    }
}

void windows_note_block(const Trial *trial, const ModelBlock *block, Ticks end)
{
    film_note_sojourn(
        trial->windows->film, index_of(block),
        (Sojourn){cycle_of(trial, block->tenant->started), cycle_of(trial, end) + 1, block->sm->index});
}

void windows_close(const Trial *trial, double scale)
{
    Windows *windows = trial->windows;
    if (!windows->exposures[SCENE_MIDDLE].dispatcher)
        promote_spare(windows);
    windows->film->heading.scale = scale;
    RowCounts *counts = trial->ledger->reel.counts;
    for (uint32_t row = 0; row < windows->film->listing->rows.count; row++)
        counts[row].cycles = (counts[row].cycles + CYCLE / 2) / CYCLE;
}
