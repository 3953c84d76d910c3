#include "cli/learn.h"

#include <argp.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/job.h"
#include "cli/learn/copy.h"
#include "cli/learn/marks.h"
#include "cli/output_file.h"
#include "report/text.h"

enum { OPTION_TIME_LIMIT = 256 };
enum { DEFAULT_SECONDS = 30, MOST_SECONDS = 86400 };

typedef enum Action { ACTION_COPY, ACTION_LIST, ACTION_CHECK } Action;

typedef struct Request {
    Arena *arena;
    Action action;
    Words operands;
    unsigned seconds; /* 0 unless it was given */
} Request;

static unsigned read_seconds(const char *text, struct argp_state *state)
{
    char *end;
    long seconds = strtol(text, &end, 10);
    if (*end || seconds < 1 || seconds > MOST_SECONDS)
        argp_error(state, "--time-limit must be a number of seconds from 1 to %d, not '%s'", MOST_SECONDS,
                   text);
    return (unsigned)seconds;
}

static error_t parse_option(int key, char *value, struct argp_state *state)
{
    Request *request = state->input;
    switch (key) {
    case OPTION_TIME_LIMIT: request->seconds = read_seconds(value, state); return 0;
    case ARGP_KEY_ARG:
        if (!*value)
            argp_error(state, "an empty word names no folder or lesson");
        if (state->arg_num == 0 && MATCHES(value, "check", "list"))
            request->action = strcmp(value, "check") == 0 ? ACTION_CHECK : ACTION_LIST;
        else
            VEC_PUSH(request->arena, request->operands, value);
        return 0;
    case ARGP_KEY_END:
        if (request->action != ACTION_CHECK && request->operands.count > 1)
            argp_error(state,
                       "name one folder at most; to mark lessons, use 'softwarp learn check LESSON...'");
        if (request->action != ACTION_CHECK && request->seconds)
            argp_error(state, "--time-limit is an option of 'softwarp learn check'");
        return 0;
    default: return ARGP_ERR_UNKNOWN;
    }
}

static const struct argp parser = {
    .options = (const struct argp_option[]){{"time-limit", OPTION_TIME_LIMIT, "SECONDS",
                                             .doc = "how long each run of an exercise may take (default 30)"},
                                            {0}},
    .parser = parse_option,
    .args_doc = "[FOLDER]\nlist [FOLDER]\ncheck [LESSON...]",
    .doc = "Copy a course on CUDA and GPUs into FOLDER (default " DEFAULT_COURSE_FOLDER
           "), list its lessons, or "
           "mark their exercises."
           "\vCopying again restores missing files and changes no other. A LESSON is a number, a name or a "
           "folder; without one, the lesson or the course that you are in is marked. The exit status is 0 if "
           "all "
           "pass, 1 if not, and 2 for bad usage.",
};

static Status copy(Arena *arena, const char *given)
{
    const Lesson *lesson = given && access(given, F_OK) != 0 ? lesson_named(given) : NULL;
    if (lesson)
        return complain(
            STATUS_USAGE,
            "'%s' is a lesson. 'softwarp learn' copies the course, and 'softwarp learn check %u' marks "
            "this lesson. For a folder of that name, write ./%s",
            given, lesson_number(lesson), given);
    const char *folder = given ? given : course_nearby(arena);
    return copy_course(arena, folder ? folder : DEFAULT_COURSE_FOLDER);
}

static Status list(Arena *arena, const char *given)
{
    static const char *const words[] = {
        [STAGE_MISSING] = "missing", [STAGE_UNTOUCHED] = "not begun", [STAGE_EDITED] = "edited"};
    if (given && !holds_course(arena, given))
        return complain(STATUS_USAGE, "%s holds no lessons", printable(arena, given));
    const char *course = given ? given : course_nearby(arena);
    FOR_EACH_LESSON (lesson) {
        printf("%2u  %-20s", lesson_number(lesson), lesson->folder);
        if (course) {
            Exercise exercise = exercise_in(arena, course, lesson);
            printf("%-11s", words[stage_of(arena, &exercise)]);
        }
        puts(lesson->title);
    }
    puts(course ? "\n'softwarp learn check' marks them." : "\n'softwarp learn' copies them here.");
    return STATUS_OK;
}

static Status check(const Request *request)
{
    Arena *arena = request->arena;
    Exercises exercises = {0};
    Status status = choose_exercises(arena, request->operands, &exercises);
    if (status != STATUS_OK)
        return status;
    Marker marker = {arena, style_for(STDOUT_FILENO), request->seconds ? request->seconds : DEFAULT_SECONDS};
    return mark_exercises(&marker, exercises);
}

int learn_main(Arena *arena, int argc, char **argv)
{
    Request request = {.arena = arena};
    argp_parse(&parser, argc, argv, 0, NULL, &request);
    const char *folder = request.operands.count ? request.operands.at[0] : NULL;
    Status status = request.action == ACTION_CHECK  ? check(&request)
                    : request.action == ACTION_LIST ? list(arena, folder)
                                                    : copy(arena, folder);
    Status written = finish_output();
    return (int)(status == STATUS_OK ? written : status);
}
