#include "cli/output_file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/words.h"

enum { MOST_LINKS = 40 };

static Status refuse(const OutputFile *output, Status status)
{
    return complain(status, "cannot write %s: %s", output->name, strerror(errno));
}

/* A name in the folder of `path`. */
static char *beside(Arena *arena, const char *path, const char *name)
{
    return arena_format(arena, "%.*s%s", (int)(basename(path) - path), path, name);
}

/* Unlike realpath, this also follows a link to a file that does not exist yet. */
static const char *follow_links(Arena *arena, const char *path)
{
    char next[PATH_MAX];
    ssize_t length;
    for (unsigned i = 0; i < MOST_LINKS && (length = readlink(path, next, sizeof next)) > 0; i++) {
        const char *name = arena_string(arena, next, (size_t)length);
        path = *name == '/' ? name : beside(arena, path, name);
    }
    return path;
}

static bool is_open_as(const struct stat *file, int descriptor)
{
    struct stat open;
    return fstat(descriptor, &open) == 0 && open.st_dev == file->st_dev && open.st_ino == file->st_ino;
}

static bool adopt(OutputFile *output, int descriptor)
{
    output->stream = descriptor >= 0 ? fdopen(descriptor, "w") : NULL;
    return output->stream;
}

static mode_t mode_for(const char *path)
{
    struct stat old;
    if (stat(path, &old) == 0)
        return old.st_mode & ACCESSPERMS;
    mode_t mask = umask(0);
    umask(mask);
    return DEFFILEMODE & ~mask;
}

static bool open_draft(OutputFile *output)
{
    char *draft = beside(output->arena, output->target, ".softwarp-XXXXXX");
    output->draft = draft;
    if (!adopt(output, mkostemp(draft, O_CLOEXEC)))
        return false;
    fchmod(fileno(output->stream), mode_for(output->target));
    return true;
}

static bool reserve_file(OutputFile *output)
{
    output->target = follow_links(output->arena, output->name);
    if ((access(output->target, W_OK) != 0 && errno != ENOENT) || !open_draft(output))
        return false;
    return output_end(output, false) == STATUS_OK;
}

static bool reserve(OutputFile *output)
{
    struct stat file;
    bool is_stdout = strcmp(output->name, "-") == 0;
    if (!is_stdout && stat(output->name, &file) != 0)
        return errno == ENOENT && reserve_file(output);
    /* Sharing the descriptor puts the report after what the program writes there. */
    if (is_stdout || is_open_as(&file, STDOUT_FILENO))
        return adopt(output, fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0));
    if (is_open_as(&file, STDERR_FILENO))
        return adopt(output, fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0));
    if (S_ISREG(file.st_mode) && !MATCHES(output->name, "/dev/fd/*", "/proc/*/fd/*"))
        return reserve_file(output);
    return adopt(output, open(output->name, O_WRONLY | O_APPEND | O_CLOEXEC));
}

Status output_reserve(Arena *arena, const char *name, OutputFile *output)
{
    *output = (OutputFile){.arena = arena, .name = name};
    return reserve(output) ? STATUS_OK : refuse(output, STATUS_USAGE);
}

Status output_begin(OutputFile *output)
{
    return !output->target || open_draft(output) ? STATUS_OK : refuse(output, STATUS_FAILED);
}

Status output_end(OutputFile *output, bool is_whole)
{
    bool written = !ferror(output->stream);
    written &= fclose(output->stream) == 0;
    if (written && is_whole && output->target)
        written = rename(output->draft, output->target) == 0;
    Status status = written ? STATUS_OK : refuse(output, STATUS_FAILED);
    if (output->target && !(written && is_whole))
        unlink(output->draft);
    return status;
}

Status output_finish(OutputFile *output, bool is_whole)
{
    Status status = output_end(output, is_whole);
    return is_whole ? status : complain(STATUS_FAILED, "the host is out of memory");
}

Status finish_output(void)
{
    if (fflush(stdout) != 0 || ferror(stdout))
        return complain(STATUS_FAILED, "cannot write the output: %s", strerror(errno));
    return STATUS_OK;
}
