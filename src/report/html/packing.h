/* The parts of a page's data. Each is NULL for want of memory. */
#pragma once

#include <math.h>

#include "report/json_values.h"
#include "report/page.h"

json_t *pack_device(Arena *arena, const Device *device);

/* All but its film. */
json_t *pack_kernel(const Page *page, const KernelSummary *kernel);
json_t *pack_film(Arena *arena, const KernelSummary *kernel);
json_t *pack_timeline(Arena *arena, const char *folder);

static inline json_t *pack_real(double value)
{
    return isfinite(value) ? json_real(value) : json_null();
}

static inline json_t *pack_count(uint64_t count)
{
    return json_integer((json_int_t)count);
}

static inline json_t *pack_name(Arena *arena, const char *name)
{
    enum { MOST_COLUMNS = 1000 };
    return json_string(clipped(arena, printable(arena, name), MOST_COLUMNS));
}

/* The mean request's cost is units / requests. */
static inline json_t *pack_cost(Cost cost, double scale)
{
    return json_pack("{sI sI sI sI sI}", "requests", llround((double)cost.requests * scale), "units",
                     llround((double)cost.units * scale), "ideal", llround((double)cost.ideal_units * scale),
                     "transactions", llround((double)cost.transactions * scale), "bytes",
                     llround((double)cost.bytes * scale));
}

/* A list without repeats, whose items are referred to by their places. */
typedef struct Table {
    json_t *items, *places;
} Table;

Table table_start(void);

/* Takes over the item. */
json_t *table_place(Table *table, json_t *item);

/* Returns the list. */
json_t *table_finish(Table *table);
