/* Loads, stores and atomics, by the shape of their address.
 *
 * Each instruction has a window onto the memory that it last went to. The code tests its addresses against
 * that and leaves a miss to C, which does the access and moves the window. Any lane's bytes inside a window
 * may be read, so only stores need the mask. */
#pragma once

#include "jit/fast/codegen.h"

enum { CACHE_LINE = 64 };

typedef struct Access {
    FastEmitter *f;
    const Builder *b;
    Operation *op;
    const Instr *instr;
    const Value *address;
    int64_t offset; /* added to the address */
    unsigned bytes; /* of an element */
} Access;

Access access_of(FastEmitter *f, Operation *op);

/* A Window, loaded. */
typedef struct OpenWindow {
    Ref start, count, to_host;
} OpenWindow;

OpenWindow open_window(const Access *a);

Ref window_bypasses(const Access *a);

/* Whether an offset from a window's start is aligned and inside it. */
Ref is_inside(const Access *a, Ref offset, Ref count);

/* It leaves the results in the scratch area. */
void call_miss_handler(const Access *a);

/* Ends the usual way of an access, and emits the detour through the miss handler. */
void finish_with_miss(const Access *a, Detour *detour);

static inline LLVMTypeRef element_type(const Access *a)
{
    return ll_int(a->b, a->bytes * 8);
}

/* Between an element and its register, which may be wider. */
Ref extend_loaded(const Access *a, Ref loaded, unsigned element);
Ref stored_lanes(const Access *a, unsigned element);

void emit_linear_access(const Access *a);
void emit_scattered_access(const Access *a);
void emit_local_access(const Access *a);

/* Moves the elements of rows that are known to be inside their window. `rows` has the host address of each
 * row's lowest byte: one if the shape is not per_row. */
void transfer_rows(const Access *a, const Shape *shape, const Ref *rows);

/* The same for the whole warp's, which lie end to end. */
void transfer_packed(const Access *a, Ref packed);

/* Each lane's element is at `base` plus its unsigned offset, in units of so many bytes. */
typedef struct Places {
    Ref base, offsets;
    unsigned unit;
    Ref safe_offset; /* what an inactive lane may read; NULL if every lane's own offset is safe */
} Places;

/* A lane at a time. A gather leaves the elements packed in the staging area. */
Ref staging_area(const Access *a);
void gather_to_staging(const Access *a, Places places);
void scatter(const Access *a, Places places);

/* An atomic in shared memory needs no lock, only its lanes in order. */
void update_lanes(const Access *a, Places places);
