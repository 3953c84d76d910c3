/* An entry is an object file. */
#include "jit/code_cache.h"

#include <link.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/cache_entry.h"
#include "base/variables.h"
#include "ir/print.h"
#include "jit/perf_map.h"

#define MAX_CACHE_BYTES (UINT64_C(512) << 20)

/* The linker's name for the start of this library. */
extern const char __ehdr_start[] __attribute__((visibility("hidden")));

/* Our notes hold the build ID, which changes with any change to the JIT. */
static void write_build(FILE *out)
{
    const ElfW(Ehdr) *header = (const ElfW(Ehdr) *)__ehdr_start;
    const ElfW(Phdr) *segments = (const ElfW(Phdr) *)(__ehdr_start + header->e_phoff);
    for (unsigned i = 0; i < header->e_phnum; i++)
        if (segments[i].p_type == PT_NOTE)
            fwrite(__ehdr_start + segments[i].p_vaddr, 1, segments[i].p_memsz, out);
}

static void write_inputs(FILE *out, const CodeRequest *request, const char *host)
{
    const Program *program = request->program;
    write_build(out);
    fprintf(out, "%s\n%s\n%u %u\n", host, request->variant, program->param_bytes,
            program->dynamic_shared_start);
    VEC_FOR_EACH (routine, program->routines) {
        fprintf(out, "%u\n", (*routine)->frame_bytes);
        print_function(out, &(*routine)->function);
    }
}

/* NULL if the entry cannot be named, which costs only time. */
static char *entry_path(const CodeRequest *request, const Vectors *vectors)
{
    char *host = backend_identity(vectors), *inputs = NULL, *path = NULL;
    size_t size = 0;
    FILE *out = host ? open_memstream(&inputs, &size) : NULL;
    if (out) {
        write_inputs(out, request, host);
        bool whole = !ferror(out);
        if (fclose(out) == 0 && whole)
            path = cache_entry_path("code", inputs, size);
    }
    free(inputs);
    free(host);
    return path;
}

static bool emit_guarded(const CodeRequest *request, Builder *b, Arena *arena, Error *error)
{
    if (ARENA_EXHAUSTED(arena))
        return fail_out_of_memory(error);
    request->emit(b, request->context, arena);
    return true;
}

static bool compile(const CodeRequest *request, const Vectors *vectors, Object *object, Error *error)
{
    Builder b;
    Arena arena = {0};
    backend_begin(&b, vectors);
    bool done = emit_guarded(request, &b, &arena, error) && backend_compile(&b, vectors, object, error);
    backend_end(&b);
    arena_free(&arena);
    return done;
}

static bool obtain_object(const CodeRequest *request, const Vectors *vectors, const char *path,
                          Object *object, Error *error)
{
    if (path)
        object->bytes = cache_entry_read(path, &object->size);
    if (!object->bytes && request->cached_only)
        return fail_with(error, ERROR_NONE, "the kernel is not in the code cache");
    /* An entry has no IR to print. */
    if (object->bytes && !variable_is_on(DUMP_VARIABLE))
        return true;
    free(object->bytes);
    *object = (Object){0};
    if (!compile(request, vectors, object, error))
        return false;
    if (path)
        cache_entry_write(path, object->bytes, object->size, MAX_CACHE_BYTES);
    return true;
}

static void add_to_map(void *map, const char *name, const void *start, uint64_t bytes)
{
    perf_map_add(map, name, start, bytes);
}

static LoadedCode *load(const CodeRequest *request, const Object *object, Error *error)
{
    LoadedCode *code = backend_load(object, error);
    if (!code || !variable_is_on(PERF_MAP_VARIABLE))
        return code;
    PerfMap map;
    if (!perf_map_open(&map, program_kernel(request->program)->function.name, request->variant, error)) {
        backend_unload(code);
        return NULL;
    }
    backend_visit_functions(code, object, add_to_map, &map);
    perf_map_close(&map);
    return code;
}

LoadedCode *obtain_code(const CodeRequest *request, Error *error)
{
    Vectors vectors;
    if (!vectors_choose(&vectors, error))
        return NULL;
    char *path = entry_path(request, &vectors);
    Object object = {0};
    LoadedCode *code =
        obtain_object(request, &vectors, path, &object, error) ? load(request, &object, error) : NULL;
    free(object.bytes);
    free(path);
    return code;
}
