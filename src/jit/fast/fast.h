/* The fast form: native code for whole blocks of one shape. Values that are uniform or linear stay scalar,
 * and the code between two barriers is a loop over the warps. */
#pragma once

#include "base/vectors.h"
#include "ir/explanation.h"
#include "jit/jit.h"

/* Clears `*suits` and returns NULL, with no error, for a kernel that needs the general form. */
Engine *fast_engine_create(const JitRequest *request, bool *suits, Error *error);

/* Adds the rows and the instructions of such an engine. */
void fast_engine_explain(const Engine *engine, const Vectors *vectors, Explanation *explanation,
                         Arena *arena);
