/* Each part is a count of 64 bits and its items, padded to a multiple of that. */
#include "profile/footage.h"

#include <string.h>

static size_t part_bytes(uint64_t count, size_t size)
{
    return sizeof count + align_up(count * size, sizeof count);
}

static char *put_part(char *out, const void *items, uint64_t count, size_t size)
{
    memcpy(out, &count, sizeof count);
    if (count)
        memcpy(out + sizeof count, items, count * size);
    return out + part_bytes(count, size);
}

Bytes footage_pack(Arena *arena, const Footage *footage)
{
    size_t size = 0;
#define MEASURE(Type, name) size += part_bytes(footage->name.count, sizeof(Type));
    FOR_EACH_FOOTAGE_PART(MEASURE)
    char *bytes = arena_alloc(arena, size, 1), *out = bytes;
#define PUT(Type, name) out = put_part(out, footage->name.at, footage->name.count, sizeof(Type));
    FOR_EACH_FOOTAGE_PART(PUT)
    return (Bytes){bytes, (uint32_t)(out - bytes)};
}

/* NULL from the first part that is not whole. */
static void *take_part(Bytes *rest, uint32_t *count, size_t size)
{
    const char *part = rest->at;
    *count = part && rest->size >= sizeof(uint64_t) ? (uint32_t)*(const uint64_t *)part : 0;
    size_t bytes = part_bytes(*count, size);
    *rest = bytes <= rest->size ? (Bytes){part + bytes, rest->size - (uint32_t)bytes} : (Bytes){0};
    return rest->at ? (void *)(part + sizeof(uint64_t)) : NULL;
}

bool footage_open(Bytes bytes, Footage *footage)
{
    *footage = (Footage){0};
#define TAKE(Type, name) footage->name.at = take_part(&bytes, &footage->name.count, sizeof(Type));
    FOR_EACH_FOOTAGE_PART(TAKE)
    return bytes.at && footage->heading.count == 1;
}

bool footage_has_watched(const Footage *footage)
{
    return footage->traces.count && footage->traces.at->pick == PICK_WATCHED;
}
