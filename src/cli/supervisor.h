/* Running a job as a child whose processes leave records, for a subcommand that has its say afterwards. */
#pragma once

#include <signal.h>

#include "cli/ready_job.h"

/* What the program would have inherited, had we become it. */
typedef struct Inheritance {
    sigset_t mask;
    sighandler_t on_child;
} Inheritance;

typedef struct Run {
    Inheritance inheritance;
    const char *records; /* a private folder; NULL at first. A second run adds to it. */
    int wait_status;
    bool is_late; /* its status is then STATUS_LATE */
} Run;

/* Returns when the program has ended, in whatever way. Signals go to it meanwhile, and stay blocked
 * afterwards so that none cuts the report short. It fails, having said why, only if the program never
 * started. */
Status supervise(const ReadyJob *ready, Run *run);

/* The same for a program that is not to be profiled. `records` is a folder of the caller's making, or NULL.
 */
Status supervise_unrecorded(const ReadyJob *ready, Run *run);

/* Removes the records and ends as the program did: by its signal, or else by returning its exit status. `own`
 * takes the place of a success. */
int conclude(const Run *run, Status own);
