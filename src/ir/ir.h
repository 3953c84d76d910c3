/* The IR: PTX with its sugar removed. Registers are scalars of at most 64 bits, and are not in SSA form. */
#pragma once

#include "base/dim3.h"
#include "base/source.h"
#include "base/vec.h"
#include "ir/ops.h"

typedef struct Variable Variable;
typedef struct Function Function;

typedef SMALL_ENUM OperandKind{
    OPERAND_NONE,      OPERAND_REGISTER, /* `index`; an address adds `value` */
    OPERAND_IMMEDIATE,                   /* `value`: the bits, zero-extended from the operand's type */
    OPERAND_VARIABLE,                    /* the address of `variable` in its own space, plus `value` */
    OPERAND_FUNCTION,                    /* the address of `function` */
    OPERAND_FRAME, /* in a Program: the local address `value` bytes into this call's frame */
} OperandKind;

typedef struct Operand {
    OperandKind kind;
    Type type;    /* a register's declared type; otherwise the type that the instruction wants here */
    bool negated; /* `!p`, or vmad's `-a`. Immediates have it folded in. */
    /* Video instructions: 0 for the whole register, or a SELECT_* value. */
    uint32_t selector;
    union {
        uint32_t index;
        struct {
            uint32_t frame_start, frame_bytes; /* OPERAND_FRAME: the variable that it points into */
        };
        uint32_t shared_variable; /* an immediate that points into one: 1 + its place in Program.shared */
        Variable *variable;
        Function *function;
    };
    int64_t value;
} Operand;

/* A selector is one of these plus its digits in hexadecimal: `.b3210` is SELECT_BYTES | 0x3210. For the
 * destination of a SIMD video instruction the low bits are instead a mask of the parts that are written.
 * SIMD video operands always have a selector, their default if none was written. */
enum { SELECT_BYTES = 1 << 16, SELECT_HALVES = 1 << 17, SELECT_DIGITS = 0xffff };

enum { MAX_OPERANDS = 32 }; /* of any instruction but a call; a mask of them fits a word */

/* A product of m x k and k x n. */
typedef struct MatrixShape {
    uint16_t m, n, k;
} MatrixShape;

typedef struct Instr {
    Opcode op;
    Type type, source_type, third_type, fourth_type; /* in the order written */
    Space space;
    Rounding rounding;
    Comparison comparison;
    Reduction reduction;
    Mode mode;
    Ordering ordering;
    Scope scope;
    Special special;
    Extents geometry;
    uint8_t vector; /* at least 1 */
    MatrixShape shape;
    uint16_t destination_count, operand_count;
    Flags flags;
    Operand guard;     /* OPERAND_NONE, or a predicate register */
    Operand *operands; /* the destinations, then the sources */
    SrcLoc loc;
} Instr;

#define NO_BLOCK UINT32_MAX

/* A basic block. Its last instruction, and no other, is a terminator. */
typedef struct Block {
    VEC(Instr) instrs;
    VEC(uint32_t) successors;
    /* In a Program, every backward edge leaves a latch: a block that only jumps to its loop's first block. */
    bool is_latch;
    bool is_rare; /* a hint: lanes seldom come here */
    bool polls;   /* a latch whose loop may be waiting for another thread, and must give way now and then */
} Block;

typedef enum Linkage {
    LINKAGE_INTERNAL,
    LINKAGE_VISIBLE,
    LINKAGE_WEAK,
    LINKAGE_COMMON,
    LINKAGE_EXTERN
} Linkage;

/* An address within a variable's initial bytes. */
typedef struct Relocation {
    uint64_t offset;
    Operand target;     /* a global or constant variable, or a function; `value` is the addend */
    uint8_t first_byte; /* bytes [first_byte, first_byte + bytes) of the address go at `offset` */
    uint8_t bytes;
} Relocation;

struct Variable {
    const char *name;
    Space space;
    Linkage linkage; /* a shared variable still extern after linking is the dynamic shared memory */
    bool managed;
    uint32_t alignment;
    uint64_t bytes;
    const uint8_t *initial; /* the first `initial_bytes`; the rest are zero */
    uint64_t initial_bytes;
    VEC(Relocation) relocations;
    uint32_t index; /* global and constant variables: the place in Module.variables */
};

typedef struct Register {
    const char *name; /* may be NULL */
    Type type;
} Register;

/* What a kernel's directives ask of its launches. Zero where there is none. */
typedef struct LaunchBounds {
    Dim3 max_threads, required_threads, required_cluster;
    uint32_t min_blocks_per_sm, max_registers, max_cluster_blocks;
    bool needs_cluster;       /* a launch must give the shape of its clusters, unless required_cluster does */
    bool blocks_are_clusters; /* a launch's grid counts clusters */
} LaunchBounds;

struct Function {
    const char *name;
    uint32_t index; /* the place in Module.functions */
    uint32_t unit;  /* which of the linked texts defines it */
    Linkage linkage;
    bool is_kernel;
    bool address_taken; /* anywhere in the module, other than to call it */
    /* Parameters, results and the operands of calls are all whole variables in the parameter space: those
     * that PTX passes in registers have been given one. */
    VEC(Variable *) params, results;
    VEC(Register) registers;
    VEC(Block) blocks; /* the entry first; none if the function is only declared or is unsupported */
    LaunchBounds bounds;
    const char *unsupported; /* why it cannot run, with the instruction and its line; or NULL */
    SrcLoc loc;
};

/* Linked PTX. It does not change once made, so any thread may read it. */
typedef struct Module {
    Arena arena;
    uint32_t version; /* 90 for PTX 9.0 */
    uint32_t target;  /* 90 for sm_90 and sm_90a */
    VEC(Function *) functions;
    VEC(Variable *) variables; /* those in global and constant memory, wherever they were declared */
} Module;

static inline bool special_is_clock(Special special)
{
    return special >= SPECIAL_CLOCK && special <= SPECIAL_GLOBALTIMER_HI;
}

static inline Operand *instr_sources(const Instr *instr)
{
    return instr->operands + instr->destination_count;
}

static inline unsigned instr_source_count(const Instr *instr)
{
    return (unsigned)instr->operand_count - instr->destination_count;
}

static inline bool instr_is_guarded(const Instr *instr)
{
    return instr->guard.kind != OPERAND_NONE;
}

static inline bool instr_is_access(const Instr *instr)
{
    return instr->op == OP_LD || instr->op == OP_ST || instr->op == OP_ATOM;
}

/* The address of a load, a store or an atomic. */
static inline Operand *instr_address(const Instr *instr)
{
    return instr_sources(instr);
}

/* The member mask of an operation that has OP_IS_WARP_SYNC. */
static inline Operand *instr_members(const Instr *instr)
{
    return &instr->operands[instr->operand_count - 1];
}

/* The bytes that one lane of a load, a store or an atomic touches. */
static inline unsigned instr_access_bytes(const Instr *instr)
{
    return type_bytes(instr->type) * instr->vector;
}

static inline Instr *block_terminator(const Block *block)
{
    return &VEC_LAST(block->instrs);
}

static inline Operand register_operand(uint32_t index, Type type)
{
    return (Operand){.kind = OPERAND_REGISTER, .type = type, .index = index};
}

static inline Operand immediate_operand(uint64_t bits, Type type)
{
    return (Operand){.kind = OPERAND_IMMEDIATE, .type = type, .value = (int64_t)bits};
}
