#include "cli/warden.h"

#include <errno.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/descendants.h"
#include "cli/scratch.h"

enum { SIGNAL_STATUS = 128 };

int die_by(int number)
{
    prctl(PR_SET_DUMPABLE, 0); /* our core must not replace the program's */
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, number);
    signal(number, SIG_DFL);
    sigprocmask(SIG_UNBLOCK, &only, NULL);
    raise(number);
    return SIGNAL_STATUS + number;
}

/* A byte in the pipe says that the program did not start; exec closes it otherwise. */
static _Noreturn void fail_to_start(Status status, int failure_pipe)
{
    _exit(write(failure_pipe, "", 1) == 1 ? (int)status : STATUS_CANNOT_RUN);
}

static _Noreturn void become_program(const ReadyJob *ready, const Inheritance *inheritance, int failure_pipe)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL); /* the one signal that we cannot pass on */
    signal(SIGCHLD, inheritance->on_child);
    sigprocmask(SIG_SETMASK, &inheritance->mask, NULL);
    fail_to_start(exec_job(ready), failure_pipe);
}

_Noreturn void become_warden(const ReadyJob *ready, const Run *run, sigset_t held, pid_t supervisor,
                             int failure_pipe)
{
    sigaddset(&held, SIGRTMIN);
    sigprocmask(SIG_BLOCK, &held, NULL);
    prctl(PR_SET_PDEATHSIG, SIGRTMIN);
    adopt_orphans();
    pid_t program = fork();
    if (program == 0)
        become_program(ready, &run->inheritance, failure_pipe);
    if (program < 0)
        fail_to_start(complain(STATUS_CANNOT_RUN, "cannot start a process: %s", strerror(errno)),
                      failure_pipe);
    while (getppid() == supervisor) {
        int status;
        siginfo_t signal;
        for (pid_t ended; (ended = waitpid(-1, &status, WNOHANG)) > 0;)
            if (ended == program)
                _exit(WIFSIGNALED(status) ? die_by(WTERMSIG(status)) : WEXITSTATUS(status));
        int number = sigwaitinfo(&held, &signal);
        if (number > 0 && number != SIGRTMIN && signal.si_code == SI_USER && signal.si_pid == supervisor)
            kill(program, signal.si_signo);
    }
    end_descendants();
    remove_scratch_folder(run->records);
    _exit(STATUS_FAILED);
}
