#include "base/name_map.h"

#include <string.h>
#include <xxhash.h>

typedef struct NameEntry {
    const char *name;
    size_t length;
    void *value;
} NameEntry;

static NameEntry *find_slot(const NameMap *map, const char *name, size_t length)
{
    for (uint64_t i = XXH3_64bits(name, length);; i++) {
        NameEntry *entry = &map->entries[i & (map->capacity - 1)];
        if (!entry->name || (entry->length == length && memcmp(entry->name, name, length) == 0))
            return entry;
    }
}

static void grow(NameMap *map, Arena *arena)
{
    NameMap larger = {.count = map->count, .capacity = map->capacity ? map->capacity * 2 : 8};
    larger.entries = NEW_ARRAY(arena, NameEntry, larger.capacity);
    for (uint32_t i = 0; i < map->capacity; i++) {
        const NameEntry *entry = &map->entries[i];
        if (entry->name)
            *find_slot(&larger, entry->name, entry->length) = *entry;
    }
    *map = larger;
}

void *name_map_get(const NameMap *map, const char *name, size_t length)
{
    return map->capacity ? find_slot(map, name, length)->value : NULL;
}

void name_map_put(NameMap *map, Arena *arena, const char *name, size_t length, void *value)
{
    if (map->count >= map->capacity / 2)
        grow(map, arena);
    NameEntry *entry = find_slot(map, name, length);
    map->count += !entry->name;
    *entry = (NameEntry){name, length, value};
}

uint32_t name_map_number(NameMap *map, Arena *arena, const char *name, size_t length)
{
    uint32_t *number = name_map_get(map, name, length);
    if (!number) {
        number = arena_copy(arena, &map->count, 1, sizeof *number);
        name_map_put(map, arena, arena_copy(arena, name, length, 1), length, number);
    }
    return *number;
}
