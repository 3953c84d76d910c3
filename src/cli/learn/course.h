/* The course as it was compiled in: its lessons, their goals and their files. */
#pragma once

#include "report/saved.h"

#define EXERCISE_FILE "exercise.cu"
#define HARNESS_FILE "harness.cuh"

// clang-format off
typedef enum LessonId {
#define LESSON(id, ...) LESSON_##id,
#define GOAL(...)
#include "cli/learn/lessons.def"
    LESSON_COUNT
} LessonId;
// clang-format on

enum { MAX_LESSON_DEVICES = 2 };

typedef struct Lesson {
    const char *folder, *title;
    const char *devices[MAX_LESSON_DEVICES + 1]; /* and then NULL */
} Lesson;

extern const Lesson lessons[LESSON_COUNT];

#define FOR_EACH_LESSON(lesson)                                                                              \
    for (const Lesson *lesson = lessons; lesson < lessons + LESSON_COUNT; lesson++)

unsigned lesson_number(const Lesson *lesson);

/* "coalescing" */
const char *lesson_name(const Lesson *lesson);

/* By "4", "04", "coalescing" or "04-coalescing", in any letter case; or NULL. */
const Lesson *lesson_named(const char *name);

typedef enum Sense { AT_LEAST, AT_MOST } Sense;

typedef struct Goal {
    LessonId lesson;
    const char *device, *label;
    double value;
    Sense sense;
    double limit;
    const char *unit, *hint;
} Goal;

typedef VEC(Goal) Goals;

/* With the values that these metrics give them. */
Goals goals_of(Arena *arena, const Lesson *lesson, const char *device, const Tally *tally);

typedef struct CourseFile {
    const char *path; /* within the course: "01-threads/README.md" */
    const char *text;
} CourseFile;

/* False past the last. */
bool course_file_at(unsigned index, CourseFile *file);

const char *starting_point(Arena *arena, const Lesson *lesson);
