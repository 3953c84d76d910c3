#include "base/file.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { KERNEL_FILE_BYTES = 64 << 10 };

static char *read_stream(FILE *file, size_t *size)
{
    struct stat status;
    if (fstat(fileno(file), &status) != 0)
        return NULL;
    /* The files of /proc and /sys claim to be empty. */
    size_t room = S_ISREG(status.st_mode) && !status.st_size ? KERNEL_FILE_BYTES : (size_t)status.st_size;
    char *bytes = malloc(room + 1);
    if (!bytes)
        return NULL;
    *size = fread(bytes, 1, room, file);
    if (ferror(file)) {
        free(bytes);
        return NULL;
    }
    bytes[*size] = '\0';
    return bytes;
}

char *read_whole_file(const char *path, size_t *size)
{
    FILE *file = fopen(path, "rbe");
    if (!file)
        return NULL;
    char *bytes = read_stream(file, size);
    fclose(file);
    return bytes;
}

static bool write_and_close(int descriptor, const void *bytes, size_t size)
{
    FILE *file = fdopen(descriptor, "wb");
    if (!file) {
        close(descriptor);
        return false;
    }
    bool written = fwrite(bytes, 1, size, file) == size;
    return fclose(file) == 0 && written;
}

bool write_file_atomically(const char *path, const void *bytes, size_t size)
{
    char *draft;
    if (asprintf(&draft, "%s.XXXXXX", path) < 0)
        return false;
    int descriptor = mkostemp(draft, O_CLOEXEC);
    bool written = descriptor >= 0 && write_and_close(descriptor, bytes, size) && rename(draft, path) == 0;
    if (!written && descriptor >= 0)
        unlink(draft);
    free(draft);
    return written;
}
