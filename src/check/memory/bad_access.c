/* An access that may not go ahead, in words, with the mistake that most often leads to such a one. */
#include "check/findings/phrases.h"
#include "check/memory/target.h"
#include "ir/spaces.h"

enum { NEAR_NULL = 1 << 24, ARGUMENT_REACH = 1 << 30 };

static const char inverted_guard_cause[] =
    "No thread was within bounds here. If the kernel begins with if (i < N) return;, that guard is the wrong "
    "way round: it sends home the threads that have work, and keeps the spare ones. Write if (i >= N) "
    "return;.";

static const char byte_count_cause[] =
    "The allocation has about one byte for each thread. Sizes count bytes: allocate N * sizeof(element).";

typedef struct Stray {
    const Request *request;
    Checker *checker;
    unsigned lane;
    uint64_t address;
    CaseKey key;
    Finding finding;
} Stray;

/* False if it is only one more of its kind. */
static bool is_new(Stray *stray, const Request *request, LaneMask lanes, FindingKind kind, const char *title)
{
    Checker *checker = request->scene->watcher->checker;
    request->scene->watcher->inspection->touches_memory = true;
    *stray = (Stray){request,
                     checker,
                     first_lane(lanes),
                     request->addresses.u64[first_lane(lanes)],
                     key_at(checker, title, request->spot),
                     {kind, .count = (uint64_t)__builtin_popcount(lanes), .kernel = request->spot->kernel}};
    return !case_recurs(checker, stray->key, stray->finding.count);
}

static Witness culprit(const Stray *stray, const char *object)
{
    const Request *request = stray->request;
    return lane_witness(request->scene->watcher, request->spot, request->scene->warp->index, stray->lane,
                        SAY(stray->checker, "%s %s", request->spot->verb, object));
}

static Element locate(Stray *stray, Region *region)
{
    Element element = element_at(stray->checker, region, stray->address, stray->request->spot->element_bytes);
    stray->finding = about_element(stray->checker, stray->finding, region, element);
    return element;
}

static const char *overrun_cause(const Stray *stray, const Region *region, Element element)
{
    const Inspection *inspection = stray->request->scene->watcher->inspection;
    Checker *checker = stray->checker;
    uint64_t block = dim3_volume(inspection->sketch.block),
             threads = block * dim3_volume(inspection->sketch.grid);
    uint64_t count = region->bytes / element.bytes, index = (uint64_t)element.index;
    if (region->kind == REGION_DYNAMIC_SHARED && element.index >= 0)
        return "An extern __shared__ array has as many bytes as the launch's third argument gives it: "
               "kernel<<<grid, block, count * sizeof(element)>>>.";
    if (inspection->plan->swaps_indices)
        return swapped_indices_cause;
    if (element.index < 0)
        return "The index is negative. At the first element there is no neighbour before; guard that case.";
    if (!region_is_global(region))
        return index < block && count < block && region->kind == REGION_SHARED
                   ? SAY(checker,
                         "The block has %s, more than the array has elements. Make their sizes agree.",
                         COUNTED(checker, block, "thread"))
                   : "Indices run from 0 to one less than the size. Check the bounds of the loop, and any "
                     "offset that is added to the index.";
    if (element.bytes > 1 && threads >= region->bytes && threads < region->bytes + block &&
        threads >= count + block)
        return byte_count_cause;
    if (inspection->plan->is_library)
        return "Check the range, the count and any indices that the library was given.";
    return index == count
               ? "That is one past the end: indices run from 0 to N - 1. Use < and not <=, guard the last "
                 "element where the code looks at i + 1, and check that the allocation has room for all N."
               : "Check how the index is computed, and that the size of the allocation counts bytes.";
}

/* The kernel's argument that is in no allocation and lies nearest below the address, from 1; or 0. */
static uint32_t argument_near(const Stray *stray)
{
    const Cta *cta = stray->request->scene->watcher->cta;
    const Routine *kernel = program_kernel(cta->program);
    uint64_t nearest = ARGUMENT_REACH;
    uint32_t found = 0;
    for (uint32_t i = 0; i < kernel->params.count; i++) {
        if (kernel->params.at[i].bytes != sizeof(uint64_t))
            continue;
        uint64_t value = *(const uint64_t *)(cta->launch->params + kernel->params.at[i].offset);
        if (stray->address - value < nearest && (!value || value >= NEAR_NULL) &&
            !regions_find(&stray->checker->regions, value)) {
            nearest = stray->address - value;
            found = i + 1;
        }
    }
    return found;
}

static void report_wild_pointer(const Request *request, LaneMask lanes)
{
    static const struct {
        const char *title, *object, *cause;
    } sorts[] = {
        {"null pointer", "through a null pointer",
         "The pointer was never set, or its allocation failed. Check what cudaMalloc returns, and pass it "
         "the pointer's address."},
        {"host pointer used in a kernel", "the host's memory",
         "A kernel cannot reach memory from malloc, new or the host's stack, nor by the host's name for a "
         "__device__ variable. Allocate with cudaMalloc, copy the data with cudaMemcpy and pass that "
         "pointer; or allocate with cudaMallocManaged. The same goes for pointers inside structs."},
        {"wild pointer", "an address that lies in no allocation",
         "Check that the pointer was set, and how the index is computed."},
    };
    uint64_t address = request->addresses.u64[first_lane(lanes)];
    AddressSpace *memory = request->scene->watcher->cta->launch->memory;
    unsigned sort = address < NEAR_NULL && !is_mapped_on_host(address)                        ? 0
                    : !address_space_is_device(memory, address) && is_mapped_on_host(address) ? 1
                                                                                              : 2;
    Stray stray;
    if (!is_new(&stray, request, lanes, FINDING_OUT_OF_BOUNDS, sorts[sort].title))
        return;
    uint32_t argument = argument_near(&stray);
    stray.finding.cause = sorts[sort].cause;
    stray.finding.array = argument ? SAY(stray.checker, "argument %u", argument) : NULL;
    OPEN_CASE(stray.checker, stray.key, stray.finding,
              culprit(&stray, argument ? SAY(stray.checker, "%s, which it was given as %s",
                                             sorts[sort].object, stray.finding.array)
                                       : sorts[sort].object));
}

static uint64_t thread_number(const Request *request, unsigned lane)
{
    const Cta *cta = request->scene->watcher->cta;
    return dim3_index(cta->launch->grid, cta->place) * dim3_volume(cta->launch->block) +
           (uint64_t)request->scene->warp->index * WARP_SIZE + lane;
}

void report_overrun(const Request *request, Region *region, LaneMask lanes)
{
    Inspection *inspection = request->scene->watcher->inspection;
    if (!region)
        region = regions_before(&inspection->checker->regions, request->addresses.u64[first_lane(lanes)]);
    Stray stray;
    if (!region || region->is_unchecked) {
        report_wild_pointer(request, lanes);
        return;
    }
    region->element_bytes = request->spot->element_bytes;
    region->is_overshot |= request->spot->is_store;
    uint64_t threads = dim3_volume(inspection->sketch.grid) * dim3_volume(inspection->sketch.block);
    if (thread_number(request, WARP_SIZE - 1 - (unsigned)__builtin_clz(lanes)) == threads - 1)
        request->spot->last_unguarded_launch = inspection->sketch.serial;
    if (!is_new(&stray, request, lanes, FINDING_OUT_OF_BOUNDS, "access out of bounds"))
        return;
    /* A vector may begin within bounds. */
    uint64_t offset = stray.address - region->start, step = MAX(request->spot->element_bytes, 1);
    if (offset < region->bytes)
        stray.address += (region->bytes - offset) / step * step;
    Element element = locate(&stray, region);
    stray.finding.cause = overrun_cause(&stray, region, element);
    const char *size =
        elements_phrase(stray.checker, region->bytes, region->bytes % step ? 1 : element.bytes);
    Case *opened = OPEN_CASE(stray.checker, stray.key, stray.finding,
                             culprit(&stray, SAY(stray.checker, "%s, which has %s", element.phrase, size)),
                             making_witness(stray.checker, region));
    uint64_t count = region->bytes / element.bytes, index = (uint64_t)element.index;
    if (region_is_global(region) && index < threads && index && !inspection->plan->swaps_indices &&
        !inspection->plan->is_library && stray.finding.cause != byte_count_cause)
        VEC_PUSH(&stray.checker->arena, inspection->overruns,
                 (Overrun){opened, request->spot, count, index == thread_number(request, stray.lane)});
}

/* A kernel has no guard if even its last thread came there. */
void review_overruns(const Inspection *inspection)
{
    Checker *checker = inspection->checker;
    const LaunchSketch *launch = &inspection->sketch;
    VEC_FOR_EACH (overrun, inspection->overruns) {
        Finding *finding = &overrun->found->finding;
        if (overrun->spot->last_unguarded_launch != launch->serial)
            continue;
        if (overrun->is_by_own_index && overrun->spot->last_good_launch != launch->serial)
            finding->cause = inverted_guard_cause;
        else
            finding->cause = SAY(
                checker,
                "The grid has %s for %s, and nothing stops the spare ones. Guard the access with if (i < N).",
                COUNTED(checker, dim3_volume(launch->grid) * dim3_volume(launch->block), "thread"),
                COUNTED(checker, overrun->elements, "element"));
        case_reword(checker, overrun->found);
    }
}

void report_misalignment(const Request *request, Region *region, LaneMask lanes)
{
    Stray stray;
    if (!is_new(&stray, request, lanes, FINDING_MISALIGNED, "misaligned access"))
        return;
    Element element = element_at(stray.checker, region, stray.address, 1);
    stray.finding = about_element(stray.checker, stray.finding, region, element);
    stray.finding.cause = SAY(stray.checker,
                              "Its address must be a multiple of %u. A pointer that is cast to a wider type "
                              "keeps its offset: round that up, or declare the array with alignas.",
                              (unsigned)request->alignment);
    OPEN_CASE(stray.checker, stray.key, stray.finding,
              culprit(&stray, SAY(stray.checker, "%s at once, from %s",
                                  COUNTED(stray.checker, request->bytes, "byte"), element.phrase)),
              making_witness(stray.checker, region));
}

void report_use_after_free(const Request *request, Region *region, LaneMask lanes)
{
    Stray stray;
    if (!is_new(&stray, request, lanes, FINDING_USE_AFTER_FREE, "use after free"))
        return;
    Element element = locate(&stray, region);
    stray.finding.cause = use_after_free_cause;
    OPEN_CASE(stray.checker, stray.key, stray.finding,
              culprit(&stray, SAY(stray.checker, "%s, which has been freed", element.phrase)),
              freeing_witness(stray.checker, region), making_witness(stray.checker, region));
}

void report_departed_block(const Request *request, LaneMask lanes)
{
    Stray stray;
    if (!is_new(&stray, request, lanes, FINDING_USE_AFTER_FREE, "shared memory of a block that has exited"))
        return;
    stray.finding.cause = "A block's shared memory goes when it exits. End the kernel with cluster.sync().";
    OPEN_CASE(stray.checker, stray.key, stray.finding,
              culprit(&stray, "the shared memory of another block, which has exited"));
}
