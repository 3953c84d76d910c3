#include "profile/camera.h"

/* The instructions that a trace may stand for, which the page unfolds. */
enum { STEPS_FOR_A_PASSAGE = 25 };

/* One warp, so far. */
typedef struct Take {
    Trace trace;
    Passage *passages;
    uint32_t room; /* 0 once it is full */
    Passage own[MOST_PASSAGES];
} Take;

struct Camera {
    Reel *reel;
    const uint32_t *row_of;
    Take takes[];
};

size_t camera_bytes(const Film *film)
{
    return sizeof(Camera) + film->warps_per_block * sizeof(Take);
}

Camera *camera_init(void *room, Reel *reel)
{
    Camera *camera = room;
    camera->reel = reel;
    camera->row_of = reel->film->listing->row_of.at;
    return camera;
}

void camera_start_block(Camera *camera, uint64_t block)
{
    const Film *film = camera->reel->film;
    for (uint32_t warp = 0; warp < film->warps_per_block; warp++) {
        Take *take = &camera->takes[warp];
        bool is_watched = block == film->watched_block && warp == film->watched_warp;
        take->trace = (Trace){.warp = warp, .block = block};
        take->passages = is_watched ? film->watched_passages : take->own;
        take->room = is_watched ? MOST_WATCHED_PASSAGES : MOST_PASSAGES;
    }
}

void camera_end_block(Camera *camera)
{
    Film *film = camera->reel->film;
    for (const Take *take = camera->takes; take != camera->takes + film->warps_per_block; take++)
        film_offer(film, &take->trace, take->passages);
}

/* The trips of a simple loop become one passage. */
static void fold_repeat(Take *take)
{
    if (take->trace.passage_count < 2)
        return;
    Passage *last = &take->passages[take->trace.passage_count - 1], *before = last - 1;
    if (before->first_row == last->first_row && before->rows == last->rows && before->lanes == last->lanes &&
        before->last_active == last->last_active && before->repeats < UINT16_MAX) {
        before->repeats++;
        take->trace.passage_count--;
    }
}

static void follow(Take *take, uint32_t row, WaveMask lanes, WaveMask active)
{
    Passage *last = take->trace.passage_count ? &take->passages[take->trace.passage_count - 1] : NULL;
    if (last && last->first_row + last->rows == row && last->lanes == lanes && last->last_active == lanes &&
        last->rows < UINT16_MAX) {
        last->rows++;
        last->last_active = active;
        return;
    }
    fold_repeat(take);
    if (take->trace.passage_count == take->room)
        take->room = 0;
    else
        take->passages[take->trace.passage_count++] = (Passage){lanes, active, row, 1, 1};
}

void camera_see_issue(Camera *camera, const Occasion *occasion, WaveMask lanes, WaveMask active)
{
    uint32_t row = camera->row_of[occasion->instruction];
    RowCounts *counts = &camera->reel->counts[row];
    Take *take = &camera->takes[occasion->warp];
    counts->executed++;
    counts->lanes += lane_count(lanes);
    take->trace.sums.lanes += lane_count(lanes);
    if (take->trace.sums.instructions++ < (uint64_t)take->room * STEPS_FOR_A_PASSAGE)
        follow(take, row, lanes, active);
}

void camera_see_divergence(Camera *camera, const Occasion *occasion)
{
    camera->reel->counts[camera->row_of[occasion->instruction]].divergences++;
}

void camera_see_request(Camera *camera, const Occasion *occasion, const MemoryRules *rules,
                        const Request *request, const Cost *cost)
{
    FilmedAccess *access = reel_access(camera->reel, camera->row_of[occasion->instruction], request->traffic);
    if (!access)
        return;
    bool is_first = !access->cost.requests;
    cost_add(&access->cost, cost);
    if (!is_first && waste_of(cost) <= waste_of(&access->worst.cost))
        return;
    Request laid = traffic_is_local(request->traffic) ? local_words(rules->device, request) : *request;
    access->element_bytes = laid.bytes;
    access->worst = sample_of(occasion, &laid, cost);
    access->worst_plan = bank_plan(rules, request);
    if (is_first) {
        access->first = access->worst;
        access->first_plan = access->worst_plan;
    }
}
