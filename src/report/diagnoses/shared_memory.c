/* Why a request to shared memory meets bank conflicts. Cures are tried on the sample, by the device's rule.
 */
#include <string.h>

#include "base/bits.h"
#include "report/diagnoses/diagnosis.h"
#include "report/diagnoses/pattern.h"

enum {
    WIDEST_ACCESS = 16,
    SHORTEST_ROW = 16,    /* in elements, for a tile that is not written as one */
    WORSE_THAN_CHANCE = 5 /* 32 random words meet 32 banks 3.5 deep on average */
};

static Request request_of(const AccessRecord *access)
{
    Request request = {
        .lanes = access->worst.lanes, .traffic = access->traffic, .bytes = access->element_bytes};
    memcpy(request.addresses, access->worst.addresses, sizeof request.addresses);
    return request;
}

static Cost cost_of(const Exam *exam, const Request *request)
{
    return request_cost(&(MemoryRules){.device = exam->device}, request);
}

/* PTX has a load for each of a thread's adjacent elements, as in a register tile, but the assembler merges
 * them. What is left of the conflict is then slight. */
static bool vanishes_when_merged(const Exam *exam, const AccessRecord *access)
{
    Request merged = request_of(access);
    uint64_t own = merged.addresses[lowest_lane(merged.lanes)], offsets = 0;
    FOR_EACH_BIT (lane, merged.lanes)
        offsets |= merged.addresses[lane] - own;
    while (merged.bytes < WIDEST_ACCESS && !(offsets & merged.bytes) &&
           also_takes(exam->launch, access, own ^ merged.bytes))
        merged.bytes *= 2;
    if (merged.bytes == access->element_bytes || access->traffic == TRAFFIC_SHARED_ATOMIC ||
        exam->device->banking == BANKING_HALF_WARP)
        return false;
    FOR_EACH_BIT (lane, merged.lanes)
        merged.addresses[lane] &= ~(uint64_t)(merged.bytes - 1);
    Cost cost = cost_of(exam, &merged);
    return cost.units <= 2 * cost.ideal_units;
}

static bool is_bad_luck(const AccessRecord *access, const Pattern *pattern)
{
    return !pattern->is_regular && access->cost.units < WORSE_THAN_CHANCE * access->cost.ideal_units;
}

/* The two rows of a tile that is half a warp wide meet somewhere, however it is padded. */
static bool is_graze(const AccessRecord *access, const Pattern *pattern)
{
    return pattern->runs > 1 && access->worst.cost.units <= 2 * access->worst.cost.ideal_units;
}

static const char *array_name(Exam *exam, const AccessRecord *access)
{
    return access->array ? FORMAT(exam, "'%s'", printable(exam->arena, access->array)) : "shared memory";
}

static const char *evidence(Exam *exam, const AccessRecord *access, const char *cause)
{
    const Cost *cost = &access->worst.cost;
    return FORMAT(exam, "%s and meet in the same banks, so this %s takes %s where %s would do.", cause,
                  access_word(access), counted(exam->arena, cost->units, "pass"),
                  grouped(exam->arena, cost->ideal_units));
}

static const char *lanes_apart(Exam *exam, const AccessRecord *access, const Pattern *pattern)
{
    return FORMAT(exam, "In %s, neighbouring lanes are %s apart", array_name(exam, access),
                  counted(exam->arena, pattern->stride, "byte"));
}

typedef struct Padding {
    uint64_t elements, passes;
} Padding;

static Padding best_padding(const Exam *exam, const AccessRecord *access, uint64_t row_bytes)
{
    Padding best = {0, access->worst.cost.units};
    uint64_t most = banks_of(exam->device).row_bytes / access->element_bytes;
    for (uint64_t elements = 1; elements < most && best.passes > access->worst.cost.ideal_units; elements++) {
        Request padded = request_of(access);
        FOR_EACH_BIT (lane, padded.lanes) {
            uint64_t row = (padded.addresses[lane] - access->array_start) / row_bytes;
            padded.addresses[lane] += row * elements * access->element_bytes;
        }
        uint64_t passes = cost_of(exam, &padded).units;
        if (passes < best.passes)
            best = (Padding){elements, passes};
    }
    return best;
}

static bool walks_down_tile(Exam *exam, const AccessRecord *access, const Pattern *pattern)
{
    if (!pattern->is_regular || pattern->stride <= access->element_bytes)
        return false;
    bool never_varies = access->cost.units == access->cost.requests * access->worst.cost.units;
    return strstr(access_text(exam, access), "][") ||
           (never_varies && lane_count(access->worst.lanes) > exam->device->lanes / 2 &&
            pattern->stride >= (uint64_t)SHORTEST_ROW * access->element_bytes);
}

static bool tile_padding(Exam *exam, const AccessRecord *access, const Pattern *pattern)
{
    if (!walks_down_tile(exam, access, pattern))
        return false;
    Padding padding = best_padding(exam, access, pattern->stride);
    if (!padding.elements)
        return false;
    uint64_t row = pattern->stride / access->element_bytes;
    note_access(
        exam, access, ADVICE_TILE_PADDING,
        evidence(exam, access, FORMAT(exam, "%s, one in each row,", lanes_apart(exam, access, pattern))),
        FORMAT(exam, "Pad each row of %s from %u to %u elements of %s. It then takes %s.%s",
               array_name(exam, access), (unsigned)row, (unsigned)(row + padding.elements),
               counted(exam->arena, access->element_bytes, "byte"),
               counted(exam->arena, padding.passes, "pass"),
               strstr(access_text(exam, access), "][")
                   ? ""
                   : " If it has no rows, make the distance an odd number of words."));
    return true;
}

static void bank_conflict(Exam *exam, const AccessRecord *access, const Pattern *pattern)
{
    Banks banks = banks_of(exam->device);
    bool is_strided = pattern->is_regular && pattern->stride;
    const char *cause = is_strided
                            ? lanes_apart(exam, access, pattern)
                            : FORMAT(exam, "In %s, the lanes want different words", array_name(exam, access));
    const char *cure =
        is_strided && pattern->stride == access->element_bytes && pattern->runs == 1
            ? "Use elements of 4 bytes: pack narrower ones, and split wider ones in two arrays."
            : "Let consecutive threads use consecutive words, as in a reduction that adds "
              "s[t + half] to s[t], or make the distance an odd number of words.";
    note_access(exam, access, ADVICE_BANK_CONFLICT, evidence(exam, access, cause),
                FORMAT(exam, "There are %u banks of %u bytes. %s", banks.count, banks.width, cure));
}

void diagnose_shared_memory(Exam *exam)
{
    VEC_FOR_EACH (access, exam->launch->accesses) {
        if (!traffic_is_shared(access->traffic) || is_contended(exam, access) ||
            !excess_work(&access->worst.cost))
            continue;
        Pattern pattern = pattern_of(&access->worst);
        if (!is_bad_luck(access, &pattern) && !is_graze(access, &pattern) &&
            !vanishes_when_merged(exam, access) && !tile_padding(exam, access, &pattern))
            bank_conflict(exam, access, &pattern);
    }
}
