/* Which of a long grid's blocks are timed, and what the others would add.
 *
 * The grid is cut into waves, each of as many clusters as the device holds. The first waves are timed in
 * order. If much is left then, later ones are chosen in the longest gaps, and between timed waves that
 * differ. They follow each other on the model without a pause, and the grid's last wave comes last, so its
 * tail is real. */
#pragma once

#include "timing/timing.h"

enum { MOST_SAMPLES = 512 };

/* Consecutive clusters that are timed. */
typedef struct Sample {
    Stretch clusters;
    uint64_t finished;
    double seat_ticks, work, squared_work; /* over those; work is instructions */
} Sample;

typedef struct Sampler {
    uint64_t cluster_count, wave;
    uint64_t wanted; /* a cluster that must be timed, as the first is */
    bool may_skip, skips, has_chosen_last;
    Stretch current; /* those of the latest sample that have not started */
    uint64_t finished;
    double work;
    uint32_t count, next_gap;
    Sample samples[MOST_SAMPLES]; /* in the grid's order. The first waves but the latest two are folded into
                                     one. */
} Sampler;

void sampler_init(Sampler *sampler, uint64_t cluster_count, uint64_t wave, bool may_skip);

static inline void sampler_insist_on(Sampler *sampler, uint64_t cluster)
{
    sampler->wanted = cluster;
}

/* False once all that are to be timed have been given out. Nothing is skipped until the caches have settled.
 */
bool sampler_next(Sampler *sampler, bool has_settled, uint64_t *cluster);

/* `seat_ticks` runs from when its seats fell free. */
void sampler_note_end(Sampler *sampler, uint64_t cluster, Ticks seat_ticks, uint64_t work);

/* Estimates for all the clusters that were not timed. */
typedef struct Remainder {
    uint64_t clusters;
    double seat_ticks, work;
} Remainder;

Remainder sampler_remainder(const Sampler *sampler);

/* Empty after the last. */
Stretch sampler_next_gap(Sampler *sampler);
