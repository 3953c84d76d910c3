/* softwarp check */
#pragma once

#include <argp.h>

#include "cli/supervisor.h"
#include "report/findings/outcome.h"

int check_main(Arena *arena, int argc, char **argv);

/* For other subcommands: it answers the options that only this one has by saying whose they are. */
extern const struct argp check_options_refuser;

/* The steps of a check, which 'softwarp profile --check' takes too. On failure they have said why. */
Status prepare_check(Job *job, Words files, Suppressions *suppressions);
Status run_check(const Job *job, Suppressions suppressions, ReadyJob *ready, Run *run, CheckOutcome *outcome);

/* Prints it, and fails unless it is clean. */
Status tell_outcome(Arena *arena, const CheckOutcome *outcome);
