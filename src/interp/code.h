/* A Program decoded for the interpreter: one Step for each instruction, in order. */
#pragma once

#include "interp/native.h"
#include "interp/warp_op.h"

/* Where an operand's Lanes are: from 0 up, in the frame's registers; below 0, back from Code.constants. */
typedef int32_t Place;

/* A frame's first bytes hold no register: they take what is written to `_`. */
enum { SINK_PLACE = 0 };

enum { QUICK_OPERANDS = 8 };

/* What the tight loop can do by itself. Any step may also be run as if it were STEP_GENERAL. */
typedef SMALL_ENUM StepKind{
    STEP_GENERAL,   STEP_OP, /* its operands are few, and all have a Place */
    STEP_GUARDED,            /* the same, with a guard */
    STEP_WARP_SYNC,          /* as STEP_OP, so long as no lane of the warp is elsewhere */
    STEP_NATIVE,    STEP_JUMP, STEP_BRANCH, STEP_LATCH, /* of a loop that does not poll */
} StepKind;

typedef struct NativeStep {
    NativeRun *run;
    const void *context;
    uint32_t steps, counted;
} NativeStep;

typedef struct Step {
    Place quick[QUICK_OPERANDS]; /* the same as `places`, if there are no more */
    WarpOp *op;
    const Instr *instr;
    /* The destinations that must be computed aside and then merged into their registers, a bit for each:
     * [0] when all the lanes of the frame run together, [1] when others have values to keep. */
    uint32_t staged[2];
    Place guard;
    bool guard_negated;
    Width width; /* of the first destination */
    StepKind kind;
    uint8_t operand_count; /* if they are in `quick` */
    uint8_t counted;       /* 0 for a synthetic instruction */
    bool shows;            /* it may change something outside its block */
    uint32_t block;
    const Place *places;
    union {
        const struct Step *targets[2]; /* of a branch */
        NativeStep native;
    };
} Step;

typedef struct RoutineCode {
    const Routine *routine;
    Step **blocks;          /* the first step of each */
    const Place *registers; /* by register */
    uint32_t register_bytes;
    VEC(uint32_t) unset; /* the registers that may be read before they are written */
} RoutineCode;

typedef struct Code {
    const Program *program;
    Step *steps;
    RoutineCode *routines;
    const uint8_t *constants; /* the end of the pool */
} Code;

/* The code lives in `arena`. */
bool decode_program(Code *code, const Program *program, Arena *arena, Error *error);

/* How much of a Lanes a value of this type takes, rounded up to its alignment. */
static inline uint32_t lanes_bytes(Type type)
{
    return MAX(width_of(type) * WARP_SIZE, (uint32_t)_Alignof(Lanes));
}

static inline Lanes *lanes_at(const uint8_t *constants, uint8_t *registers, Place place)
{
    return (Lanes *)((place < 0 ? constants : registers) + place);
}
