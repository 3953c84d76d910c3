#include "jit/perf_map.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/demangle.h"

bool perf_map_open(PerfMap *map, const char *symbol, const char *variant, Error *error)
{
    char path[64];
    snprintf(path, sizeof path, "/tmp/perf-%d.map", getpid());
    /* Another JIT in the process may write there too, and anyone can put a link in that folder. */
    int file = open(path, O_WRONLY | O_CREAT | O_APPEND | O_NOFOLLOW | O_CLOEXEC, 0600);
    if (file < 0)
        return fail_with(error, ERROR_SYSTEM, "cannot write %s: %s; remove it, or unset " PERF_MAP_VARIABLE,
                         path, strerror(errno));
    *map = (PerfMap){file, symbol, variant, demangle(symbol)};
    return true;
}

void perf_map_add(const PerfMap *map, const char *function, const void *start, uint64_t bytes)
{
    dprintf(map->file, "%" PRIxPTR " %" PRIx64 " %s [%s %s]\n", (uintptr_t)start, bytes,
            map->demangled ? map->demangled : map->symbol, map->variant, function);
}

void perf_map_close(PerfMap *map)
{
    close(map->file);
    free(map->demangled);
}
