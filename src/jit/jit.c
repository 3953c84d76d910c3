#include "jit/jit.h"

#include "base/variables.h"
#include "jit/fast/fast.h"
#include "jit/general/general.h"

/* `fast` is NULL for the general form. */
static bool explain(const char *path, const JitRequest *request, const Engine *fast, Arena *arena,
                    Error *error)
{
    if (ARENA_EXHAUSTED(arena))
        return fail_out_of_memory(error);
    Explanation explanation = {program_kernel(request->program)->function.name, .block = request->block};
    Vectors vectors;
    if (!vectors_choose(&vectors, error))
        return false;
    if (fast)
        fast_engine_explain(fast, &vectors, &explanation, arena);
    return append_explanation(path, &explanation, error);
}

Engine *softwarp_jit_compile(const JitRequest *request, Error *error)
{
    bool is_fast = !request->general_only;
    Engine *engine = is_fast ? fast_engine_create(request, &is_fast, error) : NULL;
    if (!is_fast)
        engine = general_engine_create(request, error);

    const char *path = variable_or(EXPLANATIONS_VARIABLE, NULL);
    Arena arena = {0};
    if (engine && path && !explain(path, request, is_fast ? engine : NULL, &arena, error)) {
        engine->release(engine);
        engine = NULL;
    }
    arena_free(&arena);
    return engine;
}
