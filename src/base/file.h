/* Whole files. On failure, errno says why. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* The caller frees the result, which has a NUL after its `*size` bytes. NULL on failure. A file of /proc
 * or /sys is cut at 64 KiB. */
char *read_whole_file(const char *path, size_t *size);

/* Any reader sees the old file or the whole new one, whoever else is writing. Only the user may read it.
 * Nothing is flushed to the disk, so what must survive a power cut needs a checksum. */
bool write_file_atomically(const char *path, const void *bytes, size_t size);
