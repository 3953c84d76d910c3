#include "cli/explain.h"

#include <stdlib.h>
#include <unistd.h>

#include "cli/files.h"
#include "cli/ready_job.h"
#include "cli/run.h"
#include "cli/scratch.h"
#include "cli/supervisor.h"
#include "report/explanation_text.h"

static void report(Arena *arena, const char *path)
{
    size_t size = 0;
    const char *bytes = read_into_arena(arena, path, &size);
    if (bytes)
        print_explanations(arena, stderr, style_for(STDERR_FILENO), parse_explanations(arena, bytes, size));
    else
        complain(STATUS_OK, "no kernel was launched, so there is nothing to explain.");
}

int explain_main(Arena *arena, int argc, char **argv)
{
    const char *help =
        "Run FILE.cu or any command on the JIT, and show what each line of each kernel became on this CPU: "
        "what stayed scalar, what is a vector, and which accesses go a lane at a time."
        "\vThis is about Softwarp's own speed; for a GPU's, use 'softwarp profile'. The report goes to "
        "stderr, and the exit status is the program's.";
    Job job = parse_plain_job(arena, help, argc, argv);
    ReadyJob ready;
    Status status = prepare_job(&job, &ready);
    if (status != STATUS_OK)
        return status;
    if (ready.settings.engine == ENGINE_INTERP)
        return complain(STATUS_USAGE,
                        "the interpreter compiles nothing; leave out --engine, and SOFTWARP_ENGINE");
    const char *folder = make_scratch_folder(arena, "keep explanations");
    if (!folder)
        return STATUS_FAILED;
    const char *path = arena_format(arena, "%s/explanations", folder);
    setenv(EXPLANATIONS_VARIABLE, path, true);
    setenv("SOFTWARP_ENGINE", "jit", true);
    Run run = {.records = folder};
    status = supervise_unrecorded(&ready, &run);
    if (status != STATUS_OK)
        return status;
    report(arena, path);
    return conclude(&run, STATUS_OK);
}
