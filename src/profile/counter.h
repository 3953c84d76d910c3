/* The observer that counts. It watches one block at a time, for one thread at a time. */
#pragma once

#include "interp/observer.h"
#include "profile/cost_cache.h"
#include "profile/film.h"
#include "profile/tally.h"

/* Where counts go. Counters that never run at once may share one. */
typedef struct Ledger {
    Tally tally;
    MemoryRules rules;
    CostCache *costs;
    Reel reel; /* zeroed unless the launch is filmed */
} Ledger;

/* Hears what the timing model needs of the instruction that is running, which has this number. */
typedef struct Listener {
    void (*on_request)(void *self, uint32_t instruction, const Request *request, const Cost *cost);
    void (*on_delegation)(void *self, uint32_t instruction, const Delegation *delegation);
    void (*on_wait)(void *self, const Site *site, Lanes *const *operands); /* at an mbarrier, or a sleep */
    void *self;
} Listener;

/* The listener may be NULL, and outlives it. NULL if the host is out of memory. Free it with free. */
Observer *counter_create(Ledger *ledger, Dim3 block, const Listener *listener);

/* The place in CodeMap.lines that the latest instruction was charged to. */
uint32_t counter_line(const Observer *counter);
