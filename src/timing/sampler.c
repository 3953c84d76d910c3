#include "timing/sampler.h"

#include <math.h>
#include <string.h>

enum {
    HEAD_WORK = 2 << 20,  /* instructions that are timed before any is skipped */
    LEAST_WORK = 6 << 20, /* and in all */
    LEAST_SKIPPED_WAVES = 8,
    LEAST_PROBES = 3,
};

/* Shares of the whole time: what one gap may hide, and the standard error from chance. */
#define GAP_ERROR 0.004
#define CHANCE_ERROR 0.007

void sampler_init(Sampler *sampler, uint64_t cluster_count, uint64_t wave, bool may_skip)
{
    memset(sampler, 0, offsetof(Sampler, samples));
    sampler->cluster_count = cluster_count;
    sampler->wave = wave;
    sampler->may_skip = may_skip;
}

static uint64_t length_of(Stretch stretch)
{
    return stretch.end - stretch.start;
}

static bool is_complete(const Sample *sample)
{
    return sample->finished == length_of(sample->clusters);
}

static void add_sample(Sampler *sampler, uint32_t at, Stretch clusters)
{
    memmove(sampler->samples + at + 1, sampler->samples + at, (sampler->count++ - at) * sizeof(Sample));
    sampler->samples[at] = (Sample){.clusters = clusters};
    sampler->current = clusters;
}

static void fold_head(Sampler *sampler)
{
    Sample *first = sampler->samples, *second = first + 1;
    *first = (Sample){{0, second->clusters.end},
                      first->finished + second->finished,
                      first->seat_ticks + second->seat_ticks,
                      first->work + second->work,
                      first->squared_work + second->squared_work};
    memmove(second, second + 1, (--sampler->count - 1) * sizeof(Sample));
}

static Stretch gap_after(const Sampler *sampler, uint32_t index)
{
    uint64_t last_wave = sampler->cluster_count - (sampler->has_chosen_last ? 0 : sampler->wave);
    return (Stretch){sampler->samples[index].clusters.end,
                     index + 1 < sampler->count ? sampler->samples[index + 1].clusters.start : last_wave};
}

/* The nearest complete sample from `index` on, in one direction; or NULL. */
static const Sample *complete_from(const Sampler *sampler, uint32_t index, int step)
{
    for (; index < sampler->count; index += (uint32_t)step)
        if (is_complete(&sampler->samples[index]))
            return &sampler->samples[index];
    return NULL;
}

static double mean_ticks(const Sample *sample)
{
    return sample->seat_ticks / (double)sample->finished;
}

static double mean_work(const Sample *sample)
{
    return sample->work / (double)sample->finished;
}

/* The share of the whole that would be misjudged if the cost changed in one step at an end of the gap. */
static double risk_of_gap(const Sampler *sampler, uint32_t index)
{
    const Sample *before = complete_from(sampler, index, -1), *after = complete_from(sampler, index + 1, 1);
    if (!before || !after)
        return 0;
    double all_ticks = 0;
    for (uint32_t i = 0; i < sampler->count; i++)
        all_ticks += sampler->samples[i].seat_ticks;
    double by_ticks = fabs(mean_ticks(before) - mean_ticks(after)) / all_ticks;
    double by_work = fabs(mean_work(before) - mean_work(after)) / sampler->work;
    return fmax(by_ticks, by_work) / 2 * (double)sampler->finished *
           (double)length_of(gap_after(sampler, index)) / (double)sampler->cluster_count;
}

static bool has_enough(const Sampler *sampler)
{
    double variance = 0;
    for (const Sample *sample = sampler->samples; sample != sampler->samples + sampler->count; sample++)
        variance += sample->finished ? sample->squared_work - sample->work * mean_work(sample) : 0;
    uint32_t probes = 0;
    for (uint32_t i = 0; i + 1 < sampler->count; i++)
        probes += length_of(gap_after(sampler, i)) != 0;
    return sampler->work >= LEAST_WORK && probes >= LEAST_PROBES &&
           variance <= pow(CHANCE_ERROR * sampler->work, 2);
}

/* A wave with the wanted cluster if that is still missing, and otherwise the last. */
static void choose_ending(Sampler *sampler)
{
    for (uint32_t i = 0; i < sampler->count; i++) {
        Stretch gap = gap_after(sampler, i);
        if (sampler->wanted >= gap.start && sampler->wanted < gap.end) {
            uint64_t length = MIN(sampler->wave, length_of(gap)),
                     start = MIN(sampler->wanted, gap.end - length);
            add_sample(sampler, i + 1, (Stretch){start, start + length});
            return;
        }
    }
    sampler->has_chosen_last = true;
    add_sample(sampler, sampler->count,
               (Stretch){sampler->cluster_count - sampler->wave, sampler->cluster_count});
}

static void choose_probe(Sampler *sampler)
{
    uint32_t longest = 0, riskiest = 0;
    double risk = 0;
    for (uint32_t i = 0; i < sampler->count; i++) {
        double own = risk_of_gap(sampler, i);
        riskiest = own > risk ? i : riskiest;
        risk = fmax(risk, own);
        longest = length_of(gap_after(sampler, i)) > length_of(gap_after(sampler, longest)) ? i : longest;
    }
    uint32_t index = risk > GAP_ERROR ? riskiest : longest;
    Stretch gap = gap_after(sampler, index);
    if (!length_of(gap) || sampler->count >= MOST_SAMPLES - 2 || (risk <= GAP_ERROR && has_enough(sampler))) {
        choose_ending(sampler);
        return;
    }
    /* Off the middle by chance, so that no period of the grid's hides from all of them. */
    uint64_t length = MIN(sampler->wave, length_of(gap)), room = length_of(gap) - length;
    uint64_t start = gap.start + room * 3 / 8 + scramble(sampler->count) % (room / 4 + 1);
    start = index + 1 == sampler->count ? gap.end - length : start;
    add_sample(sampler, index + 1, (Stretch){start, start + length});
}

static bool is_worth_skipping(const Sampler *sampler, uint64_t next)
{
    uint64_t rest = sampler->cluster_count - next;
    if (!sampler->may_skip || sampler->finished < sampler->wave || sampler->work < HEAD_WORK ||
        rest < LEAST_SKIPPED_WAVES * sampler->wave)
        return false;
    /* Blocks may grow along the grid. */
    double work = 0;
    for (const Sample *sample = sampler->samples; sample != sampler->samples + sampler->count; sample++)
        work = sample->finished ? fmax(work, mean_work(sample)) : work;
    return (double)rest * work >= 2.0 * LEAST_WORK;
}

bool sampler_next(Sampler *sampler, bool has_settled, uint64_t *cluster)
{
    enum { HEAD_SAMPLES = 3 };
    uint64_t next = sampler->current.end;
    if (!length_of(sampler->current) && next == sampler->cluster_count)
        return false;
    if (!length_of(sampler->current) &&
        (sampler->skips = sampler->skips || (has_settled && is_worth_skipping(sampler, next)))) {
        choose_probe(sampler);
    } else if (!length_of(sampler->current)) {
        if (sampler->count == HEAD_SAMPLES)
            fold_head(sampler);
        add_sample(sampler, sampler->count,
                   (Stretch){next, MIN(next + sampler->wave, sampler->cluster_count)});
    }
    *cluster = sampler->current.start++;
    return true;
}

void sampler_note_end(Sampler *sampler, uint64_t cluster, Ticks seat_ticks, uint64_t work)
{
    Sample *sample = sampler->samples;
    while (cluster >= sample->clusters.end)
        sample++;
    sample->finished++;
    sample->seat_ticks += (double)seat_ticks;
    sample->work += (double)work;
    sample->squared_work += (double)work * (double)work;
    sampler->finished++;
    sampler->work += (double)work;
}

Remainder sampler_remainder(const Sampler *sampler)
{
    Remainder remainder = {0};
    for (uint32_t i = 0; i + 1 < sampler->count; i++) {
        const Sample *before = &sampler->samples[i], *after = before + 1;
        uint64_t length = length_of(gap_after(sampler, i));
        remainder.clusters += length;
        remainder.seat_ticks += (double)length * (mean_ticks(before) + mean_ticks(after)) / 2;
        remainder.work += (double)length * (mean_work(before) + mean_work(after)) / 2;
    }
    return remainder;
}

Stretch sampler_next_gap(Sampler *sampler)
{
    while (sampler->next_gap + 1 < sampler->count)
        if (length_of(gap_after(sampler, sampler->next_gap++)))
            return gap_after(sampler, sampler->next_gap - 1);
    return (Stretch){0};
}
