#include "cli/learn/marks.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/bits.h"
#include "cli/learn/trial.h"
#include "report/text.h"

enum { INDENT = 8, LABEL_WIDTH = 20, MAX_FINDINGS = 5, MAX_LOG_LINES = 20 };

/* The marks of one exercise on one device. */
typedef struct Sheet {
    Arena *arena;
    Style style;
    const char *device;
    unsigned missed;
} Sheet;

static void print_note(const Sheet *sheet, const char *text)
{
    printf("%*s", INDENT, "");
    print_wrapped(stdout, text, INDENT, sheet->style.width);
}

static void print_log(const Sheet *sheet, const char *log)
{
    char *rest = arena_format(sheet->arena, "%s", log);
    unsigned shown = 0;
    for (const char *line; shown < MAX_LOG_LINES && (line = cut_line(&rest));) {
        if (*line) {
            printf("%*s%s\n", INDENT + 2, "", printable(sheet->arena, line));
            shown++;
        }
    }
}

static void mark(Sheet *sheet, bool is_met, const char *label, const char *figure)
{
    sheet->missed += !is_met;
    printf("  %s  %-*s%s\n",
           in_ink(sheet->arena, sheet->style, is_met ? INK_GREEN : INK_RED, is_met ? "pass" : "FAIL"),
           LABEL_WIDTH, label, figure);
}

/* To a tenth, and rounded away from the goal, so that a miss never looks like a hit. */
static const char *figure_text(Arena *arena, double value, const Goal *goal)
{
    const double slack = 1e-6;
    uint64_t tenths =
        (uint64_t)(goal->sense == AT_LEAST ? floor(10 * value + slack) : ceil(10 * value - slack));
    const char *fraction = tenths % 10 ? arena_format(arena, ".%u", (unsigned)(tenths % 10)) : "";
    return arena_format(arena, "%s%s%s", grouped(arena, tenths / 10), fraction, goal->unit);
}

static void mark_goal(Sheet *sheet, const Goal *goal)
{
    Arena *arena = sheet->arena;
    bool is_met = goal->sense == AT_LEAST ? goal->value >= goal->limit : goal->value <= goal->limit;
    const char *limit = goal->limit == 0
                            ? "none"
                            : arena_format(arena, "%s %s", goal->sense == AT_LEAST ? "at least" : "at most",
                                           figure_text(arena, goal->limit, goal));
    mark(sheet, is_met, goal->label,
         arena_format(arena, "%s (goal: %s)", figure_text(arena, goal->value, goal), limit));
    if (!is_met)
        print_note(sheet, goal->hint);
}

static void mark_results(Sheet *sheet, const Trial *trial)
{
    Arena *arena = sheet->arena;
    if (trial->failure) {
        mark(sheet, false, "Results", "none");
        print_note(sheet, trial->failure);
        if (!trial->findings.count)
            print_log(sheet, trial->log);
        return;
    }
    mark(sheet, !trial->wrong, "Results",
         arena_format(arena, "%s of %s right", grouped(arena, trial->results - trial->wrong),
                      grouped(arena, trial->results)));
    if (trial->wrong)
        print_note(sheet, arena_format(arena, "The first mistake: %s.", trial->first_wrong));
}

static void mark_findings(Sheet *sheet, Words findings)
{
    mark(sheet, !findings.count, "Findings", findings.count ? grouped(sheet->arena, findings.count) : "none");
    for (uint32_t i = 0; i < MIN(findings.count, MAX_FINDINGS); i++)
        print_note(sheet, findings.at[i]);
    if (findings.count)
        print_note(sheet, arena_format(sheet->arena, "See: softwarp check --device %s " EXERCISE_FILE,
                                       sheet->device));
}

/* Why the results cannot be the GPU's own work, or NULL. */
static const char *shortcut_of(const Trial *trial)
{
    enum { RESULTS_IN_SECTOR = 8 }; /* those of every lesson have 4 bytes */
    if (trial->reads_back)
        return "it copies data to the host";
    if (!trial->launches)
        return "no kernel ran";
    double written = tally_value(&trial->tally, METRIC_GLOBAL_STORE_SECTORS) +
                     tally_value(&trial->tally, METRIC_GLOBAL_ATOMIC_SECTORS) +
                     tally_value(&trial->tally, METRIC_GLOBAL_REDUCTION_SECTORS);
    bool is_too_little = !trial->wrong && written * RESULTS_IN_SECTOR < (double)trial->results;
    return is_too_little ? "the kernels do not write all the results" : NULL;
}

static void mark_counters(Sheet *sheet, const Lesson *lesson, const Trial *trial)
{
    const char *shortcut = shortcut_of(trial);
    const char *launches = arena_format(sheet->arena, "%s launch%s", grouped(sheet->arena, trial->launches),
                                        trial->launches == 1 ? "" : "es");
    mark(sheet, !shortcut, "Work on the GPU", shortcut ? shortcut : launches);
    if (!trial->launches)
        return;
    unsigned missed = sheet->missed;
    Goals goals = goals_of(sheet->arena, lesson, sheet->device, &trial->tally);
    VEC_FOR_EACH (goal, goals)
        mark_goal(sheet, goal);
    if (sheet->missed > missed)
        print_note(sheet, arena_format(sheet->arena, "See: softwarp profile --device %s " EXERCISE_FILE,
                                       sheet->device));
}

static void print_heading(const Marker *marker, const Exercise *exercise, const char *remark)
{
    Arena *arena = marker->arena;
    const char *title =
        arena_format(arena, "Lesson %u: %s", lesson_number(exercise->lesson), exercise->lesson->title);
    printf("%s (%s%s)\n", in_ink(arena, marker->style, INK_BOLD, title), printable(arena, exercise->file),
           remark);
    fflush(stdout);
}

static Status mark_exercise(const Marker *marker, const Exercise *exercise, bool *passes)
{
    Arena *arena = marker->arena;
    *passes = true;
    for (const char *const *device = exercise->lesson->devices; *device; device++) {
        print_heading(marker, exercise, arena_format(arena, " on %s", *device));
        Trial trial;
        Status status = try_exercise(arena, exercise, *device, marker->seconds, &trial);
        if (status != STATUS_OK)
            return status;
        Sheet sheet = {arena, marker->style, .device = *device};
        mark_results(&sheet, &trial);
        if (!trial.failure || trial.findings.count)
            mark_findings(&sheet, trial.findings);
        if (!trial.failure)
            mark_counters(&sheet, exercise->lesson, &trial);
        putchar('\n');
        *passes &= !sheet.missed;
    }
    return STATUS_OK;
}

static void print_verdict(Exercises exercises, unsigned passed, unsigned untouched)
{
    if (exercises.count > 1) {
        printf("%u of %u lessons passed.", passed, exercises.count);
        printf(untouched ? " %u not begun: 'softwarp learn list' shows which.\n" : "\n", untouched);
        return;
    }
    const Lesson *lesson = exercises.at[0].lesson;
    printf("Lesson %u is %s.", lesson_number(lesson), passed ? "passed" : "not passed yet");
    if (passed && lesson_number(lesson) < LESSON_COUNT)
        printf(" The next is %s.", lesson[1].folder);
    putchar('\n');
}

Status mark_exercises(const Marker *marker, Exercises exercises)
{
    unsigned passed = 0, untouched = 0;
    VEC_FOR_EACH (exercise, exercises) {
        if (!exercise->is_named && stage_of(marker->arena, exercise) == STAGE_UNTOUCHED) {
            untouched++;
            continue;
        }
        bool passes;
        Status status = mark_exercise(marker, exercise, &passes);
        if (status != STATUS_OK)
            return status;
        passed += passes;
    }
    print_verdict(exercises, passed, untouched);
    return passed == exercises.count ? STATUS_OK : STATUS_FAILED;
}
