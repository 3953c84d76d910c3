/* A hash map from names to pointers, in an arena. A zeroed one is empty. */
#pragma once

#include <stdint.h>

#include "base/arena.h"

typedef struct NameMap {
    struct NameEntry *entries;
    uint32_t count, capacity;
} NameMap;

/* NULL if the name is absent. */
void *name_map_get(const NameMap *map, const char *name, size_t length);

/* Adds or replaces. The name is borrowed for the life of the map. */
void name_map_put(NameMap *map, Arena *arena, const char *name, size_t length, void *value);

/* For a map that only numbers its names, from 0 in the order of their appearance. It copies a new one. */
uint32_t name_map_number(NameMap *map, Arena *arena, const char *name, size_t length);
