/* The shape of a grid or a block, or a place in one. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct Dim3 {
    uint32_t x, y, z;
} Dim3;

static inline uint64_t dim3_volume(Dim3 shape)
{
    return (uint64_t)shape.x * shape.y * shape.z;
}

static inline bool dim3_is_line(Dim3 shape)
{
    return shape.y == 1 && shape.z == 1;
}

/* The place of the `index`th element, with x changing fastest. */
static inline Dim3 dim3_place(Dim3 shape, uint64_t index)
{
    if (index < shape.x)
        return (Dim3){(uint32_t)index, 0, 0};
    /* Many CPUs take three times as long over a 64-bit division. */
    uint64_t row = index <= UINT32_MAX ? (uint32_t)index / shape.x : index / shape.x;
    uint32_t x = (uint32_t)(index - row * shape.x);
    if (row < shape.y)
        return (Dim3){x, (uint32_t)row, 0};
    return (Dim3){x, (uint32_t)(row % shape.y), (uint32_t)(row / shape.y)};
}

static inline uint64_t dim3_index(Dim3 shape, Dim3 place)
{
    return ((uint64_t)place.z * shape.y + place.y) * shape.x + place.x;
}

static inline uint32_t dim3_axis(Dim3 shape, unsigned axis)
{
    return axis == 0 ? shape.x : axis == 1 ? shape.y : shape.z;
}

static inline bool dim3_equal(Dim3 a, Dim3 b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z;
}
