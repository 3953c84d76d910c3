#include "cli/learn/copy.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/files.h"
#include "cli/learn/exercises.h"
#include "report/text.h"

static Status complain_of_writing(Arena *arena, const char *path, int failure)
{
    return complain(STATUS_FAILED, "cannot write %s: %s", printable(arena, path), strerror(failure));
}

Status create_file(Arena *arena, const char *path, const char *bytes, size_t size)
{
    for (const char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        const char *folder = arena_string(arena, path, (size_t)(slash - path));
        if (mkdir(folder, ACCESSPERMS) != 0 && errno != EEXIST)
            return complain_of_writing(arena, folder, errno);
    }
    FILE *file = fopen(path, "wxe");
    if (!file)
        return complain_of_writing(arena, path, errno);
    bool is_whole = fwrite(bytes, 1, size, file) == size;
    if (fclose(file) == 0 && is_whole)
        return STATUS_OK;
    int failure = errno;
    unlink(path); /* or the next copy would keep this part as the student's own work */
    return complain_of_writing(arena, path, failure);
}

/* As a shell needs it. */
static const char *quoted(Arena *arena, const char *word)
{
    if (!MATCHES(word, "*[!-A-Za-z0-9_./+]*"))
        return word;
    const char *text = "";
    for (const char *mark; (mark = strchr(word, '\'')); word = mark + 1)
        text = arena_format(arena, "%s%.*s'\\''", text, (int)(mark - word), word);
    return arena_format(arena, "'%s%s'", text, word);
}

static void print_next_steps(Arena *arena, const char *folder)
{
    FOR_EACH_LESSON (lesson) {
        Exercise exercise = exercise_in(arena, folder, lesson);
        if (stage_of(arena, &exercise) != STAGE_UNTOUCHED)
            continue;
        printf("\nNext is lesson %u: %s.\n\n"
               "    cd %s\n"
               "    less README.md          # the lesson\n"
               "    softwarp learn check    # marks " EXERCISE_FILE "\n",
               lesson_number(lesson), lesson->title, quoted(arena, printable(arena, exercise.folder)));
        return;
    }
}

Status copy_course(Arena *arena, const char *folder)
{
    Words written = {0}, changed = {0};
    CourseFile file;
    unsigned count = 0;
    for (; course_file_at(count, &file); count++) {
        const char *path = arena_format(arena, "%s/%s", folder, file.path);
        struct stat present;
        size_t size;
        if (lstat(path, &present) != 0) {
            if (create_file(arena, path, file.text, strlen(file.text)) != STATUS_OK)
                return STATUS_FAILED;
            VEC_PUSH(arena, written, file.path);
            continue;
        }
        const char *text = read_into_arena(arena, path, &size);
        if (!text || strcmp(text, file.text) != 0)
            VEC_PUSH(arena, changed, file.path);
    }
    const char *place =
        MATCHES(folder, ".", "..") ? "here" : arena_format(arena, "in %s", printable(arena, folder));
    bool is_new = written.count + changed.count == count && written.count > changed.count;
    printf(is_new ? "The course is now %s.\n" : "The course is already %s.\n", place);
    for (uint32_t i = 0; !is_new && i < written.count; i++)
        printf("  restored  %s\n", written.at[i]);
    VEC_FOR_EACH (path, changed)
        printf("  kept your %s\n", *path);
    print_next_steps(arena, folder);
    return STATUS_OK;
}
