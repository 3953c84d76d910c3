/* Finding the student's copy of the course, and the exercises in it. */
#pragma once

#include "cli/learn/course.h"
#include "cli/messages.h"
#include "cli/words.h"

#define DEFAULT_COURSE_FOLDER "softwarp-course"

typedef struct Exercise {
    const Lesson *lesson;
    const char *folder, *file;
    bool is_named; /* asked for by itself, rather than with its whole course */
} Exercise;

typedef VEC(Exercise) Exercises;

typedef enum Stage { STAGE_MISSING, STAGE_UNTOUCHED, STAGE_EDITED } Stage;

bool holds_course(Arena *arena, const char *folder);

/* This folder, its parent, or the default one within it; NULL if none of them holds a course. */
const char *course_nearby(Arena *arena);

Exercise exercise_in(Arena *arena, const char *course, const Lesson *lesson);
Stage stage_of(Arena *arena, const Exercise *exercise);

/* Each word is a lesson's number or name, or the path of an exercise, a lesson or a course. No word at all
 * means the one that we are in. On failure it has said why. */
Status choose_exercises(Arena *arena, Words words, Exercises *exercises);
