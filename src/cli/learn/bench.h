/* A private folder in which an exercise lies beside the course's own harness, and commands that run there. */
#pragma once

#include <signal.h>

#include "cli/learn/exercises.h"

typedef struct Bench {
    Arena *arena;
    const char *root, *folder; /* the course's, and the lesson's within it */
    sigset_t inherited_mask;
} Bench;

/* `source` is the exercise's text. Interruptions wait until the bench is closed, which must be done even if
 * this fails. It has then said why. */
Status bench_open(Bench *bench, const Exercise *exercise, const char *source);
void bench_close(Bench *bench);

/* Of a file in the lesson's folder. */
const char *bench_path(const Bench *bench, const char *name);

/* The text without the lesson's folder in its paths, since that will soon be gone. */
const char *bench_unnamed(const Bench *bench, const char *text);

typedef struct Ending {
    int wait_status;
    bool is_late;
    const char *log; /* its stderr */
} Ending;

/* Runs `softwarp ARGUMENTS` with none of the user's SOFTWARP_* settings, for at most `seconds` unless that is
 * 0. It fails if it cannot start, having said why, or if we are interrupted. */
Status bench_run(const Bench *bench, Words arguments, unsigned seconds, Ending *ending);
