/* A value in each lane of a warp. */
#pragma once

#include "base/bits.h"
#include "ir/ops.h"

enum { WARP_SIZE = 32 };

typedef uint32_t LaneMask;
#define ALL_LANES UINT32_MAX

#define FOR_ALL_LANES(lane) for (unsigned lane = 0; lane < WARP_SIZE; lane++)
#define FOR_EACH_LANE(lane, mask) FOR_EACH_BIT (lane, mask)

/* The operand's type picks the member, and only that member's bytes need exist. Values narrower than 32
 * bits are held zero-extended in `u32`. */
typedef union __attribute__((aligned(64))) Lanes {
    LaneMask mask;
    uint32_t u32[WARP_SIZE];
    int32_t s32[WARP_SIZE];
    float f32[WARP_SIZE];
    uint64_t u64[WARP_SIZE];
    int64_t s64[WARP_SIZE];
    double f64[WARP_SIZE];
} Lanes;

static inline uint64_t lane_get(const Lanes *lanes, Type type, unsigned lane)
{
    if (type == TYPE_PRED)
        return lanes->mask >> lane & 1;
    return type_bits(type) > 32 ? lanes->u64[lane] : lanes->u32[lane];
}

/* Truncates `value` to the type. */
static inline void lane_set(Lanes *lanes, Type type, unsigned lane, uint64_t value)
{
    if (type == TYPE_PRED)
        lanes->mask = (lanes->mask & ~(1U << lane)) | (uint32_t)(value & 1) << lane;
    else if (type_bits(type) > 32)
        lanes->u64[lane] = value;
    else
        lanes->u32[lane] = (uint32_t)(value & low_bits(type_bits(type)));
}

static inline unsigned first_lane(LaneMask lanes)
{
    return (unsigned)__builtin_ctz(lanes);
}

static inline bool has_lane(LaneMask lanes, unsigned lane)
{
    return lanes >> lane & 1;
}

/* All ones for a lane of the mask, else 0, in any width that it is converted to. It selects without a branch.
 */
static inline int32_t ones_if(LaneMask lanes, unsigned lane)
{
    return -(int32_t)(lanes >> lane & 1);
}

/* `value` fits the type. */
static inline void lanes_fill(Lanes *lanes, Type type, uint64_t value)
{
    if (type == TYPE_PRED) {
        lanes->mask = value ? ALL_LANES : 0;
    } else if (type_bits(type) > 32) {
        FOR_ALL_LANES (lane)
            lanes->u64[lane] = value;
    } else {
        FOR_ALL_LANES (lane)
            lanes->u32[lane] = (uint32_t)value;
    }
}

/* How a type is held: the number of bytes in each lane, or none for a predicate. */
typedef SMALL_ENUM Width{WIDTH_MASK = 0, WIDTH_32 = 4, WIDTH_64 = 8} Width;

static inline Width width_of(Type type)
{
    return type == TYPE_PRED ? WIDTH_MASK : type_bits(type) > 32 ? WIDTH_64 : WIDTH_32;
}

/* Copies the values of some lanes, and keeps the others. */
static inline void lanes_merge(Lanes *restrict to, const Lanes *restrict from, Width width, LaneMask lanes)
{
    if (width == WIDTH_32) {
        FOR_ALL_LANES (lane)
            to->u32[lane] ^= (to->u32[lane] ^ from->u32[lane]) & (uint32_t)ones_if(lanes, lane);
    } else if (width == WIDTH_64) {
        FOR_ALL_LANES (lane)
            to->u64[lane] ^= (to->u64[lane] ^ from->u64[lane]) & (uint64_t)ones_if(lanes, lane);
    } else {
        to->mask = (to->mask & ~lanes) | (from->mask & lanes);
    }
}

/* The lanes in which a predicate operand holds. */
static inline LaneMask lanes_where(const Lanes *predicate, bool negated)
{
    return negated ? ~predicate->mask : predicate->mask;
}

/* Those of the lanes `among` that hold `value`. */
static inline LaneMask lanes_equal_to(const Lanes *lanes, Type type, uint64_t value, LaneMask among)
{
    /* Nearly always it is all of them, and that test is vector code on any host. */
    uint64_t wide_differences = 0;
    uint32_t differences = 0;
    if (type_bits(type) > 32) {
        FOR_ALL_LANES (lane)
            wide_differences |= lanes->u64[lane] ^ value;
    } else {
        FOR_ALL_LANES (lane)
            differences |= lanes->u32[lane] ^ (uint32_t)value;
    }
    if (!wide_differences && !differences)
        return among;
    LaneMask equal = 0;
    FOR_EACH_LANE (lane, among)
        equal |=
            (LaneMask)(type_bits(type) > 32 ? lanes->u64[lane] == value : lanes->u32[lane] == (uint32_t)value)
            << lane;
    return equal;
}
