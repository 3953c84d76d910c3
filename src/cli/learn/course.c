#include "cli/learn/course.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/bits.h"

const Lesson lessons[LESSON_COUNT] = {
#define LESSON(id, folder, title, ...) {folder, title, {__VA_ARGS__}},
#define GOAL(...)
#include "cli/learn/lessons.def"
};

static const struct {
    const char *stem, *path, *text;
} embedded[] = {
#include "lessons.inc"
};

unsigned lesson_number(const Lesson *lesson)
{
    return (unsigned)(lesson - lessons) + 1;
}

const char *lesson_name(const Lesson *lesson)
{
    return lesson->folder + strlen("01-");
}

const Lesson *lesson_named(const char *name)
{
    char *end;
    unsigned long number = strtoul(name, &end, 10);
    FOR_EACH_LESSON (lesson)
        if ((!*end && number == lesson_number(lesson)) || strcasecmp(name, lesson->folder) == 0 ||
            strcasecmp(name, lesson_name(lesson)) == 0)
            return lesson;
    return NULL;
}

Goals goals_of(Arena *arena, const Lesson *lesson, const char *device, const Tally *tally)
{
#define VALUE(id) tally_value(tally, METRIC_##id)
#define MICROSECONDS (VALUE(DURATION) / 1e3)
    const Goal all[] = {
#define LESSON(...)
#define GOAL(id, ...) {LESSON_##id, __VA_ARGS__},
#include "cli/learn/lessons.def"
    };
    Goals goals = {0};
    for (size_t i = 0; i < COUNT_OF(all); i++)
        if (&lessons[all[i].lesson] == lesson && strcmp(all[i].device, device) == 0)
            VEC_PUSH(arena, goals, all[i]);
    return goals;
}

bool course_file_at(unsigned index, CourseFile *file)
{
    if (index >= COUNT_OF(embedded))
        return false;
    *file = (CourseFile){embedded[index].path + strlen("lessons/"), embedded[index].text};
    return true;
}

const char *starting_point(Arena *arena, const Lesson *lesson)
{
    const char *path = arena_format(arena, "%s/" EXERCISE_FILE, lesson->folder);
    CourseFile file;
    for (unsigned i = 0; course_file_at(i, &file); i++)
        if (strcmp(file.path, path) == 0)
            return file.text;
    return "";
}
