#include "cli/learn/trial.h"

#include <errno.h>
#include <jansson.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/files.h"
#include "cli/learn/bench.h"
#include "device/device.h"
#include "report/text.h"

#define PROGRAM_FILE "./exercise"
#define RESULTS_FILE "results.json" /* lessons/course.cuh writes it under -DMARKING */
#define FINDINGS_FILE "findings.json"
#define PROFILE_FILE "profile.json"
#define TRACE_FILE "trace.json"

typedef struct Examiner {
    Arena *arena;
    Bench bench;
    const char *device;
    unsigned seconds;
    Trial *trial;
    json_int_t downloads; /* that the harness made */
} Examiner;

/* NULL if it is not there. */
static json_t *load(const Examiner *examiner, const char *name)
{
    return json_load_file(bench_path(&examiner->bench, name), 0, NULL);
}

static const char *text_of(Arena *arena, const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return printable(arena, text ? text : "");
}

static json_int_t number_of(const json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}

static Status fail_trial(Examiner *examiner, const char *failure, const char *log)
{
    examiner->trial->failure = failure;
    examiner->trial->log = log;
    return STATUS_OK;
}

/* Such as that nvcc is missing, which is no fault of the exercise. */
static bool is_our_complaint(const Ending *ending)
{
    return MATCHES(ending->log, "softwarp: *");
}

static Status pass_on_complaint(const Ending *ending)
{
    fputs(ending->log, stderr);
    return WIFEXITED(ending->wait_status) ? (Status)WEXITSTATUS(ending->wait_status) : STATUS_FAILED;
}

/* With the flags of `softwarp check FILE.cu`, so that the marks agree with what the student sees there. The
 * harness comes first even if the exercise no longer includes it. */
static Status build(Examiner *examiner)
{
    Arena *arena = examiner->arena;
    Device device;
    Error error;
    if (!device_find(examiner->device, &device, &error))
        return complain(STATUS_FAILED, "%s", error.message);
    Words command = {0};
    ADD_WORDS(arena, &command, "run", "nvcc",
              arena_format(arena, "-gencode=arch=%s,code=%s", device.architecture, device.architecture),
              "-lineinfo", "-g", "-DMARKING", "-include", HARNESS_FILE, EXERCISE_FILE, "-o", PROGRAM_FILE);
    Ending ending;
    Status status = bench_run(&examiner->bench, command, 0, &ending);
    if (status != STATUS_OK || ending.wait_status == 0)
        return status;
    if (is_our_complaint(&ending))
        return pass_on_complaint(&ending);
    return fail_trial(examiner, "It does not compile:", ending.log);
}

/* Whether the harness got to its end. The two tools order the warps differently, and both runs must be right.
 */
static bool read_results(Examiner *examiner)
{
    Trial *trial = examiner->trial;
    json_t *results = load(examiner, RESULTS_FILE);
    json_int_t wrong = number_of(results, "wrong"), total = number_of(results, "total");
    if (!trial->wrong) {
        trial->results = (uint64_t)total;
        trial->wrong = (uint64_t)wrong;
        trial->first_wrong = text_of(examiner->arena, results, "first");
    }
    examiner->downloads = number_of(results, "arrays");
    json_decref(results);
    unlink(bench_path(&examiner->bench, RESULTS_FILE));
    return total > 0;
}

/* The tool's report follows the program's own words, after an empty line. */
static const char *own_words(Arena *arena, const char *log)
{
    const char *report = *log == '\n' ? log : strstr(log, "\n\n");
    return report ? arena_string(arena, log, (size_t)(report - log)) : log;
}

/* Runs the program under a tool, and reads its results. */
static Status run(Examiner *examiner, Words command)
{
    Arena *arena = examiner->arena;
    ADD_WORDS(arena, &command, "--device", examiner->device, PROGRAM_FILE);
    Ending ending;
    Status status = bench_run(&examiner->bench, command, examiner->seconds, &ending);
    if (status != STATUS_OK)
        return status;
    if (ending.is_late)
        return fail_trial(
            examiner,
            arena_format(arena,
                         "It was stopped after %s. Look for a loop that never ends, or on a slow "
                         "computer allow more with --time-limit.",
                         counted(arena, examiner->seconds, "second")),
            "");
    if (WIFSIGNALED(ending.wait_status))
        return fail_trial(
            examiner,
            arena_format(arena, "It crashed on the host: %s.%s", strsignal(WTERMSIG(ending.wait_status)),
                         WTERMSIG(ending.wait_status) == SIGSEGV
                             ? " Only a kernel can read or write through a pointer to the GPU's memory."
                             : ""),
            "");
    if (WEXITSTATUS(ending.wait_status) == STATUS_CANNOT_RUN && is_our_complaint(&ending))
        return pass_on_complaint(&ending);
    if (!read_results(examiner))
        return fail_trial(examiner, "It ended before its results were compared.",
                          own_words(arena, ending.log));
    return STATUS_OK;
}

/* It begins with its line if that is the student's, and otherwise with its kind. */
static const char *describe_finding(const Examiner *examiner, const json_t *finding)
{
    Arena *arena = examiner->arena;
    const char *file = basename(text_of(arena, finding, "file"));
    const char *place =
        MATCHES(file, "", HARNESS_FILE, "course.cuh")
            ? text_of(arena, finding, "kind")
            : arena_format(arena, "%s:%" JSON_INTEGER_FORMAT, file, number_of(finding, "line"));
    const json_t *witness = json_array_get(json_object_get(finding, "witnesses"), 0);
    return bench_unnamed(&examiner->bench,
                         arena_format(arena, "%s: %s. %s %s", place, text_of(arena, finding, "title"),
                                      text_of(arena, witness, "text"), text_of(arena, finding, "cause")));
}

static Status check(Examiner *examiner)
{
    Arena *arena = examiner->arena;
    Trial *trial = examiner->trial;
    Words command = {0};
    ADD_WORDS(arena, &command, "check", "--json", FINDINGS_FILE);
    Status status = run(examiner, command);
    if (status != STATUS_OK)
        return status;
    json_t *report = load(examiner, FINDINGS_FILE);
    const json_t *findings = json_object_get(report, "findings");
    for (size_t i = 0; i < json_array_size(findings); i++)
        VEC_PUSH(arena, trial->findings, describe_finding(examiner, json_array_get(findings, i)));
    const char *shortfall = report ? text_of(arena, report, "incomplete") : "it left no report";
    if (*shortfall && !trial->failure)
        fail_trial(examiner, arena_format(arena, "The check is incomplete: %s", shortfall), "");
    json_decref(report);
    return STATUS_OK;
}

static json_int_t count_downloads(const Examiner *examiner)
{
    json_t *trace = load(examiner, TRACE_FILE);
    const json_t *events = json_object_get(trace, "traceEvents");
    json_int_t count = 0;
    for (size_t i = 0; i < json_array_size(events); i++)
        count += strcmp(text_of(examiner->arena, json_array_get(events, i), "cat"), "to host") == 0;
    json_decref(trace);
    return count;
}

static Status profile(Examiner *examiner)
{
    Trial *trial = examiner->trial;
    Words command = {0};
    ADD_WORDS(examiner->arena, &command, "profile", "--json", PROFILE_FILE, "--trace", TRACE_FILE);
    Status status = run(examiner, command);
    if (status != STATUS_OK || trial->failure)
        return status;
    SavedReport report;
    Error error;
    if (!saved_report_read(examiner->arena, bench_path(&examiner->bench, PROFILE_FILE), &report, &error))
        return complain(STATUS_FAILED, "%s", error.message);
    VEC_FOR_EACH (kernel, report.kernels) {
        trial->launches += (*kernel)->launches;
        tally_add(&trial->tally, &(*kernel)->tally);
    }
    trial->reads_back = count_downloads(examiner) > examiner->downloads;
    return STATUS_OK;
}

static const char *read_source(Examiner *examiner, const Exercise *exercise)
{
    Arena *arena = examiner->arena;
    size_t size;
    const char *source = read_into_arena(arena, exercise->file, &size);
    if (source && strlen(source) == size)
        return source;
    fail_trial(examiner,
               source            ? EXERCISE_FILE " is not plain text. Save it as UTF-8, not as UTF-16."
               : errno == ENOENT ? EXERCISE_FILE " is missing. 'softwarp learn' restores it."
                                 : arena_format(arena, EXERCISE_FILE " cannot be read: %s.", strerror(errno)),
               "");
    return NULL;
}

Status try_exercise(Arena *arena, const Exercise *exercise, const char *device, unsigned seconds,
                    Trial *trial)
{
    *trial = (Trial){0};
    Examiner examiner = {arena, {.arena = arena}, device, seconds, .trial = trial};
    const char *source = read_source(&examiner, exercise);
    if (!source)
        return STATUS_OK;
    Status status = bench_open(&examiner.bench, exercise, source);
    if (status == STATUS_OK)
        status = build(&examiner);
    if (status == STATUS_OK && !trial->failure)
        status = check(&examiner);
    if (status == STATUS_OK && !trial->failure)
        status = profile(&examiner);
    bench_close(&examiner.bench);
    return status;
}
