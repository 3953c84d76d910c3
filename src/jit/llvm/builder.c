#include "jit/llvm/builder.h"

#include <llvm/Config/llvm-config.h>
#include <string.h>

#include "jit/llvm/x86.h"

enum { MAX_ELEMENTS = 256, MAX_ARGUMENTS = 8, LIKELY_WEIGHT = 2000 };

static bool is_vector_type(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMVectorTypeKind;
}

static LLVMTypeRef element_type(LLVMTypeRef type)
{
    return is_vector_type(type) ? LLVMGetElementType(type) : type;
}

LLVMTypeRef ll_int(const Builder *b, unsigned bits)
{
    return LLVMIntTypeInContext(b->context, bits);
}

LLVMTypeRef ll_real(const Builder *b, unsigned bits)
{
    return bits == 32 ? LLVMFloatTypeInContext(b->context) : LLVMDoubleTypeInContext(b->context);
}

unsigned ll_bits(Ref value)
{
    return LLVMGetIntTypeWidth(element_type(LLVMTypeOf(value)));
}

bool ll_is_vector(Ref value)
{
    return is_vector_type(LLVMTypeOf(value));
}

LLVMTypeRef ll_type_like(Ref like, LLVMTypeRef element)
{
    return ll_is_vector(like) ? LLVMVectorType(element, LLVMGetVectorSize(LLVMTypeOf(like))) : element;
}

static Ref fill(LLVMTypeRef type, Ref scalar)
{
    if (!is_vector_type(type))
        return scalar;
    Ref elements[MAX_ELEMENTS];
    for (unsigned i = 0; i < LLVMGetVectorSize(type); i++)
        elements[i] = scalar;
    return LLVMConstVector(elements, LLVMGetVectorSize(type));
}

Ref ll_const(LLVMTypeRef type, uint64_t value)
{
    LLVMTypeRef element = element_type(type);
    return fill(type, LLVMConstInt(element, value & low_bits(LLVMGetIntTypeWidth(element)), false));
}

Ref ll_i32(const Builder *b, uint64_t value)
{
    return ll_const(b->i32, value);
}

Ref ll_i64(const Builder *b, uint64_t value)
{
    return ll_const(b->i64, value);
}

Ref ll_like(Ref like, uint64_t value)
{
    return ll_const(LLVMTypeOf(like), value);
}

Ref ll_real_like(Ref like, double value)
{
    return fill(LLVMTypeOf(like), LLVMConstReal(element_type(LLVMTypeOf(like)), value));
}

Ref ll_ramp(LLVMTypeRef element, unsigned count, uint64_t start, uint64_t step)
{
    Ref elements[MAX_ELEMENTS];
    for (unsigned i = 0; i < count; i++)
        elements[i] = ll_const(element, start + i * step);
    return LLVMConstVector(elements, count);
}

Ref ll_not(const Builder *b, Ref x)
{
    return LLVMBuildNot(b->at, x, "");
}

Ref ll_fneg(const Builder *b, Ref x)
{
    return LLVMBuildFNeg(b->at, x, "");
}

Ref ll_compare(const Builder *b, LLVMIntPredicate predicate, Ref x, Ref y)
{
    return LLVMBuildICmp(b->at, predicate, x, y, "");
}

Ref ll_compare_reals(const Builder *b, LLVMRealPredicate predicate, Ref x, Ref y)
{
    return LLVMBuildFCmp(b->at, predicate, x, y, "");
}

Ref ll_is_zero(const Builder *b, Ref x)
{
    return LLVMBuildIsNull(b->at, x, "");
}

Ref ll_is_nonzero(const Builder *b, Ref x)
{
    return LLVMBuildIsNotNull(b->at, x, "");
}

Ref ll_select(const Builder *b, Ref condition, Ref if_true, Ref if_false)
{
    return LLVMBuildSelect(b->at, condition, if_true, if_false, "");
}

Ref ll_resize(const Builder *b, Ref x, unsigned bits, bool is_signed)
{
    return LLVMBuildIntCast2(b->at, x, ll_type_like(x, ll_int(b, bits)), is_signed, "");
}

Ref ll_bitcast(const Builder *b, Ref x, LLVMTypeRef type)
{
    return LLVMBuildBitCast(b->at, x, type, "");
}

Ref ll_convert(const Builder *b, LLVMOpcode cast, Ref x, LLVMTypeRef element)
{
    return LLVMBuildCast(b->at, cast, x, ll_type_like(x, element), "");
}

Ref ll_as_real(const Builder *b, Ref bits)
{
    return ll_convert(b, LLVMBitCast, bits, ll_real(b, ll_bits(bits)));
}

Ref ll_as_bits(const Builder *b, Ref real)
{
    bool is_single = LLVMGetTypeKind(element_type(LLVMTypeOf(real))) == LLVMFloatTypeKind;
    return ll_convert(b, LLVMBitCast, real, is_single ? b->i32 : b->i64);
}

static Ref call_intrinsic(const Builder *b, const char *name, LLVMTypeRef *overloads, unsigned overload_count,
                          Ref *args, unsigned count)
{
    unsigned id = LLVMLookupIntrinsicID(name, strlen(name));
    Ref callee = LLVMGetIntrinsicDeclaration(b->module, id, overloads, overload_count);
    return LLVMBuildCall2(b->at, LLVMGlobalGetValueType(callee), callee, args, count, "");
}

Ref ll_intrinsic_of(const Builder *b, const char *name, Ref *args, unsigned count)
{
    return call_intrinsic(b, name, LL_LIST(LLVMTypeRef, LLVMTypeOf(args[0])), args, count);
}

Ref ll_plain_intrinsic(const Builder *b, const char *name, Ref *args, unsigned count)
{
    return call_intrinsic(b, name, NULL, 0, args, count);
}

Ref ll_splat(const Builder *b, Ref scalar, unsigned count)
{
    Ref empty = LLVMGetPoison(LLVMVectorType(LLVMTypeOf(scalar), count));
    return ll_pick(b, LLVMBuildInsertElement(b->at, empty, scalar, ll_i32(b, 0), ""), count, 0, 0);
}

Ref ll_extract(const Builder *b, Ref vector, Ref index)
{
    return LLVMBuildExtractElement(b->at, vector, index, "");
}

static Ref shuffle_by(const Builder *b, Ref first, Ref second, Ref indices)
{
    return LLVMBuildShuffleVector(b->at, first, second ? second : LLVMGetPoison(LLVMTypeOf(first)), indices,
                                  "");
}

Ref ll_pick(const Builder *b, Ref vector, unsigned count, int start, int step)
{
    return shuffle_by(b, vector, NULL, ll_ramp(b->i32, count, (uint64_t)start, (uint64_t)step));
}

Ref ll_shuffle(const Builder *b, Ref first, Ref second, const unsigned *from, unsigned count)
{
    Ref indices[MAX_ELEMENTS];
    for (unsigned i = 0; i < count; i++)
        indices[i] = ll_i32(b, from[i]);
    return shuffle_by(b, first, second, LLVMConstVector(indices, count));
}

Ref ll_concatenate(const Builder *b, const Ref *parts, unsigned count)
{
    if (count == 1)
        return parts[0];
    Ref low = ll_concatenate(b, parts, count / 2), high = ll_concatenate(b, parts + count / 2, count / 2);
    return shuffle_by(b, low, high, ll_ramp(b->i32, 2 * LLVMGetVectorSize(LLVMTypeOf(low)), 0, 1));
}

Ref ll_to_mask(const Builder *b, Ref conditions)
{
    return ll_bitcast(b, conditions, ll_int(b, LLVMGetVectorSize(LLVMTypeOf(conditions))));
}

Ref ll_from_mask(const Builder *b, Ref mask)
{
    return ll_bitcast(b, mask, LLVMVectorType(b->i1, ll_bits(mask)));
}

Label ll_here(const Builder *b)
{
    return LLVMGetInsertBlock(b->at);
}

Ref ll_phi(const Builder *b, Ref value, Label from)
{
    Ref phi = LLVMBuildPhi(b->at, LLVMTypeOf(value), "");
    ll_phi_add(phi, value, from);
    return phi;
}

Ref ll_phi_add(Ref phi, Ref value, Label from)
{
    LLVMAddIncoming(phi, &value, &from, 1);
    return phi;
}

Ref ll_variable(const Builder *b, LLVMTypeRef type, const char *name)
{
    return LLVMBuildAlloca(b->at_entry, type, name ? name : "");
}

Ref ll_get(const Builder *b, Ref variable)
{
    return LLVMBuildLoad2(b->at, LLVMGetAllocatedType(variable), variable, "");
}

void ll_set(const Builder *b, Ref variable, Ref value)
{
    LLVMBuildStore(b->at, value, variable);
}

Ref ll_offset(const Builder *b, Ref pointer, Ref bytes)
{
    return LLVMBuildGEP2(b->at, b->i8, pointer, &bytes, 1, "");
}

Ref ll_element(const Builder *b, Ref array, Ref index, unsigned bytes)
{
    return ll_offset(b, array, ll_mul(b, index, ll_like(index, bytes)));
}

Ref ll_field(const Builder *b, Ref pointer, int64_t offset)
{
    return offset ? ll_offset(b, pointer, ll_i64(b, (uint64_t)offset)) : pointer;
}

Ref ll_load(const Builder *b, LLVMTypeRef type, Ref pointer, unsigned alignment)
{
    Ref load = LLVMBuildLoad2(b->at, type, pointer, "");
    LLVMSetAlignment(load, alignment);
    return load;
}

void ll_store(const Builder *b, Ref value, Ref pointer, unsigned alignment)
{
    LLVMSetAlignment(LLVMBuildStore(b->at, value, pointer), alignment);
}

static void annotate(const Builder *b, Ref instruction, const char *kind, LLVMMetadataRef *items,
                     size_t count)
{
    LLVMSetMetadata(instruction, LLVMGetMDKindIDInContext(b->context, kind, (unsigned)strlen(kind)),
                    LLVMMetadataAsValue(b->context, LLVMMDNodeInContext2(b->context, items, count)));
}

void ll_store_uncached(const Builder *b, Ref value, Ref pointer, unsigned alignment)
{
    Ref store = LLVMBuildStore(b->at, value, pointer);
    LLVMSetAlignment(store, alignment);
    annotate(b, store, "nontemporal", LL_LIST(LLVMMetadataRef, LLVMValueAsMetadata(ll_i32(b, 1))));
}

Ref ll_load_fixed(const Builder *b, LLVMTypeRef type, Ref structure, size_t offset)
{
    Ref load = LLVMBuildLoad2(b->at, type, ll_field(b, structure, (int64_t)offset), "");
    annotate(b, load, "invariant.load", NULL, 0);
    return load;
}

void ll_forget_loads(const Builder *b)
{
    static const char constraints[] = "~{memory}";
    LLVMTypeRef type = LLVMFunctionType(LLVMVoidTypeInContext(b->context), NULL, 0, false);
    Ref nothing = LLVMGetInlineAsm(type, "", 0, constraints, strlen(constraints), true, false,
                                   LLVMInlineAsmDialectATT, false);
    LLVMBuildCall2(b->at, type, nothing, NULL, 0, "");
}

static LLVMAttributeRef attribute(const Builder *b, const char *name, uint64_t value)
{
    return LLVMCreateEnumAttribute(b->context, LLVMGetEnumAttributeKindForName(name, strlen(name)), value);
}

/* LLVM 22 moved the alignment from an argument to an attribute. */
void ll_store_masked(const Builder *b, Ref vector, Ref pointer, unsigned alignment, Ref conditions)
{
    static const char name[] = "llvm.masked.store";
    LLVMTypeRef overloads[] = {LLVMTypeOf(vector), b->ptr};
    if (LLVM_VERSION_MAJOR >= 22)
        LLVMAddCallSiteAttribute(call_intrinsic(b, name, overloads, COUNT_OF(overloads),
                                                LL_LIST(Ref, vector, pointer, conditions)),
                                 2, attribute(b, "align", alignment));
    else
        call_intrinsic(b, name, overloads, COUNT_OF(overloads),
                       LL_LIST(Ref, vector, pointer, ll_i32(b, alignment), conditions));
}

void ll_begin_function(Builder *b, const char *name, LLVMTypeRef result, LLVMTypeRef *params, unsigned count)
{
    b->function = LLVMAddFunction(b->module, name, LLVMFunctionType(result, params, count, false));
    LLVMAddAttributeAtIndex(b->function, LLVMAttributeFunctionIndex, attribute(b, "nounwind", 0));
    /* A warp fills the widest registers that the host has, whatever its tuning prefers for other code. */
    LLVMAddTargetDependentFunctionAttr(b->function, "prefer-vector-width", "512");

    Label entry = ll_label(b, "entry"), start = ll_label(b, "start");
    LLVMPositionBuilderAtEnd(b->at_entry, entry);
    LLVMPositionBuilderBefore(b->at_entry, LLVMBuildBr(b->at_entry, start));
    ll_move_to(b, start);
}

Label ll_label(const Builder *b, const char *name)
{
    return LLVMAppendBasicBlockInContext(b->context, b->function, name);
}

void ll_move_to(const Builder *b, Label label)
{
    LLVMPositionBuilderAtEnd(b->at, label);
}

void ll_jump(const Builder *b, Label target)
{
    LLVMBuildBr(b->at, target);
}

void ll_branch(const Builder *b, Ref condition, Label if_true, Label if_false)
{
    LLVMBuildCondBr(b->at, condition, if_true, if_false);
}

void ll_proceed_if(const Builder *b, Ref condition, Label otherwise)
{
    Label next = ll_label(b, "");
    ll_branch(b, condition, next, otherwise);
    ll_move_to(b, next);
}

void ll_expect(const Builder *b, Ref condition, Label rarely)
{
    static const char kind[] = "branch_weights";
    Label from = LLVMGetInsertBlock(b->at);
    ll_proceed_if(b, condition, rarely);
    annotate(b, LLVMGetLastInstruction(from), "prof",
             LL_LIST(LLVMMetadataRef, LLVMMDStringInContext2(b->context, kind, strlen(kind)),
                     LLVMValueAsMetadata(ll_i32(b, LIKELY_WEIGHT)), LLVMValueAsMetadata(ll_i32(b, 1))));
}

void ll_seldom(const Builder *b, Ref condition, Label usually)
{
    Label rarely = ll_label(b, "rarely");
    ll_expect(b, ll_not(b, condition), rarely);
    ll_jump(b, usually);
    ll_move_to(b, rarely);
}

static LLVMTypeRef signature(LLVMTypeRef result, const Ref *args, unsigned count)
{
    LLVMTypeRef params[MAX_ARGUMENTS];
    for (unsigned i = 0; i < count; i++)
        params[i] = LLVMTypeOf(args[i]);
    return LLVMFunctionType(result, params, count, false);
}

/* A function that keeps its caller's registers while it calls its last argument with the others. */
static Ref relay_for(const Builder *b, Ref *args, unsigned count)
{
    char name[] = {'r', 'e', 'l', 'a', 'y', (char)('0' + count), 0};
    Ref relay = LLVMGetNamedFunction(b->module, name), params[MAX_ARGUMENTS];
    if (relay)
        return relay;
    LLVMTypeRef nothing = LLVMVoidTypeInContext(b->context);
    relay = LLVMAddFunction(b->module, name, signature(nothing, args, count));
    LLVMSetLinkage(relay, LLVMInternalLinkage);
    LLVMSetFunctionCallConv(relay, LLVMPreserveMostCallConv);
    LLVMAddAttributeAtIndex(relay, LLVMAttributeFunctionIndex, attribute(b, "nounwind", 0));
    LLVMGetParams(relay, params);

    Label caller = LLVMGetInsertBlock(b->at);
    ll_move_to(b, LLVMAppendBasicBlockInContext(b->context, relay, ""));
    ll_keep_vectors(b, relay);
    LLVMBuildCall2(b->at, signature(nothing, args, count - 1), params[count - 1], params, count - 1, "");
    LLVMBuildRetVoid(b->at);
    ll_move_to(b, caller);
    return relay;
}

void ll_call_rarely(const Builder *b, Ref function, Ref *args, unsigned count)
{
    Ref all[MAX_ARGUMENTS];
    memcpy((void *)all, (const void *)args, count * sizeof *args);
    all[count] = function;
    Ref relay = relay_for(b, all, count + 1);
    Ref call = LLVMBuildCall2(b->at, LLVMGlobalGetValueType(relay), relay, all, count + 1, "");
    LLVMSetInstructionCallConv(call, LLVMGetFunctionCallConv(relay));
}

Ref ll_call_predicate(const Builder *b, Ref function, Ref *args, unsigned count)
{
    return ll_resize(b, LLVMBuildCall2(b->at, signature(b->i8, args, count), function, args, count, ""), 1,
                     false);
}

BitLoop ll_begin_bit_loop(const Builder *b, Ref mask)
{
    Ref bits = ll_resize(b, mask, 64, false);
    Label before = ll_here(b), start = ll_label(b, "each_bit");
    ll_jump(b, start);
    ll_move_to(b, start);
    Ref left = ll_phi(b, bits, before), rest = ll_and(b, left, ll_sub(b, left, ll_like(left, 1)));
    return (BitLoop){start, left, rest, ll_intrinsic(b, "llvm.cttz", left, ll_const(b->i1, 1))};
}

void ll_end_bit_loop(const Builder *b, const BitLoop *loop)
{
    ll_phi_add(loop->left, loop->rest, ll_here(b));
    ll_proceed_if(b, ll_is_zero(b, loop->rest), loop->start);
}
