#include "profile/banks.h"

#include "interp/simd.h"
#include "profile/footprint.h"

enum { BANKS = 32, ROW_BYTES = BANKS * WORD_BYTES };

WARP_WIDE static unsigned most_on_one_bank(const Request *request, WaveMask lanes, unsigned unit_bytes)
{
    int shift = __builtin_ctz(unit_bytes);
    uint8_t by_bank[BANKS] = {0}, most = 0;
    FOR_EACH_BIT (lane, lanes) {
        uint8_t own = request->addresses[lane] >> shift & (BANKS - 1);
        for (unsigned bank = 0; bank < BANKS; bank++)
            by_bank[bank] += (uint8_t)bank == own;
    }
    for (unsigned bank = 0; bank < BANKS; bank++)
        most = MAX(most, by_bank[bank]);
    return most;
}

/* One lane of each set that a single pass serves from one bank. */
static WaveMask unshared_lanes(const Request *request, WaveMask lanes, BankPlan banks)
{
    Request folded;
    if (banks.row_bytes > BANKS * banks.unit_bytes) {
        /* Each bank has two units of the row. */
        folded = *request;
        FOR_EACH_BIT (lane, lanes)
            folded.addresses[lane] &= ~(uint64_t)(BANKS * banks.unit_bytes);
        request = &folded;
    }
    Footprint footprint;
    take_footprint(&footprint, request, lanes);
    return first_in_each(&footprint, banks.unit_bytes);
}

/* Atomics share nothing, even on one word. A wide element is aligned, so its first bank stands for all. */
static unsigned passes_for(const Request *request, WaveMask lanes, BankPlan banks)
{
    if (request->traffic != TRAFFIC_SHARED_ATOMIC)
        lanes = unshared_lanes(request, lanes, banks);
    return most_on_one_bank(request, lanes, banks.unit_bytes);
}

static void add_groups(Cost *cost, const Request *request, BankPlan plan)
{
    FOR_EACH_GROUP (group, request->lanes, plan.lanes) {
        cost->units += passes_for(request, group, plan);
        cost->ideal_units++;
    }
}

static bool agrees_with_neighbours(const Request *request, unsigned distance)
{
    FOR_EACH_BIT (lane, request->lanes)
        if (request->lanes >> (lane ^ distance) & 1 &&
            request->addresses[lane] != request->addresses[lane ^ distance])
            return false;
    return true;
}

static bool loads_in_pairs(const Request *request)
{
    return request->traffic == TRAFFIC_SHARED_LOAD && request->bytes > WORD_BYTES &&
           (agrees_with_neighbours(request, 1) || agrees_with_neighbours(request, 2));
}

/* Each pass broadcasts one word, and gives every other bank to one lane. */
static unsigned passes_with_one_broadcast(const Request *request, WaveMask half)
{
    unsigned passes = 0;
    for (; half; passes++) {
        uint64_t broadcast = request->addresses[lowest_lane(half)] / WORD_BYTES;
        uint32_t busy = 0;
        FOR_EACH_BIT (lane, half) {
            uint64_t word = request->addresses[lane] / WORD_BYTES;
            uint32_t bank = 1U << word % HALF_WARP;
            if (!(busy & bank) || (word == broadcast && request->traffic != TRAFFIC_SHARED_ATOMIC))
                half &= ~(UINT64_C(1) << lane);
            busy |= bank;
        }
    }
    return passes;
}

/* A wide element is one access for each of its words, and they all meet the banks alike. */
static void add_half_warps(Cost *cost, const Request *request)
{
    uint64_t words = MAX(request->bytes / WORD_BYTES, 1);
    FOR_EACH_GROUP (half, request->lanes, HALF_WARP) {
        cost->units += words * passes_with_one_broadcast(request, half);
        cost->ideal_units += words;
    }
}

/* Each half-warp takes one pass more than the worst quarter. That pass cannot be avoided, so it is no
 * conflict. */
static void add_fermi_quarters(Cost *cost, const Request *request, BankPlan plan)
{
    unsigned worst = 0;
    FOR_EACH_GROUP (quarter, request->lanes, plan.lanes) {
        unsigned passes = passes_for(request, quarter, plan);
        worst = MAX(worst, passes);
    }
    FOR_EACH_GROUP (half, request->lanes, HALF_WARP) {
        cost->units += worst + 1;
        cost->ideal_units += 2;
    }
}

/* Wide elements are served in groups of lanes, each of which could fill one row. */
BankPlan bank_plan(const MemoryRules *rules, const Request *request)
{
    Banking banking = rules->device->banking;
    if (banking == BANKING_HALF_WARP)
        return (BankPlan){HALF_WARP, HALF_WARP, WORD_BYTES, HALF_WARP * WORD_BYTES};
    bool is_wide = banking == BANKING_WIDE;
    unsigned row_bytes = is_wide ? WIDEST_ROW_BYTES : ROW_BYTES;
    unsigned bytes =
        banking == BANKING_PAIRED && loads_in_pairs(request) ? request->bytes / 2 : request->bytes;
    return (BankPlan){MIN(row_bytes / bytes, BANKS), BANKS,
                      is_wide && rules->wide_banks ? 2 * WORD_BYTES : WORD_BYTES, row_bytes};
}

void add_wavefronts(Cost *cost, const MemoryRules *rules, const Request *request)
{
    if (rules->device->banking == BANKING_HALF_WARP)
        add_half_warps(cost, request);
    else if (rules->device->banking == BANKING_FERMI && request->bytes >= 16)
        add_fermi_quarters(cost, request, bank_plan(rules, request));
    else
        add_groups(cost, request, bank_plan(rules, request));
}
