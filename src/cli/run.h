/* softwarp run */
#pragma once

#include "cli/job.h"

/* Becomes the user's program, so that its streams, signals and exit status need no relay. Returns only on
 * failure, with the exit status. */
int run_main(Arena *arena, int argc, char **argv);

/* The command line of a subcommand that has no options but the job's. */
Job parse_plain_job(Arena *arena, const char *help, int argc, char **argv);
