/* From LLVM's IR to an object file for this host, and from that to code in memory. */
#pragma once

#include "base/vectors.h"
#include "jit/llvm/builder.h"

/* With this on, backend_compile prints the optimised IR. */
#define DUMP_VARIABLE "SOFTWARP_JIT_DUMP"

/* The caller frees `bytes`. */
typedef struct Object {
    char *bytes;
    size_t size;
} Object;

/* Text that changes whenever the same IR could give other code. The caller frees it. */
char *backend_identity(const Vectors *vectors);

void backend_begin(Builder *b, const Vectors *vectors);
bool backend_compile(const Builder *b, const Vectors *vectors, Object *object, Error *error);
void backend_end(Builder *b);

typedef struct LLVMOrcOpaqueLLJIT LoadedCode;

LoadedCode *backend_load(const Object *object, Error *error);
void *backend_find(LoadedCode *code, const char *function, Error *error);
void backend_unload(LoadedCode *code);

/* `code` was loaded from `object`. */
typedef void FunctionVisitor(void *self, const char *name, const void *start, uint64_t bytes);
void backend_visit_functions(LoadedCode *code, const Object *object, FunctionVisitor *visit, void *self);
