/* The counting of one launch, by any number of workers. */
#pragma once

#include "interp/observer.h"
#include "profile/film.h"
#include "profile/recorder.h"
#include "profile/request.h"

typedef struct Profile Profile;

/* `heading` has the names, the serial and the facts. If the map is order-sensitive, only one thread at a time
 * may run the launch's blocks. NULL if the host is out of memory. */
Profile *profile_begin(const CodeMap *map, MemoryRules rules, const LaunchRecord *heading);

/* Has the launch filmed. Call it before the launch starts; the arguments outlive the profile. */
void profile_film(Profile *profile, const PtxListing *listing, const Wish *wish);

/* An observer for one Cta, which lives as long as the profile. Any thread may call this. NULL as above. */
const Observer *profile_watch(Profile *profile);

/* For one thread that makes its own counters, in place of profile_watch. NULL as above. */
struct Ledger *profile_ledger(Profile *profile);
LaunchRecord *profile_heading(Profile *profile);

/* Records the launch, all of whose blocks have ended. */
bool profile_record(Profile *profile, Recorder *recorder, Error *error);
void profile_free(Profile *profile);
