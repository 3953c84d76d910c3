#include "cli/learn/exercises.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/nearest.h"
#include "cli/files.h"
#include "report/text.h"

static const char *joined(Arena *arena, const char *folder, const char *name)
{
    if (strcmp(folder, ".") == 0)
        return name;
    return arena_format(arena, "%s%s%s", folder, MATCHES(folder, "*/") ? "" : "/", name);
}

static bool is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool holds_course(Arena *arena, const char *folder)
{
    FOR_EACH_LESSON (lesson)
        if (is_folder(joined(arena, folder, lesson->folder)))
            return true;
    return false;
}

/* The lesson whose folder this is, or NULL. */
static const Lesson *lesson_at(const char *folder)
{
    char path[PATH_MAX];
    if (!is_folder(folder) || !realpath(folder, path))
        return NULL;
    FOR_EACH_LESSON (lesson)
        if (strcmp(basename(path), lesson->folder) == 0)
            return lesson;
    return NULL;
}

const char *course_nearby(Arena *arena)
{
    if (holds_course(arena, "."))
        return ".";
    if (lesson_at("."))
        return "..";
    return holds_course(arena, DEFAULT_COURSE_FOLDER) ? DEFAULT_COURSE_FOLDER : NULL;
}

static Exercise exercise_at(Arena *arena, const char *folder, const Lesson *lesson)
{
    return (Exercise){lesson, folder, .file = joined(arena, folder, EXERCISE_FILE)};
}

Exercise exercise_in(Arena *arena, const char *course, const Lesson *lesson)
{
    return exercise_at(arena, joined(arena, course, lesson->folder), lesson);
}

Stage stage_of(Arena *arena, const Exercise *exercise)
{
    size_t size;
    const char *text = read_into_arena(arena, exercise->file, &size);
    if (!text)
        return errno == ENOENT ? STAGE_MISSING : STAGE_EDITED;
    return strcmp(text, starting_point(arena, exercise->lesson)) == 0 ? STAGE_UNTOUCHED : STAGE_EDITED;
}

static Status choose_one(Arena *arena, Exercise exercise, Exercises *exercises)
{
    exercise.is_named = true;
    VEC_PUSH(arena, *exercises, exercise);
    return STATUS_OK;
}

static Status choose_all(Arena *arena, const char *course, Exercises *exercises)
{
    FOR_EACH_LESSON (lesson)
        VEC_PUSH(arena, *exercises, exercise_in(arena, course, lesson));
    return STATUS_OK;
}

static Status complain_of_no_course(void)
{
    return complain(STATUS_USAGE,
                    "there is no course here. Go to its folder, or run 'softwarp learn' to copy it.");
}

static Status complain_of_unknown(Arena *arena, const char *word)
{
    if (access(word, F_OK) == 0)
        return complain(STATUS_USAGE,
                        "%s is not a course, a lesson's folder such as %s, or the " EXERCISE_FILE " in one",
                        printable(arena, word), lessons[0].folder);
    if (strchr(word, '/'))
        return complain(STATUS_USAGE, "cannot read %s: %s", printable(arena, word), strerror(errno));
    Nearest nearest = {.wanted = word};
    FOR_EACH_LESSON (lesson)
        nearest_offer(&nearest, lesson_name(lesson));
    const char *guess = MATCHES(word, "*[!0-9]*")
                            ? arena_format(arena, " Did you mean %s?", nearest_names(&nearest).text)
                            : "";
    return complain(STATUS_USAGE, "there is no lesson '%s'.%s 'softwarp learn list' shows all %d.",
                    printable(arena, word), guess, LESSON_COUNT);
}

static Status choose_by_word(Arena *arena, const char *word, Exercises *exercises)
{
    const char *folder = word, *name = basename(word);
    if (strcmp(name, EXERCISE_FILE) == 0)
        folder = name == word ? "." : arena_string(arena, word, (size_t)(name - word));
    const Lesson *lesson = lesson_at(folder);
    if (lesson)
        return choose_one(arena, exercise_at(arena, folder, lesson), exercises);
    if (holds_course(arena, word))
        return choose_all(arena, word, exercises);
    if (!(lesson = lesson_named(word)))
        return complain_of_unknown(arena, word);
    const char *course = course_nearby(arena);
    return course ? choose_one(arena, exercise_in(arena, course, lesson), exercises)
                  : complain_of_no_course();
}

Status choose_exercises(Arena *arena, Words words, Exercises *exercises)
{
    if (!words.count) {
        const char *here = lesson_at(".") ? "." : course_nearby(arena);
        return here ? choose_by_word(arena, here, exercises) : complain_of_no_course();
    }
    Status status = STATUS_OK;
    for (uint32_t i = 0; i < words.count && status == STATUS_OK; i++)
        status = choose_by_word(arena, words.at[i], exercises);
    return status;
}
