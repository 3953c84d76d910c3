/* Shared memory: the passes that each generation's banks take to serve a request. */
#pragma once

#include "profile/request.h"

/* How a request meets the banks: `lanes` at a time, and each pass gives every bank's share of one row. */
typedef struct BankPlan {
    uint32_t lanes, banks, unit_bytes, row_bytes;
} BankPlan;

BankPlan bank_plan(const MemoryRules *rules, const Request *request);

/* Adds to the units and the ideal units. */
void add_wavefronts(Cost *cost, const MemoryRules *rules, const Request *request);
