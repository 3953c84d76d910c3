#include "profile/film.h"

#include <stdlib.h>
#include <string.h>

#include "profile/tally.h"

/* Enough for two waves of the H100 at full occupancy, or for one of its smallest blocks. */
enum { MOST_NOTED_WARPS = 17000, MOST_NOTED_BLOCKS = 4800 };

Film *film_create(const PtxListing *listing, const LaunchFacts *facts, unsigned lanes, Wish wish)
{
    Film *film = calloc(1, sizeof *film);
    if (!film)
        return NULL;
    film->listing = listing;
    film->heading = (FootageHeading){1, UINT64_MAX};
    film->lanes = lanes;
    film->threads = (uint32_t)dim3_volume(facts->block);
    film->warps_per_block = (film->threads + lanes - 1) / lanes;
    film->noted_blocks = (uint32_t)MIN(dim3_volume(facts->grid),
                                       MIN(MOST_NOTED_BLOCKS, MOST_NOTED_WARPS / film->warps_per_block));
    film->sojourns = calloc(film->noted_blocks, sizeof(Sojourn));
    film->warps = calloc((size_t)film->noted_blocks * film->warps_per_block, sizeof(WarpSums));
    film->watched_block = wished_block(wish, facts, lanes);
    film->watched_warp = wish.warp;
    film->watched_passages = calloc(wish.exists ? MOST_WATCHED_PASSAGES : 1, sizeof(Passage));
    pthread_mutex_init(&film->lock, NULL);
    if (film->sojourns && film->warps && film->watched_passages)
        return film;
    film_free(film);
    return NULL;
}

void film_free(Film *film)
{
    if (!film)
        return;
    free(film->sojourns);
    free(film->warps);
    free(film->watched_passages);
    free(film);
}

static uint64_t order_of(const Film *film, const Trace *trace)
{
    return trace->block * film->warps_per_block + trace->warp;
}

/* Among equals, the earliest in the grid wins. */
static void contend(Film *film, Pick pick, uint64_t merit, const Trace *trace, const Passage *passages)
{
    KeptTrace *kept = &film->traces[pick];
    if (kept->exists && (merit < kept->merit ||
                         (merit == kept->merit && order_of(film, trace) > order_of(film, &kept->trace))))
        return;
    kept->exists = true;
    kept->merit = merit;
    kept->trace = *trace;
    kept->trace.pick = pick;
    if (pick != PICK_WATCHED)
        memcpy(kept->passages, passages, trace->passage_count * sizeof *passages);
}

void film_offer(Film *film, const Trace *trace, const Passage *passages)
{
    if (trace->block < film->noted_blocks)
        film->warps[order_of(film, trace)] = trace->sums;
    uint32_t threads = MIN(film->lanes, film->threads - trace->warp * film->lanes);
    uint64_t idled = trace->sums.instructions * threads - trace->sums.lanes;
    Trace shortened = *trace;
    shortened.passage_count = MIN(trace->passage_count, MOST_PASSAGES);
    pthread_mutex_lock(&film->lock);
    if (passages == film->watched_passages)
        contend(film, PICK_WATCHED, 0, trace, passages);
    if (idled)
        contend(film, PICK_DIVERGENT, idled, &shortened, passages);
    contend(film, PICK_FIRST, 0, &shortened, passages);
    contend(film, PICK_LONGEST, trace->sums.instructions, &shortened, passages);
    contend(film, PICK_LAST, order_of(film, trace), &shortened, passages);
    pthread_mutex_unlock(&film->lock);
}

void film_note_sojourn(Film *film, uint64_t block, Sojourn sojourn)
{
    if (block < film->noted_blocks)
        film->sojourns[block] = sojourn;
    else
        film->heading.horizon = MIN(film->heading.horizon, sojourn.start);
}

static void develop_trace(const Film *film, const KeptTrace *kept, Arena *arena, Footage *footage)
{
    VEC_FOR_EACH (earlier, footage->traces)
        if (order_of(film, earlier) == order_of(film, &kept->trace))
            return;
    Trace trace = kept->trace;
    const Passage *passages = trace.pick == PICK_WATCHED ? film->watched_passages : kept->passages;
    trace.first_passage = footage->passages.count;
    for (uint32_t i = 0; i < trace.passage_count; i++)
        VEC_PUSH(arena, footage->passages, passages[i]);
    VEC_PUSH(arena, footage->traces, trace);
}

static void develop_window(const KeptWindow *kept, Arena *arena, Footage *footage)
{
    Window window = kept->window;
    window.first_issue = footage->issues.count;
    for (uint32_t i = 0; i < window.issue_count; i++)
        VEC_PUSH(arena, footage->issues, kept->issues[i]);
    VEC_PUSH(arena, footage->windows, window);
}

Bytes film_develop(const Film *film, const Reel *reel, Arena *arena)
{
    const PtxListing *listing = film->listing;
    Footage footage = {.strings = {listing->strings.at, listing->strings.count},
                       .rows = {listing->rows.at, listing->rows.count},
                       .counts = {reel->counts, listing->rows.count},
                       .sojourns = {film->sojourns, film->noted_blocks},
                       .warps = {film->warps, film->noted_blocks * film->warps_per_block}};
    VEC_PUSH(arena, footage.heading, film->heading);
    for (uint32_t row = 0; row < listing->rows.count; row++)
        for (const AccessNode *node = reel->accesses[row]; node; node = node->next)
            VEC_PUSH(arena, footage.accesses, node->access);
    for (Pick pick = 0; pick < PICK_COUNT; pick++)
        if (film->traces[pick].exists)
            develop_trace(film, &film->traces[pick], arena, &footage);
    for (Scene scene = 0; scene < SCENE_COUNT; scene++)
        if (film->windows[scene].window.issue_count)
            develop_window(&film->windows[scene], arena, &footage);
    return footage_pack(arena, &footage);
}

bool reel_init(Reel *reel, Film *film)
{
    uint32_t rows = film->listing->rows.count;
    *reel = (Reel){film, calloc(rows, sizeof(RowCounts)),
                   .accesses = (AccessNode **)calloc(rows, sizeof(AccessNode *))};
    return reel->counts && reel->accesses;
}

void reel_free(Reel *reel)
{
    for (uint32_t row = 0; reel->accesses && row < reel->film->listing->rows.count; row++)
        for (AccessNode *node; (node = reel->accesses[row]); free(node))
            reel->accesses[row] = node->next;
    free((void *)reel->accesses);
    free(reel->counts);
}

FilmedAccess *reel_access(Reel *reel, uint32_t row, Traffic traffic)
{
    AccessNode **link = &reel->accesses[row];
    while (*link && (*link)->access.traffic < traffic)
        link = &(*link)->next;
    if (*link && (*link)->access.traffic == traffic)
        return &(*link)->access;
    AccessNode *node = malloc(sizeof *node);
    reel->out_of_memory |= !node;
    if (!node)
        return NULL;
    *node = (AccessNode){*link, {.row = row, .traffic = traffic}};
    *link = node;
    return &node->access;
}

static void add_access(FilmedAccess *sum, const FilmedAccess *more)
{
    FilmedAccess before = *sum;
    if (!before.cost.requests || more->first.block < before.first.block)
        *sum = *more;
    const FilmedAccess *worse =
        !before.cost.requests || is_worse(&more->worst, &before.worst) ? more : &before;
    sum->worst = worse->worst;
    sum->worst_plan = worse->worst_plan;
    sum->cost = before.cost;
    cost_add(&sum->cost, &more->cost);
}

void reel_add(Reel *sum, const Reel *more)
{
    sum->out_of_memory |= more->out_of_memory;
    for (uint32_t row = 0; row < sum->film->listing->rows.count; row++) {
        add_sums(&sum->counts[row], &more->counts[row], sizeof(RowCounts) / sizeof(uint64_t));
        for (const AccessNode *node = more->accesses[row]; node; node = node->next) {
            FilmedAccess *access = reel_access(sum, row, node->access.traffic);
            if (access)
                add_access(access, &node->access);
        }
    }
}
