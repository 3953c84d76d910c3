#include "cli/sweep/keeper.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/files.h"
#include "cli/scratch.h"
#include "cli/sweep/step.h"
#include "host/thread.h"
#include "report/saved.h"

#define SECOND UINT64_C(1000000000)

/* The job's own limits are for its program. */
static const StepLimits compiling_limits = {600 * SECOND, UINT64_C(8) << 30};

/* The tool has the timeout itself, and needs a while after it to report. */
#define REPORTING_NS (60 * SECOND)

enum { NOTE_COLUMNS = 300 };

typedef struct Keeper {
    Arena *arena;
    const char *folder;
    Specification job;
    JobRow row;
    size_t log_start;
} Keeper;

static char *read_own(const Keeper *keeper, const char *name)
{
    return (char *)read_into_arena(keeper->arena, in_folder(keeper->arena, keeper->folder, name),
                                   &(size_t){0})
               ?: arena_format(keeper->arena, "%s", "");
}

static void conclude(Keeper *keeper, JobState state, const char *note)
{
    if (keeper->row.state == JOB_OK) {
        keeper->row.state = state;
        keeper->row.note = clipped(keeper->arena, printable(keeper->arena, note), NOTE_COLUMNS);
    }
}

/* The first line that matches of the latest step's log, or else the other text. */
static const char *logged(const Keeper *keeper, const char *pattern, const char *otherwise)
{
    char *rest = read_own(keeper, LOG_FILE);
    rest += strnlen(rest, keeper->log_start);
    for (const char *line; (line = cut_line(&rest));)
        if (MATCHES(line, pattern))
            return MATCHES(line, "softwarp: *") ? line + strlen("softwarp: ") : line;
    return otherwise;
}

static const char *report_of(const Keeper *keeper, Tool tool)
{
    return arena_format(keeper->arena, "%s/%s.json", keeper->folder, tool_names[tool]);
}

static StepEnding run_tool(Keeper *keeper, Tool tool, bool only_builds)
{
    Arena *arena = keeper->arena;
    const Specification *job = &keeper->job;
    Words words = {0};
    ADD_WORDS(arena, &words, tool_names[tool], "--timeout",
              arena_format(arena, "%.3f", (double)job->timeout_ns / SECOND),
              only_builds ? "--build-only" : NULL);
    if (tool != TOOL_RUN) {
        unlink(report_of(keeper, tool));
        ADD_WORDS(arena, &words, "--json", report_of(keeper, tool));
        append_words(arena, &words, job->kernel_options);
    }
    append_words(arena, &words, job->words);
    struct stat log;
    keeper->log_start = stat(in_folder(arena, keeper->folder, LOG_FILE), &log) == 0 ? (size_t)log.st_size : 0;
    return run_step(arena, keeper->folder, words,
                    only_builds ? compiling_limits
                                : (StepLimits){job->timeout_ns + REPORTING_NS, job->memory_bytes});
}

static void read_findings(Keeper *keeper)
{
    json_t *report = json_load_file(report_of(keeper, TOOL_CHECK), 0, NULL),
           *findings = json_object_get(report, "findings");
    const char *title, *file = NULL;
    int line = 0;
    keeper->row.findings = findings ? (int64_t)json_array_size(findings) : -1;
    if (json_unpack(json_array_get(findings, 0), "{ss}", "title", &title) == 0) {
        json_unpack(json_array_get(findings, 0), "{ss si}", "file", &file, "line", &line);
        conclude(keeper, JOB_FINDINGS,
                 file ? arena_format(keeper->arena, "%s:%d: %s", basename(file), line, title) : title);
    }
    json_decref(report);
}

static void read_profile(Keeper *keeper)
{
    SavedReport report;
    if (!saved_report_read(keeper->arena, report_of(keeper, TOOL_PROFILE), &report, &(Error){0}))
        return;
    Tally all = {0};
    double longest = -1;
    VEC_FOR_EACH (kernel, report.kernels) {
        tally_add(&all, &(*kernel)->tally);
        if (tally_value(&(*kernel)->tally, METRIC_DURATION) > longest) {
            longest = tally_value(&(*kernel)->tally, METRIC_DURATION);
            keeper->row.kernel = (*kernel)->name;
        }
    }
    for (MetricId id = 0; id < METRIC_COUNT; id++)
        keeper->row.metrics[id] = tally_has(&all, id) ? tally_value(&all, id) : NAN;
}

/* Without the blanks at its end. NULL after the last that has any text. */
static const char *next_line(char **rest)
{
    char *line = *rest && (*rest)[strspn(*rest, " \t\r\n")] ? cut_line(rest) : NULL;
    for (size_t length = line ? strlen(line) : 0; length && strchr(" \t", line[length - 1]);)
        line[--length] = '\0';
    return line;
}

static void compare_output(Keeper *keeper)
{
    char *wanted = (char *)read_into_arena(keeper->arena, keeper->job.expected, &(size_t){0}),
         *given = read_own(keeper, OUTPUT_FILE);
    wanted = wanted ? past_byte_order_mark(wanted) : NULL;
    for (unsigned number = 1;; number++) {
        const char *expected = next_line(&wanted), *actual = next_line(&given);
        if (!expected && !actual)
            return;
        if (!expected || !actual || strcmp(expected, actual) != 0) {
            conclude(keeper, JOB_WRONG_OUTPUT,
                     arena_format(keeper->arena, "line %u is '%s', not '%s'", number, actual ?: "",
                                  expected ?: ""));
            return;
        }
    }
}

static void judge_excess(Keeper *keeper, JobState excess)
{
    conclude(keeper, excess,
             excess == JOB_TIMEOUT ? logged(keeper, "softwarp: out of time*", "it did not end in time")
             : excess == JOB_OUT_OF_MEMORY
                 ? arena_format(keeper->arena, "it took more than %s MiB",
                                grouped(keeper->arena, keeper->job.memory_bytes >> 20))
                 : "it printed more than 64 MiB");
}

/* A fault, or else the first complaint. What follows the program's end is only the tool's report. */
static const char *failure_note(const Keeper *keeper)
{
    const char *first = logged(keeper, "?*", "");
    if (!*first || MATCHES(first, "profile of *", "no kernel *", "no findings *"))
        first = arena_format(keeper->arena, "exit status %d", keeper->row.exit_status);
    return logged(keeper, "softwarp: * in kernel *", first);
}

/* False if no other tool need be tried. What has findings is not worth timing, and may never end. */
static bool apply(Keeper *keeper, Tool tool)
{
    StepEnding ending = run_tool(keeper, tool, true);
    if (ending.excess != JOB_NOT_RUN && (ending.excess || ending.wait_status)) {
        conclude(keeper, JOB_COMPILE_ERROR,
                 ending.excess ? "the compiler took too much time or memory"
                               : logged(keeper, "*error*", logged(keeper, "?*", "")));
        return false;
    }
    uint64_t start = now_ns();
    ending = ending.excess ? ending : run_tool(keeper, tool, false);
    keeper->row.seconds += (double)(now_ns() - start) / SECOND;
    int status = ending.wait_status;
    if (ending.excess == JOB_NOT_RUN)
        keeper->row.state = JOB_NOT_RUN;
    if (ending.excess || status == W_EXITCODE(STATUS_LATE, 0)) {
        judge_excess(keeper, ending.excess ?: JOB_TIMEOUT);
        return false;
    }
    if (tool != TOOL_RUN)
        (tool == TOOL_CHECK ? read_findings : read_profile)(keeper);
    keeper->row.exit_status = WIFEXITED(status) ? WEXITSTATUS(status) : -1;
    if (WIFSIGNALED(status))
        conclude(keeper, JOB_CRASHED, strsignal(WTERMSIG(status)));
    else if (status)
        conclude(keeper, JOB_FAILED, failure_note(keeper));
    else if (*keeper->job.expected)
        compare_output(keeper);
    return keeper->row.state != JOB_FINDINGS;
}

/* A job that fails on a full disk is not to blame. */
static bool has_room(const char *folder)
{
    struct statvfs disk;
    return statvfs(folder, &disk) != 0 || !disk.f_blocks || disk.f_bavail * disk.f_frsize >= 1 << 20;
}

/* Its temporary files go in a folder that is removed however it ends. */
static Status run_tools(Keeper *keeper)
{
    Arena *arena = keeper->arena;
    const char *scratch = make_scratch_folder(arena, "run a job");
    if (!scratch)
        return STATUS_FAILED;
    setenv("TMPDIR", scratch, true);
    unlink(in_folder(arena, keeper->folder, LOG_FILE));
    for (Tool tool = 0;
         tool < TOOL_COUNT && (!strstr(keeper->job.tools, tool_names[tool]) || apply(keeper, tool));)
        tool++;
    bool is_fair = keeper->row.state == JOB_OK || (has_room(scratch) && has_room(keeper->folder));
    remove_scratch_folder(scratch);
    if (keeper->row.state == JOB_NOT_RUN)
        return STATUS_FAILED;
    if (is_fair && result_write(arena, keeper->folder, &keeper->row))
        return STATUS_OK;
    return complain(STATUS_FAILED, "cannot finish the job in %s: %s", printable(arena, keeper->folder),
                    strerror(is_fair ? errno : ENOSPC));
}

Status keep_job(Arena *arena, const char *folder)
{
    Keeper keeper = {arena, folder,
                     .row = {.exit_status = -1,
                             .findings = -1,
                             .metrics = NEW_ARRAY(arena, double, METRIC_COUNT),
                             .note = ""}};
    for (MetricId id = 0; id < METRIC_COUNT; id++)
        keeper.row.metrics[id] = NAN;
    /* The tasks of an earlier sweep on Slurm may still be at it. */
    int lock = open(in_folder(arena, folder, "lock"), O_RDWR | O_CREAT | O_CLOEXEC, DEFFILEMODE);
    if (lock < 0 || !specification_read(arena, folder, &keeper.job))
        return complain(STATUS_FAILED, "cannot use the job in %s: %s", printable(arena, folder),
                        strerror(errno));
    flock(lock, LOCK_EX);
    Status status = access(in_folder(arena, folder, RESULT_FILE), F_OK) == 0 ? STATUS_OK : run_tools(&keeper);
    close(lock);
    return status;
}
