/* Runs a kernel, given as PTX, on the interpreter alone. */
#pragma once

#include "interp/engine.h"
#include "unit.h"

enum { RIG_BYTES = 1 << 16 };

typedef struct Rig {
    Module *module;
    Program *program;
    Engine *engine;
    Cta *cta;
    Launch launch;
    uint32_t *out; /* RIG_BYTES of zeroed global memory */
    char printed[4096];
    atomic_bool cancelled;
    _Alignas(64) uint64_t out_address;
} Rig;

/* One block of `threads`. The launch and the engine may be changed until rig_start.
 *
 * The kernel's `body` finds these set: %t, its thread's index; %out, the address of Rig.out; and %own, that
 * of out[%t]. It also has the registers %p0-7, %h0-7, %r0-15, %d0-7 and %f0-7. */
Rig *rig_with_functions(const char *functions, const char *body, uint32_t threads);
Rig *rig_create(const char *body, uint32_t threads);
void rig_start(Rig *rig);
/* Called before the first start. The JIT's tests define it, to run the same kernels on another engine. */
void rig_choose_engine(Rig *rig);
/* Starts the block if need be, and resumes it until it ends. Fails the test if it keeps being suspended. */
FaultKind rig_run(Rig *rig);
void rig_free(Rig *rig);

/* The words that a kernel may touch without a fault, as indices of Rig.out: whole pages of them. */
typedef struct RigReach {
    int32_t first, end;
} RigReach;

RigReach rig_reach(const Rig *rig);

/* Runs the rig without a fault, checks that out[t] is `expected` for each t below `count`, and frees it. */
#define EXPECT_OUT(rig_, count, expected)                                                                    \
    do {                                                                                                     \
        Rig *checked = rig_;                                                                                 \
        assert_int_equal(rig_run(checked), FAULT_NONE);                                                      \
        for (uint32_t t = 0; t < (count); t++)                                                               \
            assert_int_equal(checked->out[t], (uint32_t)(expected));                                         \
        rig_free(checked);                                                                                   \
    } while (0)

/* Runs the rig, frees it, and tells how it ended. Fault.instr is not to be used. */
Fault fault_of(Rig *rig);
