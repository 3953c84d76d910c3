#include "profile/profile.h"

#include <pthread.h>
#include <stdlib.h>

#include "profile/counter.h"

/* A counter, and the ledger that is its own if the workers run at once. */
typedef struct Watch {
    struct Watch *next;
    Observer *counter;
    Ledger ledger;
} Watch;

struct Profile {
    LaunchRecord heading;
    const CodeMap *map;
    /* The first counter's, and in the end the sum. It is opened when the launch starts, since thousands of
     * launches may be queued. */
    Ledger ledger;
    const PtxListing *listing; /* NULL unless it is filmed */
    const Wish *wish;
    Film *film; /* made with the first ledger */
    pthread_mutex_t lock;
    Watch *watches;
};

static bool open_ledger(Profile *profile, Ledger *ledger)
{
    if (ledger->costs)
        return true;
    ledger->rules = profile->ledger.rules;
    if (profile->listing && !profile->film)
        profile->film = film_create(profile->listing, &profile->heading.facts, ledger->rules.device->lanes,
                                    *profile->wish);
    if (profile->listing && !(profile->film && reel_init(&ledger->reel, profile->film)))
        return false;
    return tally_init(&ledger->tally, profile->map) && (ledger->costs = cost_cache_create());
}

static void close_ledger(Ledger *ledger)
{
    tally_free(&ledger->tally);
    reel_free(&ledger->reel);
    free(ledger->costs);
}

Profile *profile_begin(const CodeMap *map, MemoryRules rules, const LaunchRecord *heading)
{
    Profile *profile = malloc(sizeof *profile);
    if (profile)
        *profile = (Profile){
            .heading = *heading, .map = map, .ledger.rules = rules, .lock = PTHREAD_MUTEX_INITIALIZER};
    return profile;
}

void profile_film(Profile *profile, const PtxListing *listing, const Wish *wish)
{
    profile->listing = listing;
    profile->wish = wish;
}

const Observer *profile_watch(Profile *profile)
{
    Watch *watch = calloc(1, sizeof *watch);
    if (!watch)
        return NULL;
    pthread_mutex_lock(&profile->lock);
    watch->next = profile->watches;
    profile->watches = watch;
    Ledger *ledger = watch->next && !profile->map->is_order_sensitive ? &watch->ledger : &profile->ledger;
    bool is_open = open_ledger(profile, ledger);
    pthread_mutex_unlock(&profile->lock);
    if (is_open)
        watch->counter = counter_create(ledger, profile->heading.facts.block, NULL);
    return watch->counter;
}

Ledger *profile_ledger(Profile *profile)
{
    return open_ledger(profile, &profile->ledger) ? &profile->ledger : NULL;
}

LaunchRecord *profile_heading(Profile *profile)
{
    return &profile->heading;
}

static bool record_tally(const Profile *profile, Arena *arena, Recorder *recorder, Error *error)
{
    if (ARENA_EXHAUSTED(arena))
        return fail_out_of_memory(error);
    LaunchRecord record = profile->heading;
    tally_describe(&profile->ledger.tally, arena, &record);
    if (profile->film)
        record.footage = film_develop(profile->film, &profile->ledger.reel, arena);
    return recorder_write(recorder, &record, error);
}

bool profile_record(Profile *profile, Recorder *recorder, Error *error)
{
    for (const Watch *watch = profile->watches; watch; watch = watch->next) {
        if (watch->ledger.costs)
            tally_add(&profile->ledger.tally, &watch->ledger.tally);
        if (watch->ledger.costs && profile->film)
            reel_add(&profile->ledger.reel, &watch->ledger.reel);
    }
    if (profile->ledger.tally.out_of_memory || profile->ledger.reel.out_of_memory)
        return fail_out_of_memory(error);
    Arena arena = {0};
    bool recorded = record_tally(profile, &arena, recorder, error);
    arena_free(&arena);
    return recorded;
}

void profile_free(Profile *profile)
{
    if (!profile)
        return;
    for (Watch *watch; (watch = profile->watches); free(watch)) {
        profile->watches = watch->next;
        free(watch->counter);
        close_ledger(&watch->ledger);
    }
    close_ledger(&profile->ledger);
    film_free(profile->film);
    free(profile);
}
