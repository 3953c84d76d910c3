#include "rig.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "device/address_space.h"
#include "ptx/ptx.h"

enum { MAX_RESUMES = 1000 };

static const char frame[] =
    ".version 9.0\n.target sm_90\n.address_size 64\n%s\n"
    ".entry k(.param .u64 out) {\n"
    ".reg .pred %%p<8>; .reg .b16 %%h<8>; .reg .b32 %%t, %%r<16>;\n"
    ".reg .b64 %%out, %%own, %%d<8>; .reg .f32 %%f<8>;\n"
    "mov.u32 %%t, %%tid.x; ld.param.u64 %%out, [out]; mad.wide.u32 %%own, %%t, 4, %%out;\n"
    "%s\nret;\n}\n";

static void print(void *self, const char *text, size_t length)
{
    Rig *rig = self;
    size_t used = strlen(rig->printed);
    assert_true(used + length < sizeof rig->printed);
    memcpy(rig->printed + used, text, length);
}

static void build_engine(Rig *rig, const char *functions, const char *body)
{
    static char text[8192];
    int length = snprintf(text, sizeof text, frame, functions, body);
    Error error = {0};
    rig->module = ptx_load(&(PtxText){"test", text, (size_t)length, .assembler_options = ""}, 1, &error);
    if (rig->module)
        VEC_FOR_EACH (function, rig->module->functions)
            if ((*function)->is_kernel)
                rig->program = program_build(rig->module, *function, true, &error);
    rig->engine = rig->program ? interpreter_create(rig->program, &error) : NULL;
    assert_string_equal(error.message, "");
}

Rig *rig_with_functions(const char *functions, const char *body, uint32_t threads)
{
    Rig *rig = memset(aligned_alloc(_Alignof(Rig), sizeof(Rig)), 0, sizeof(Rig));
    build_engine(rig, functions, body);
    Error error;
    AddressSpace *memory = address_space_create(UINT64_C(1) << 26, &error);
    Allocation allocation = {.bytes = RIG_BYTES, .kind = MEMORY_DEVICE};
    assert_true(memory && address_space_allocate(memory, &allocation, 512));
    rig->out_address = allocation.address;
    rig->out = memset(address_space_bytes(memory, allocation.address), 0, RIG_BYTES);
    rig->launch = (Launch){
        .grid = {1, 1, 1},
        .block = {threads, 1, 1},
        .stack_bytes = 1024,
        .params = (const uint8_t *)&rig->out_address,
        .memory = memory,
        .console = {print, print, rig},
        .cancelled = &rig->cancelled,
        .sm_count = 1,
    };
    return rig;
}

RigReach rig_reach(const Rig *rig)
{
    Span span;
    assert_true(address_space_span(rig->launch.memory, rig->out_address, &span));
    int32_t first = (int32_t)(span.start - rig->out_address) / (int32_t)sizeof *rig->out;
    return (RigReach){first, first + (int32_t)(span.size / sizeof *rig->out)};
}

Rig *rig_create(const char *body, uint32_t threads)
{
    return rig_with_functions("", body, threads);
}

__attribute__((weak)) void rig_choose_engine(Rig *rig __attribute__((unused)))
{
}

void rig_start(Rig *rig)
{
    if (!rig->cta) {
        rig_choose_engine(rig);
        rig->cta = rig->engine->create(rig->engine, &rig->launch);
    }
    rig->engine->start(rig->cta, 0);
}

FaultKind rig_run(Rig *rig)
{
    if (!rig->cta)
        rig_start(rig);
    CtaStatus status = CTA_SUSPENDED;
    for (unsigned i = 0; i < MAX_RESUMES && status == CTA_SUSPENDED; i++)
        status = rig->engine->resume(rig->cta);
    assert_int_equal(status, rig->cta->fault.kind == FAULT_NONE ? CTA_FINISHED : CTA_FAULTED);
    return rig->cta->fault.kind;
}

void rig_free(Rig *rig)
{
    if (rig->cta)
        rig->engine->destroy(rig->cta);
    rig->engine->release(rig->engine);
    address_space_destroy(rig->launch.memory);
    program_free(rig->program);
    module_free(rig->module);
    free(rig);
}

Fault fault_of(Rig *rig)
{
    rig_run(rig);
    Fault fault = rig->cta->fault;
    rig_free(rig);
    return fault;
}
