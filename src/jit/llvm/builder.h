/* LLVM's builder, less verbosely. Unless a function says otherwise, its values may be scalars or vectors. */
#pragma once

#include <llvm-c/Core.h>

#include "base/bits.h"

typedef LLVMValueRef Ref;
typedef LLVMBasicBlockRef Label;

typedef struct Builder {
    LLVMContextRef context;
    LLVMModuleRef module;
    LLVMBuilderRef at, at_entry;
    Ref function;
    LLVMTypeRef i1, i8, i32, i64, ptr;
    unsigned vector_bits; /* of the host's registers; only x86 has more than 128 */
    unsigned vector_count;
    bool converts_halves;
    bool has_mask_registers; /* so a masked store costs no more than a plain one */
} Builder;

/* An array and its length, as two arguments. */
#define LL_LIST(Type, ...) (Type[]){__VA_ARGS__}, COUNT_OF(((Type[]){__VA_ARGS__}))

/* ---- Types ---- */

LLVMTypeRef ll_int(const Builder *b, unsigned bits);
LLVMTypeRef ll_real(const Builder *b, unsigned bits); /* 32 or 64 */
unsigned ll_bits(Ref value);                          /* of an integer, or of each element */
bool ll_is_vector(Ref value);

/* `element`, or a vector of as many as `like` has. */
LLVMTypeRef ll_type_like(Ref like, LLVMTypeRef element);

/* ---- Constants ---- */

Ref ll_i32(const Builder *b, uint64_t value);
Ref ll_i64(const Builder *b, uint64_t value);
Ref ll_const(LLVMTypeRef type, uint64_t value);
Ref ll_like(Ref like, uint64_t value);
Ref ll_real_like(Ref like, double value);
Ref ll_ramp(LLVMTypeRef element, unsigned count, uint64_t start, uint64_t step);

/* ---- Arithmetic ---- */

#define LL_BINARY(name, opcode)                                                                              \
    static inline Ref ll_##name(const Builder *b, Ref x, Ref y)                                              \
    {                                                                                                        \
        return LLVMBuildBinOp(b->at, opcode, x, y, "");                                                      \
    }
LL_BINARY(add, LLVMAdd)
LL_BINARY(sub, LLVMSub)
LL_BINARY(mul, LLVMMul)
LL_BINARY(udiv, LLVMUDiv)
LL_BINARY(urem, LLVMURem)
LL_BINARY(and, LLVMAnd)
LL_BINARY(or, LLVMOr)
LL_BINARY(xor, LLVMXor)
LL_BINARY(shl, LLVMShl)
LL_BINARY(lshr, LLVMLShr)
LL_BINARY(ashr, LLVMAShr)
LL_BINARY(fadd, LLVMFAdd)
LL_BINARY(fsub, LLVMFSub)
LL_BINARY(fmul, LLVMFMul)
LL_BINARY(fdiv, LLVMFDiv)
#undef LL_BINARY

Ref ll_not(const Builder *b, Ref x);
Ref ll_fneg(const Builder *b, Ref x);
Ref ll_compare(const Builder *b, LLVMIntPredicate predicate, Ref x, Ref y);
Ref ll_compare_reals(const Builder *b, LLVMRealPredicate predicate, Ref x, Ref y);
Ref ll_is_zero(const Builder *b, Ref x);
Ref ll_is_nonzero(const Builder *b, Ref x);
Ref ll_select(const Builder *b, Ref condition, Ref if_true, Ref if_false);
Ref ll_resize(const Builder *b, Ref x, unsigned bits, bool is_signed);
Ref ll_bitcast(const Builder *b, Ref x, LLVMTypeRef type);
Ref ll_convert(const Builder *b, LLVMOpcode cast, Ref x, LLVMTypeRef element);
Ref ll_as_real(const Builder *b, Ref bits);
Ref ll_as_bits(const Builder *b, Ref real);

/* Calls an intrinsic that is overloaded on its first argument alone. */
Ref ll_intrinsic_of(const Builder *b, const char *name, Ref *args, unsigned count);
#define ll_intrinsic(b, name, ...) ll_intrinsic_of(b, name, LL_LIST(Ref, __VA_ARGS__))

/* Calls one that is not overloaded. */
Ref ll_plain_intrinsic(const Builder *b, const char *name, Ref *args, unsigned count);

/* ---- Vectors ---- */

Ref ll_splat(const Builder *b, Ref scalar, unsigned count);
Ref ll_extract(const Builder *b, Ref vector, Ref index);

/* Elements start, start + step, ... of `vector`. */
Ref ll_pick(const Builder *b, Ref vector, unsigned count, int start, int step);

/* `from` numbers the elements of `first`, then of `second`, which may be NULL. */
Ref ll_shuffle(const Builder *b, Ref first, Ref second, const unsigned *from, unsigned count);

/* A power of two of equal vectors, end to end. */
Ref ll_concatenate(const Builder *b, const Ref *parts, unsigned count);

/* Between a vector of i1 and an integer with a bit for each. */
Ref ll_to_mask(const Builder *b, Ref conditions);
Ref ll_from_mask(const Builder *b, Ref mask);

/* ---- Memory ---- */

Ref ll_variable(const Builder *b, LLVMTypeRef type, const char *name);
Ref ll_get(const Builder *b, Ref variable);
void ll_set(const Builder *b, Ref variable, Ref value);

Ref ll_offset(const Builder *b, Ref pointer, Ref bytes);
Ref ll_element(const Builder *b, Ref array, Ref index, unsigned bytes); /* `index` is of type i64 */
Ref ll_field(const Builder *b, Ref pointer, int64_t offset);
Ref ll_load(const Builder *b, LLVMTypeRef type, Ref pointer, unsigned alignment);
void ll_store(const Builder *b, Ref value, Ref pointer, unsigned alignment);

/* It goes round the caches, and only a full fence orders it. */
void ll_store_uncached(const Builder *b, Ref value, Ref pointer, unsigned alignment);

/* A field of a C structure, which does not change while the function runs. */
Ref ll_load_fixed(const Builder *b, LLVMTypeRef type, Ref structure, size_t offset);

/* Keeps LLVM from holding on to what was loaded before, in order to save loading it again. */
void ll_forget_loads(const Builder *b);

/* Of the elements whose conditions hold. */
void ll_store_masked(const Builder *b, Ref vector, Ref pointer, unsigned alignment, Ref conditions);

/* ---- Control ---- */

/* Starts a function, and leaves the builder in it. */
void ll_begin_function(Builder *b, const char *name, LLVMTypeRef result, LLVMTypeRef *params, unsigned count);

Label ll_label(const Builder *b, const char *name);
void ll_move_to(const Builder *b, Label label);
void ll_jump(const Builder *b, Label target);
void ll_branch(const Builder *b, Ref condition, Label if_true, Label if_false);

/* Goes to `otherwise` unless the condition holds, and leaves the builder where it does. */
void ll_proceed_if(const Builder *b, Ref condition, Label otherwise);

/* The same, for a condition that nearly always holds. */
void ll_expect(const Builder *b, Ref condition, Label rarely);

/* And for one that hardly ever does. */
void ll_seldom(const Builder *b, Ref condition, Label usually);

/* Calls a C function through a pointer, on a path so rare that the callee should save the registers. */
void ll_call_rarely(const Builder *b, Ref function, Ref *args, unsigned count);

/* Calls a C function through a pointer, and returns whether its `bool` result is true. */
Ref ll_call_predicate(const Builder *b, Ref function, Ref *args, unsigned count);

/* Each variable costs mem2reg a walk of the function, so code that comes with every access joins its own
 * values. */
Label ll_here(const Builder *b);
Ref ll_phi(const Builder *b, Ref value, Label from);
Ref ll_phi_add(Ref phi, Ref value, Label from); /* returns `phi` */

/* A loop over the set bits of a mask, which has some, from the lowest. Its body goes between the two calls.
 */
typedef struct BitLoop {
    Label start;
    Ref left, rest; /* the bits with this trip's, and without */
    Ref index;      /* this trip's, of type i64 */
} BitLoop;

BitLoop ll_begin_bit_loop(const Builder *b, Ref mask);
void ll_end_bit_loop(const Builder *b, const BitLoop *loop);
