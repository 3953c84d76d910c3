#include "profile/request.h"

#include "profile/banks.h"
#include "profile/coalescing.h"

static Cost footprint_cost(const Device *device, const Request *request, const Footprint *footprint)
{
    Cost cost = {.bytes = bytes_wanted(footprint, request),
                 .tags = lane_count(first_in_each(footprint, TAG_BYTES))};
    add_transactions(&cost, device, request, footprint);
    return cost;
}

static Cost global_cost(const Device *device, const Request *request)
{
    Footprint footprint;
    take_footprint(&footprint, request, request->lanes);
    return footprint_cost(device, request, &footprint);
}

/* The lanes that share an address go in separate rounds, each of which moves its own sectors. */
static Cost atomic_cost(const Device *device, const Request *request)
{
    Footprint footprint;
    take_footprint(&footprint, request, request->lanes);
    Cost cost = footprint_cost(device, request, &footprint);
    uint64_t ideal_units = cost.ideal_units;
    WaveMask round = repeated_lanes(&footprint);
    cost.collisions = lane_count(round);
    for (; round; round = repeated_lanes(&footprint)) {
        take_footprint(&footprint, request, round);
        add_transactions(&cost, device, request, &footprint);
    }
    cost.ideal_units = ideal_units;
    return cost;
}

Request local_words(const Device *device, const Request *request)
{
    Request word = *request;
    word.bytes = MIN(request->bytes, WORD_BYTES);
    FOR_EACH_BIT (lane, request->lanes) {
        uint64_t address = request->addresses[lane];
        word.addresses[lane] =
            (address / WORD_BYTES * device->lanes + lane) * WORD_BYTES + address % WORD_BYTES;
    }
    return word;
}

/* A wide element is a request for a word in each of several rows, which all cost the same. */
static Cost local_cost(const Device *device, const Request *request)
{
    Request word = local_words(device, request);
    Cost each = global_cost(device, &word), cost = {0};
    each.requests = 1;
    for (unsigned done = 0; done < request->bytes; done += WORD_BYTES)
        cost_add(&cost, &each);
    return cost;
}

static Cost shared_cost(const MemoryRules *rules, const Request *request)
{
    Footprint footprint;
    take_footprint(&footprint, request, request->lanes);
    Cost cost = {.bytes = bytes_wanted(&footprint, request)};
    if (request->traffic == TRAFFIC_SHARED_ATOMIC)
        cost.collisions = lane_count(repeated_lanes(&footprint));
    add_wavefronts(&cost, rules, request);
    return cost;
}

static Cost constant_cost(const Device *device, const Request *request)
{
    Footprint footprint;
    take_footprint(&footprint, request, request->lanes);
    Cost cost = {.bytes = bytes_wanted(&footprint, request)};
    unsigned width = device->banking == BANKING_HALF_WARP ? HALF_WARP : device->lanes;
    FOR_EACH_GROUP (group, request->lanes, width) {
        take_footprint(&footprint, request, group);
        /* AMD has no constant cache to queue at: a load whose lanes differ is an ordinary one. */
        cost.units +=
            device->coalescing == COALESCING_WAVEFRONT ? 1 : lane_count(first_in_each(&footprint, 1));
        cost.ideal_units++;
    }
    return cost;
}

static Cost cost_by_traffic(const MemoryRules *rules, const Request *request)
{
    switch (request->traffic) {
    case TRAFFIC_GLOBAL_LOAD:
    case TRAFFIC_GLOBAL_STORE: return global_cost(rules->device, request);
    case TRAFFIC_GLOBAL_ATOMIC:
    case TRAFFIC_GLOBAL_REDUCTION: return atomic_cost(rules->device, request);
    case TRAFFIC_LOCAL_LOAD:
    case TRAFFIC_LOCAL_STORE: return local_cost(rules->device, request);
    case TRAFFIC_CONSTANT_LOAD: return constant_cost(rules->device, request);
    default: return shared_cost(rules, request);
    }
}

Cost request_cost(const MemoryRules *rules, const Request *request)
{
    Cost cost = cost_by_traffic(rules, request);
    cost.requests = MAX(cost.requests, 1);
    cost.ideal_units = MIN(cost.ideal_units, cost.units);
    return cost;
}
