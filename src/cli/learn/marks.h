/* Judging exercises by their goals, and telling the student on stdout. */
#pragma once

#include "cli/learn/exercises.h"
#include "report/style.h"

typedef struct Marker {
    Arena *arena;
    Style style;
    unsigned seconds; /* for each run of an exercise */
} Marker;

/* Succeeds if all of them pass. */
Status mark_exercises(const Marker *marker, Exercises exercises);
