#include "cli/supervisor.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/bits.h"
#include "cli/descendants.h"
#include "cli/progress_line.h"
#include "cli/scratch.h"
#include "cli/warden.h"
#include "host/thread.h"

enum { TICK_NANOSECONDS = 250 * 1000 * 1000, GRACE_NANOSECONDS = 4 * TICK_NANOSECONDS };

/* A write to a closed pipe, or past a limit, then fails with an error that we can report. */
static const int held_signals[] = {SIGCHLD, SIGHUP,  SIGINT,  SIGQUIT, SIGTERM,
                                   SIGUSR1, SIGUSR2, SIGALRM, SIGPIPE, SIGXFSZ};

static Inheritance hold_signals(sigset_t *held)
{
    Inheritance inheritance = {.on_child = signal(SIGCHLD, SIG_DFL)};
    sigemptyset(held);
    for (size_t i = 0; i < COUNT_OF(held_signals); i++)
        sigaddset(held, held_signals[i]);
    sigprocmask(SIG_BLOCK, held, &inheritance.mask);
    return inheritance;
}

static bool should_pass_on(const siginfo_t *signal)
{
    bool is_from_keyboard =
        signal->si_code == SI_KERNEL && (signal->si_signo == SIGINT || signal->si_signo == SIGQUIT);
    /* The terminal has sent those to the program too. */
    return signal->si_signo != SIGCHLD && !is_from_keyboard;
}

/* After the deadline its libraries have a moment to say where a kernel was, and the program to end by itself.
 */
static void wait_for(pid_t child, const sigset_t *held, uint64_t deadline_ns, Run *run)
{
    ProgressLine line = progress_line_open(run->records);
    while (waitpid(child, &run->wait_status, WNOHANG) == 0) {
        siginfo_t signal;
        if (deadline_ns && now_ns() > deadline_ns + GRACE_NANOSECONDS)
            kill(child, SIGKILL);
        if (sigtimedwait(held, &signal, &(struct timespec){.tv_nsec = TICK_NANOSECONDS}) < 0)
            progress_line_tick(&line);
        else if (should_pass_on(&signal))
            kill(child, signal.si_signo);
    }
    progress_line_erase(&line);
    if (deadline_ns && now_ns() >= deadline_ns) {
        end_descendants();
        run->is_late = true;
        run->wait_status = W_EXITCODE(STATUS_LATE, 0);
    }
}

/* 0 for none. */
static uint64_t set_deadline(const ReadyJob *ready)
{
    if (!ready->settings.timeout_ns)
        return 0;
    uint64_t deadline_ns = now_ns() + ready->settings.timeout_ns;
    setenv(DEADLINE_VARIABLE, arena_format(ready->job->arena, "%" PRIu64, deadline_ns), true);
    adopt_orphans();
    return deadline_ns;
}

static Status run_child(const ReadyJob *ready, const sigset_t *held, Run *run)
{
    uint64_t deadline_ns = set_deadline(ready);
    int failure_pipe[2];
    pid_t supervisor = getpid(), child = pipe2(failure_pipe, O_CLOEXEC | O_NONBLOCK) == 0 ? fork() : -1;
    if (child < 0)
        return complain(STATUS_CANNOT_RUN, "cannot start a process: %s", strerror(errno));
    if (child == 0)
        become_warden(ready, run, *held, supervisor, failure_pipe[1]);
    close(failure_pipe[1]);
    wait_for(child, held, deadline_ns, run);
    if (run->is_late)
        complain(STATUS_LATE, "the program did not end within the %g s of --timeout.",
                 (double)ready->settings.timeout_ns / 1e9);
    char byte;
    bool started = read(failure_pipe[0], &byte, 1) != 1;
    close(failure_pipe[0]);
    return started ? STATUS_OK : (Status)WEXITSTATUS(run->wait_status);
}

static Status run_or_clean_up(const ReadyJob *ready, const sigset_t *held, Run *run)
{
    Status status = run_child(ready, held, run);
    if (status != STATUS_OK)
        remove_scratch_folder(run->records);
    return status;
}

Status supervise(const ReadyJob *ready, Run *run)
{
    sigset_t held;
    Inheritance inheritance = hold_signals(&held);
    if (!run->records) {
        run->inheritance = inheritance;
        run->records = make_scratch_folder(ready->job->arena, "keep records");
    }
    if (!run->records)
        return STATUS_FAILED;
    setenv(RECORDS_VARIABLE, run->records, true);
    return run_or_clean_up(ready, &held, run);
}

Status supervise_unrecorded(const ReadyJob *ready, Run *run)
{
    sigset_t held;
    run->inheritance = hold_signals(&held);
    unsetenv(RECORDS_VARIABLE);
    return run_or_clean_up(ready, &held, run);
}

int conclude(const Run *run, Status own)
{
    remove_scratch_folder(run->records);
    if (WIFSIGNALED(run->wait_status))
        return die_by(WTERMSIG(run->wait_status));
    return WEXITSTATUS(run->wait_status) ? WEXITSTATUS(run->wait_status) : (int)own;
}
