/* What the reports need to know of a generation, and the words for it. */
#pragma once

#include "device/device.h"

typedef struct Banks {
    uint32_t count, width; /* how many, and the bytes of each */
    uint32_t row_bytes;    /* what one pass can carry */
} Banks;

Banks banks_of(const Device *device);

/* Whether all its transactions are sectors. Those of the others are best told in bytes. */
bool moves_sectors(const Device *device);

/* Each maker's own words: "warp" or "wavefront", and "SM" or "CU". */
const char *warp_word(const Device *device);
const char *sm_word(const Device *device);

/* The chip's largest groups of multiprocessors. Which of them have one TPC more differs from chip to chip. */
typedef struct Groups {
    const char *name;
    uint32_t count, tpcs;
} Groups;

Groups groups_of(const Device *device);
uint32_t sms_in_group(const Device *device, Groups groups, uint32_t index);

enum { UNIT_KINDS = 6 };

typedef struct Unit {
    const char *name;
    uint32_t count; /* in one multiprocessor; it may be 0 */
} Unit;

typedef struct Units {
    Unit of[UNIT_KINDS];
} Units;

Units units_of(const Device *device);

static inline uint32_t divide_up(uint32_t total, uint32_t part)
{
    return (total + part - 1) / part;
}
