#include "cli/story.h"

#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

/* A page is handed to others, so it leaves out the arguments, which may be private. */
static const char *subject_of(const Job *job)
{
    const char *subject = basename(job->inputs.count ? job->inputs.at[0] : job->arguments.at[0]);
    for (uint32_t i = 1; i < job->inputs.count; i++)
        subject = arena_format(job->arena, "%s %s", subject, basename(job->inputs.at[i]));
    return subject;
}

static const char *failure_of(Arena *arena, int wait_status)
{
    if (WIFSIGNALED(wait_status))
        return arena_format(arena, "The program was ended by a signal (%s).",
                            strsignal(WTERMSIG(wait_status)));
    return wait_status ? arena_format(arena, "The program ended with status %d.", WEXITSTATUS(wait_status))
                       : NULL;
}

static const char *setting(const char *variable)
{
    const char *value = getenv(variable);
    return value && *value ? value : NULL;
}

RunStory story_of(const Job *job, const Run *run, const Device *device)
{
    return (RunStory){.subject = subject_of(job),
                      .records = run->records,
                      .device = device,
                      .watch = setting(WATCH_VARIABLE),
                      .kernel_pattern = setting("SOFTWARP_KERNEL"),
                      .failure = failure_of(job->arena, run->wait_status)};
}
