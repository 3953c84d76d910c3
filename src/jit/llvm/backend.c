#include "jit/llvm/backend.h"

#include <gnu/lib-names.h>
#include <llvm-c/Analysis.h>
#include <llvm-c/LLJIT.h>
#include <llvm-c/Object.h>
#include <llvm-c/Support.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/variables.h"
#include "jit/llvm/masks.h"

/* The code is already vector code, with its loops as the GPU compiler unrolled them: it needs only SSA form
 * and tidying. Nothing here contracts or reassociates floating point. */
static const char PIPELINE[] = "function(mem2reg,early-cse,instcombine<no-verify-fixpoint>,simplifycfg,"
                               "loop-mssa(licm),early-cse<memssa>,adce)";

static void register_target(void)
{
    LLVMInitializeNativeTarget();
    LLVMInitializeNativeAsmPrinter();
    LLVMInitializeNativeAsmParser();
    static const char *const options[] = {
        "softwarp",
        /* nvcc has reduced the kernel's own loops. In a loop over warps, LLVM would make and spill a counter
         * for each row of each address. */
        "-disable-lsr",
        /* Each range test ends a block. Arithmetic would sink past them all, and every load be spilled. */
        "-instcombine-code-sinking=false",
        "-disable-machine-sink",
        /* The CPU reorders instructions anyway. LLVM would undo chains.c's order, and spill more. */
        "-enable-misched=false",
        "-pre-RA-sched=source",
    };
    LLVMParseCommandLineOptions(COUNT_OF(options), options, "");
}

static void initialise_llvm(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, register_target);
}

/* Consumes `failure`, and returns whether there was none. */
static bool succeeded(LLVMErrorRef failure, const char *doing, Error *error)
{
    if (!failure)
        return true;
    char *message = LLVMGetErrorMessage(failure);
    fail_with(error, ERROR_SYSTEM, "LLVM could not %s: %s", doing, message);
    LLVMDisposeErrorMessage(message);
    return false;
}

/* Dispose of both as messages. */
typedef struct Processor {
    char *name, *features;
} Processor;

static Processor processor_with(const Vectors *vectors)
{
    return vectors->cpu ? (Processor){LLVMCreateMessage(vectors->cpu), LLVMCreateMessage("")}
                        : (Processor){LLVMGetHostCPUName(), LLVMGetHostCPUFeatures()};
}

static void processor_free(Processor processor)
{
    LLVMDisposeMessage(processor.name);
    LLVMDisposeMessage(processor.features);
}

char *backend_identity(const Vectors *vectors)
{
    unsigned major, minor, patch;
    LLVMGetVersion(&major, &minor, &patch);
    Processor processor = processor_with(vectors);
    char *identity;
    if (asprintf(&identity, "LLVM %u.%u.%u %s %s", major, minor, patch, processor.name, processor.features) <
        0)
        identity = NULL;
    processor_free(processor);
    return identity;
}

void backend_begin(Builder *b, const Vectors *vectors)
{
    initialise_llvm();
    LLVMContextRef context = LLVMContextCreate();
    *b = (Builder){
        .context = context,
        .module = LLVMModuleCreateWithNameInContext("kernel", context),
        .at = LLVMCreateBuilderInContext(context),
        .at_entry = LLVMCreateBuilderInContext(context),
        .i1 = LLVMInt1TypeInContext(context),
        .i8 = LLVMInt8TypeInContext(context),
        .i32 = LLVMInt32TypeInContext(context),
        .i64 = LLVMInt64TypeInContext(context),
        .ptr = LLVMPointerTypeInContext(context, 0),
        .vector_bits = vectors->bits,
        .vector_count = vectors->count,
        .converts_halves = vectors->converts_halves,
        .has_mask_registers = vectors->has_mask_registers,
    };
}

void backend_end(Builder *b)
{
    LLVMDisposeBuilder(b->at);
    LLVMDisposeBuilder(b->at_entry);
    LLVMDisposeModule(b->module);
    LLVMContextDispose(b->context);
}

static LLVMTargetMachineRef target_host(LLVMModuleRef module, const Vectors *vectors)
{
    char *triple = LLVMGetDefaultTargetTriple();
    Processor processor = processor_with(vectors);
    LLVMTargetRef target = NULL;
    LLVMTargetMachineRef machine = NULL;
    if (!LLVMGetTargetFromTriple(triple, &target, NULL)) {
        machine = LLVMCreateTargetMachine(target, triple, processor.name, processor.features,
                                          LLVMCodeGenLevelDefault, LLVMRelocPIC, LLVMCodeModelSmall);
        LLVMTargetDataRef layout = LLVMCreateTargetDataLayout(machine);
        LLVMSetModuleDataLayout(module, layout);
        LLVMDisposeTargetData(layout);
        LLVMSetTarget(module, triple);
    }
    LLVMDisposeMessage(triple);
    processor_free(processor);
    return machine;
}

static bool verify(LLVMModuleRef module, Error *error)
{
    char *message = NULL;
    bool valid = !LLVMVerifyModule(module, LLVMReturnStatusAction, &message) ||
                 fail_with(error, ERROR_INTERNAL, "the JIT made invalid code: %s", message);
    LLVMDisposeMessage(message);
    return valid;
}

static bool optimise(const Builder *b, LLVMTargetMachineRef machine, Error *error)
{
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    bool done = succeeded(LLVMRunPasses(b->module, PIPELINE, machine, options), "optimise a kernel", error);
    lower_masks(b);
    done = done && succeeded(LLVMRunPasses(b->module, "dce", machine, options), "tidy a kernel", error);
    LLVMDisposePassBuilderOptions(options);
    if (done && variable_is_on(DUMP_VARIABLE))
        LLVMDumpModule(b->module);
    return done;
}

static bool generate(LLVMModuleRef module, LLVMTargetMachineRef machine, Object *object, Error *error)
{
    char *message = NULL;
    LLVMMemoryBufferRef buffer;
    if (LLVMTargetMachineEmitToMemoryBuffer(machine, module, LLVMObjectFile, &message, &buffer)) {
        fail_with(error, ERROR_SYSTEM, "LLVM could not compile a kernel: %s", message);
        LLVMDisposeMessage(message);
        return false;
    }
    object->size = LLVMGetBufferSize(buffer);
    object->bytes = malloc(object->size);
    if (object->bytes)
        memcpy(object->bytes, LLVMGetBufferStart(buffer), object->size);
    LLVMDisposeMemoryBuffer(buffer);
    return object->bytes || fail_out_of_memory(error);
}

bool backend_compile(const Builder *b, const Vectors *vectors, Object *object, Error *error)
{
    LLVMTargetMachineRef machine = target_host(b->module, vectors);
    if (!machine)
        return fail_with(error, ERROR_SYSTEM,
                         "this LLVM has no code generator for the host; use --engine interp");
    bool done = verify(b->module, error) && optimise(b, machine, error) &&
                generate(b->module, machine, object, error);
    LLVMDisposeTargetMachine(machine);
    return done;
}

/* Where the vectors have no FMA or rounding, code calls libm. The program need not have that among its global
 * symbols, and may have other functions by those names. */
static bool add_maths(LoadedCode *code, Error *error)
{
    LLVMOrcDefinitionGeneratorRef maths;
    if (!succeeded(LLVMOrcCreateDynamicLibrarySearchGeneratorForPath(&maths, LIBM_SO, 0, NULL, NULL),
                   "open " LIBM_SO, error))
        return false;
    LLVMOrcJITDylibAddGenerator(LLVMOrcLLJITGetMainJITDylib(code), maths);
    return true;
}

static bool add_object(LoadedCode *code, const Object *object, Error *error)
{
    LLVMMemoryBufferRef buffer =
        LLVMCreateMemoryBufferWithMemoryRangeCopy(object->bytes, object->size, "kernel");
    return succeeded(LLVMOrcLLJITAddObjectFile(code, LLVMOrcLLJITGetMainJITDylib(code), buffer),
                     "load a kernel", error);
}

LoadedCode *backend_load(const Object *object, Error *error)
{
    initialise_llvm();
    LLVMOrcLLJITRef code;
    if (!succeeded(LLVMOrcCreateLLJIT(&code, NULL), "start", error))
        return NULL;
    if (add_maths(code, error) && add_object(code, object, error))
        return code;
    backend_unload(code);
    return NULL;
}

void *backend_find(LoadedCode *code, const char *function, Error *error)
{
    LLVMOrcExecutorAddress address;
    return succeeded(LLVMOrcLLJITLookup(code, &address, function), "link a kernel", error) ? (void *)address
                                                                                           : NULL;
}

static bool is_function(LLVMBinaryRef binary, LLVMSymbolIteratorRef symbol)
{
    if (!LLVMGetSymbolSize(symbol))
        return false;
    LLVMSectionIteratorRef section = LLVMObjectFileCopySectionIterator(binary);
    LLVMMoveToContainingSection(section, symbol);
    bool is_text = strcmp(LLVMGetSectionName(section), ".text") == 0;
    LLVMDisposeSectionIterator(section);
    return is_text;
}

/* Only exported functions can be looked up. The others lie in the same section, so one places them all. */
static const char *find_text(LoadedCode *code, LLVMBinaryRef binary)
{
    const char *text = NULL;
    LLVMSymbolIteratorRef symbol = LLVMObjectFileCopySymbolIterator(binary);
    for (; !text && !LLVMObjectFileIsSymbolIteratorAtEnd(binary, symbol); LLVMMoveToNextSymbol(symbol)) {
        const char *start =
            is_function(binary, symbol) ? backend_find(code, LLVMGetSymbolName(symbol), &(Error){0}) : NULL;
        if (start)
            text = start - LLVMGetSymbolAddress(symbol);
    }
    LLVMDisposeSymbolIterator(symbol);
    return text;
}

void backend_visit_functions(LoadedCode *code, const Object *object, FunctionVisitor *visit, void *self)
{
    LLVMMemoryBufferRef buffer =
        LLVMCreateMemoryBufferWithMemoryRange(object->bytes, object->size, "kernel", false);
    char *message = NULL;
    LLVMBinaryRef binary = LLVMCreateBinary(buffer, NULL, &message);
    const char *text = binary ? find_text(code, binary) : NULL;
    if (text) {
        LLVMSymbolIteratorRef symbol = LLVMObjectFileCopySymbolIterator(binary);
        for (; !LLVMObjectFileIsSymbolIteratorAtEnd(binary, symbol); LLVMMoveToNextSymbol(symbol))
            if (is_function(binary, symbol))
                visit(self, LLVMGetSymbolName(symbol), text + LLVMGetSymbolAddress(symbol),
                      LLVMGetSymbolSize(symbol));
        LLVMDisposeSymbolIterator(symbol);
    }
    LLVMDisposeMessage(message);
    LLVMDisposeBinary(binary);
    LLVMDisposeMemoryBuffer(buffer);
}

void backend_unload(LoadedCode *code)
{
    LLVMErrorRef failure = code ? LLVMOrcDisposeLLJIT(code) : NULL;
    if (failure)
        LLVMConsumeError(failure);
}
