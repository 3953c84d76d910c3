/* The process that stands between the supervisor and the program, so that if the one is killed, all that the
 * other started ends too. */
#pragma once

#include "cli/supervisor.h"

/* Ends as the program does. If that cannot start, it first writes a byte to `failure_pipe`. */
_Noreturn void become_warden(const ReadyJob *ready, const Run *run, sigset_t held, pid_t supervisor,
                             int failure_pipe);

/* Returns a status only if the signal does not end us. */
int die_by(int number);
