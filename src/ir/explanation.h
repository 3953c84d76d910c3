/* What the JIT made of each instruction of a kernel, on its way to `softwarp explain`. The processes of a run
 * all append to one file, whose format is private to a build. */
#pragma once

#include "base/dim3.h"
#include "base/error.h"
#include "base/vec.h"
#include "ir/ops.h"

/* It names that file. */
#define EXPLANATIONS_VARIABLE "SOFTWARP_EXPLANATIONS"

typedef enum Treatment {
    TREATED_SCALAR,
    TREATED_VECTOR,
    TREATED_CALL,
    TREATED_MASKED_BRANCH,
    TREATED_SCALAR_LOAD,
    TREATED_VECTOR_LOAD,
    TREATED_STRIDED_LOAD,
    TREATED_GATHER,
    TREATED_LANE_LOAD,
    TREATED_SCALAR_STORE,
    TREATED_VECTOR_STORE,
    TREATED_STRIDED_STORE,
    TREATED_SCATTER,
    TREATED_ATOMIC_LOOP,
    TREATMENT_COUNT
} Treatment;

typedef struct Treated {
    const char *file; /* NULL without line information: `line` is then one of the PTX */
    uint32_t line;
    Opcode op;
    Treatment treatment;
} Treated;

typedef struct Explanation {
    const char *symbol;
    Dim3 block;
    uint32_t row_width; /* 0 for the general form, which lists no instructions */
    bool in_strips;     /* neighbouring blocks run as one */
    VEC(Treated) instrs;
} Explanation;

typedef VEC(Explanation) Explanations;

bool append_explanation(const char *path, const Explanation *explanation, Error *error);

/* They borrow from `bytes`, which has a NUL after it. One that is cut short is left out. */
Explanations parse_explanations(Arena *arena, const char *bytes, size_t size);
