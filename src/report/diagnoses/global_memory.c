/* Why a request to global memory does not coalesce. */
#include <ctype.h>
#include <string.h>

#include "base/bits.h"
#include "report/diagnoses/diagnosis.h"
#include "report/diagnoses/pattern.h"

enum {
    WIDEST_LOAD = 16,
    SMALL_STRUCT = 64,
    LARGE_STRUCT = 512,
    NARROW_BLOCK = 4,
    LONG_RUN = 8,
};

typedef struct Suspect {
    Exam *exam;
    const AccessRecord *access;
    Pattern pattern;
    bool in_stencil; /* the launch reads neighbours on both sides, which cannot all be aligned */
} Suspect;

/* True if it explains the cost, whether or not there is anything to cure. */
typedef bool Diagnosis(const Suspect *suspect);

static bool is_global(const AccessRecord *access)
{
    return access->traffic <= TRAFFIC_GLOBAL_REDUCTION;
}

static bool is_strict(const Device *device)
{
    return device->coalescing == COALESCING_IN_ORDER;
}

static bool is_contiguous(const AccessRecord *access, const Pattern *pattern)
{
    return pattern->is_regular && pattern->stride == access->element_bytes;
}

/* Neighbours take the same element, or adjacent ones. */
static bool is_dense(const Suspect *suspect)
{
    return suspect->pattern.is_regular && suspect->pattern.stride <= suspect->access->element_bytes;
}

static bool is_strided(const Suspect *suspect)
{
    return suspect->pattern.is_regular && suspect->pattern.stride > suspect->access->element_bytes;
}

/* Memory moves in aligned pieces of this size, or rewards those who begin at one. */
static uint32_t piece_bytes(const Device *device, const AccessRecord *access)
{
    switch (device->coalescing) {
    case COALESCING_IN_ORDER:
    case COALESCING_SEGMENTS: return MIN(MAX(16 * access->element_bytes, SECTOR_BYTES), TAG_BYTES);
    case COALESCING_LINES: return access->traffic == TRAFFIC_GLOBAL_LOAD ? TAG_BYTES : SECTOR_BYTES;
    case COALESCING_WAVEFRONT: return MIN(MAX(device->line_bytes, SECTOR_BYTES), TAG_BYTES);
    default: return SECTOR_BYTES;
    }
}

/* How far past a piece's start the first misaligned run begins. */
static uint32_t misalignment(const Device *device, const AccessRecord *access, const Pattern *pattern)
{
    bool is_shuffled = pattern->runs > 1 && pattern->longest_run < NARROW_BLOCK;
    if (!is_contiguous(access, pattern) || pattern->has_holes || is_shuffled)
        return 0;
    uint32_t offset = 0;
    for (uint32_t i = 0; i < pattern->runs && !offset; i++)
        offset = (uint32_t)(pattern->run_starts[i] % piece_bytes(device, access));
    return offset;
}

static bool explain(const Suspect *suspect, AdviceKind kind, const char *cause, const char *cure)
{
    Exam *exam = suspect->exam;
    const Cost *cost = &suspect->access->worst.cost;
    const char *verb = suspect->access->traffic == TRAFFIC_GLOBAL_LOAD ? "fetches" : "writes";
    const char *moved = counted(exam->arena, cost->units, "sector");
    const char *enough = grouped(exam->arena, cost->ideal_units);
    if (!moves_sectors(exam->device)) {
        moved = FORMAT(exam, "%s in %s", counted(exam->arena, cost->units * SECTOR_BYTES, "byte"),
                       counted(exam->arena, cost->transactions, "transaction"));
        enough = counted(exam->arena, cost->ideal_units * SECTOR_BYTES, "byte");
    }
    note_access(exam, suspect->access, kind,
                FORMAT(exam, "%s, so this %s %s %s where %s would do.", cause, access_word(suspect->access),
                       verb, moved, enough),
                cure);
    return true;
}

static const char *lanes_apart(const Suspect *suspect)
{
    return FORMAT(suspect->exam, "Here neighbouring lanes are %s apart",
                  counted(suspect->exam->arena, suspect->pattern.stride, "byte"));
}

static bool names_member_of_element(const char *text)
{
    for (; (text = strstr(text, "].")); text++)
        if (isalpha((unsigned char)text[2]) || text[2] == '_')
            return true;
    return false;
}

static const char *cure_for_structs(Exam *exam, uint64_t size, bool takes_several)
{
    const char *cure = "Keep each member in an array of its own (a struct of arrays), so that neighbouring "
                       "lanes use neighbouring addresses.";
    if (!takes_several || size > WIDEST_LOAD || !is_power_of_two(size))
        return cure;
    return FORMAT(exam, "%s Or move all %u bytes at once, as a vector type or a struct with __align__(%u).",
                  cure, (unsigned)size, (unsigned)size);
}

/* The addresses show one only if a thread takes several members; otherwise the source must say so. */
static bool array_of_structs(const Suspect *suspect)
{
    Exam *exam = suspect->exam;
    const AccessRecord *access = suspect->access;
    uint64_t size = suspect->pattern.stride;
    if (!is_strided(suspect) || size > LARGE_STRUCT)
        return false;
    bool takes_several = size <= SMALL_STRUCT && has_sibling(exam->launch, access, size);
    bool is_named = names_member_of_element(access_text(exam, access));
    if (!takes_several && !is_named)
        return false;
    if (!is_named && is_register_tiled(&exam->launch->total))
        return true; /* a row of the thread's tile, which is the price of keeping one */
    return explain(suspect, ADVICE_ARRAY_OF_STRUCTS,
                   FORMAT(exam, "%s, each taking %s of its own struct%s", lanes_apart(suspect),
                          counted(exam->arena, access->element_bytes, "byte"),
                          is_named ? "" : " or group of elements"),
                   cure_for_structs(exam, size, takes_several));
}

static bool short_rows(const Suspect *suspect)
{
    Exam *exam = suspect->exam;
    const Pattern *pattern = &suspect->pattern;
    Dim3 block = exam->launch->facts.block;
    uint64_t row_bytes = (uint64_t)block.x * suspect->access->element_bytes;
    uint64_t rows = (lane_count(suspect->access->worst.lanes) + block.x - 1) / block.x;
    bool keeps_to_rows =
        is_contiguous(suspect->access, pattern) || (pattern->stride == 0 && block.x <= NARROW_BLOCK);
    if (dim3_is_line(block) || rows < 2 || row_bytes >= piece_bytes(exam->device, suspect->access) ||
        (block.x > 1 && !keeps_to_rows))
        return false;
    return explain(suspect, ADVICE_SHORT_ROWS,
                   FORMAT(exam, "The block is only %s wide, and a %s covers %u separate rows of %s",
                          counted(exam->arena, block.x, "thread"), warp_word(exam->device), (unsigned)rows,
                          counted(exam->arena, row_bytes, "byte")),
                   FORMAT(exam,
                          "Make the block wider and flatter: with blockDim.x = %u, a %s keeps to one row.",
                          exam->device->lanes, warp_word(exam->device)));
}

static bool column_walk(const Suspect *suspect)
{
    Dim3 block = suspect->exam->launch->facts.block;
    if (!is_strided(suspect) || block.y == 1 || suspect->pattern.stride < TAG_BYTES)
        return false;
    return explain(suspect, ADVICE_COLUMN_WALK,
                   FORMAT(suspect->exam, "%s, as threadIdx.x walks down a column", lanes_apart(suspect)),
                   "Let threadIdx.x choose the column and threadIdx.y the row. If the kernel must go both "
                   "ways, as a transpose does, turn the data round in a tile of shared memory.");
}

static bool stride(const Suspect *suspect)
{
    return is_strided(suspect) &&
           explain(suspect, ADVICE_STRIDE, lanes_apart(suspect),
                   "Remove the stride: let consecutive threads take consecutive elements, and let a thread "
                   "that needs several step by the size of the block or the grid. If the order is fixed, "
                   "rearrange the data, or stage it in shared memory.");
}

/* These few requests are the edges of something that is otherwise well placed. */
static bool is_exception(const Exam *exam, Traffic traffic)
{
    uint64_t wasteful = 0;
    VEC_FOR_EACH (access, exam->launch->accesses)
        if (access->traffic == traffic)
            wasteful += access->cost.requests;
    return wasteful * 3 < exam->launch->total.traffic[traffic].requests * 2;
}

static bool misaligned(const Suspect *suspect)
{
    Exam *exam = suspect->exam;
    uint32_t offset = misalignment(exam->device, suspect->access, &suspect->pattern);
    uint32_t piece = piece_bytes(exam->device, suspect->access);
    if (!offset)
        return false;
    bool block_is_to_blame = dim3_volume(exam->launch->facts.block) * suspect->access->element_bytes % piece;
    bool is_cheap = !is_strict(exam->device);
    if (block_is_to_blame ||
        (is_cheap && (suspect->in_stencil || is_exception(exam, suspect->access->traffic))))
        return true;
    const char *cure = suspect->in_stencil
                           ? "Load an aligned tile into shared memory, and take the neighbours from there."
                           : FORMAT(exam,
                                    "Align the first element to %u bytes: drop the offset from the index or "
                                    "the pointer, or lengthen each row with cudaMallocPitch.",
                                    piece);
    return explain(suspect, ADVICE_MISALIGNED,
                   FORMAT(exam, "The lanes' addresses are consecutive, but start %s past a %u-byte boundary",
                          counted(exam->arena, offset, "byte"), piece),
                   cure);
}

static bool strict_order(const Suspect *suspect)
{
    const AccessRecord *access = suspect->access;
    const Device *device = suspect->exam->device;
    bool is_compact = suspect->pattern.span < (uint64_t)device->lanes * access->element_bytes;
    if (!is_strict(device) || !(is_compact || is_dense(suspect)))
        return false;
    if (access->element_bytes < 4)
        return explain(suspect, ADVICE_STRICT_ORDER, "This chip coalesces only elements of 4, 8 or 16 bytes",
                       "Let each thread move a whole word, such as a uchar4 or a short2.");
    return explain(suspect, ADVICE_STRICT_ORDER,
                   "This chip coalesces only where lane k of a half-warp takes element k of an aligned "
                   "segment. These lanes are close together, but not in that order",
                   "Move the data in order, and permute or share it in shared memory. A value that all "
                   "threads read belongs in constant memory or an argument.");
}

/* Lanes that share an element, or that are masked off, cost little more than a full request would. */
static bool as_good_as_coalesced(const Suspect *suspect)
{
    const AccessRecord *access = suspect->access;
    const Cost *worst = &access->worst.cost;
    uint64_t piece = piece_bytes(suspect->exam->device, access);
    uint64_t full = align_up((uint64_t)suspect->exam->device->lanes * MAX(access->element_bytes, 4), piece);
    return worst->units * SECTOR_BYTES <= full + piece ||
           (is_dense(suspect) && suspect->pattern.longest_run >= LONG_RUN);
}

static bool scattered(const Suspect *suspect)
{
    bool is_atomic = suspect->access->traffic >= TRAFFIC_GLOBAL_ATOMIC;
    return explain(suspect, ADVICE_SCATTERED, "The lanes' addresses jump about",
                   is_atomic
                       ? "Gather each block's updates in shared memory, then add them to the result in "
                         "order."
                       : "Sort or group the indices, so that neighbouring threads use neighbouring data. "
                         "A small table is better copied to shared memory.");
}

static bool is_stencil(const Exam *exam)
{
    uint32_t first = 0;
    VEC_FOR_EACH (access, exam->launch->accesses) {
        if (access->traffic != TRAFFIC_GLOBAL_LOAD)
            continue;
        Pattern pattern = pattern_of(&access->worst);
        uint32_t offset = misalignment(exam->device, access, &pattern);
        if (offset && first && offset != first)
            return true;
        first = first ? first : offset;
    }
    return false;
}

void diagnose_global_memory(Exam *exam)
{
    /* The first that explains an access has the last word. */
    static Diagnosis *const diagnoses[] = {short_rows, array_of_structs, column_walk,          stride,
                                           misaligned, strict_order,     as_good_as_coalesced, scattered};
    bool in_stencil = is_stencil(exam);
    VEC_FOR_EACH (access, exam->launch->accesses) {
        if (!is_global(access) || is_contended(exam, access) ||
            access->worst.cost.units == access->worst.cost.ideal_units)
            continue;
        Suspect suspect = {exam, access, pattern_of(&access->worst), in_stencil};
        for (size_t i = 0; i < COUNT_OF(diagnoses) && !diagnoses[i](&suspect); i++)
            continue;
    }
}
