/* A launch that suits the chip badly. */
#include "base/bits.h"
#include "report/bottleneck.h"
#include "report/diagnoses/diagnosis.h"
#include "report/metrics.h"
#include "report/occupancy_text.h"

/* In percent. */
enum { AMPLE_OCCUPANCY = 50, LOW_OCCUPANCY = 34, VERY_LOW_OCCUPANCY = 12 };

enum {
    SLOW_FP64_RATIO = 16,
    SLOTS_PER_DRAM_SECTOR = 12, /* on the chips whose FP64 is slow, which have slow memory too */
    THIN_GRID = 4,              /* times fewer blocks than the chip holds */
    HEAVY_SPILL_BYTES = 256,
    MOST_PRODUCTS_PER_LOAD = 64,
};

#define TILED_PRODUCT_SHARE 0.4

static void note_launch(Exam *exam, AdviceKind kind, double waste, const char *evidence, const char *cure)
{
    note(exam, (Advice){kind, .waste = waste, .evidence = evidence, .cure = cure});
}

static void partial_warp(Exam *exam)
{
    uint32_t lanes = exam->device->lanes, threads = exam->launch->facts.needs.threads;
    uint32_t rest = threads % lanes, below = threads - rest;
    if (!rest)
        return;
    const char *warp = warp_word(exam->device);
    const char *sizes = below ? FORMAT(exam, "%u or %u", below, below + lanes)
                              : FORMAT(exam, "%u or %u", 2 * lanes, 4 * lanes);
    double waste = useful_instructions(exam->device, &exam->launch->total) * (lanes - rest) / threads;
    note_launch(exam, ADVICE_PARTIAL_WARP, waste,
                FORMAT(exam, "A block of %s takes %s of %u lanes, and wastes %s: %.0f%% of them all.",
                       counted(exam->arena, threads, "thread"),
                       counted(exam->arena, exam->occupancy.warps_per_block, warp), lanes,
                       counted(exam->arena, lanes - rest, "lane"), 100.0 * (lanes - rest) / (below + lanes)),
                FORMAT(exam, "Make the block a multiple of %u threads, such as %s.", lanes, sizes));
}

/* Every SM has a block, but too few warps to hide anything. Only the model can tell whether that matters. */
static void thin_grid(Exam *exam, uint64_t blocks)
{
    const Device *device = exam->device;
    const LaunchRecord *launch = exam->launch;
    uint64_t room = (uint64_t)device->sm_count * exam->occupancy.blocks;
    if (launch->prediction.cycles == 0 || blocks * THIN_GRID > room ||
        bound_of(device, &launch->prediction) != BOUND_LATENCY ||
        main_stall(&launch->total) != STALL_LONG_SCOREBOARD)
        return;
    uint64_t warps = (blocks + device->sm_count - 1) / device->sm_count * exam->occupancy.warps_per_block;
    note_launch(
        exam, ADVICE_SMALL_GRID, exam->useful_work * (double)(room - blocks) / (double)blocks,
        FORMAT(exam,
               "A grid of %s gives an SM at most %s, where it could hold %u, so it idles while they wait for "
               "loads.",
               counted(exam->arena, blocks, "block"), counted(exam->arena, warps, warp_word(device)),
               exam->occupancy.warps),
        FORMAT(exam,
               "Share the work among more threads; %s blocks of this size would fill the chip. Or let each "
               "thread start several loads before it uses the first.",
               grouped(exam->arena, room)));
}

static void small_grid(Exam *exam)
{
    uint64_t blocks = dim3_volume(exam->launch->facts.grid);
    uint32_t sms = exam->device->sm_count;
    if (blocks >= sms) {
        thin_grid(exam, blocks);
        return;
    }
    note_launch(
        exam, ADVICE_SMALL_GRID, exam->useful_work * (double)(sms - blocks) / (double)blocks,
        FORMAT(exam, "A block runs on one SM, so a grid of %s leaves %u of the %u SMs idle.",
               counted(exam->arena, blocks, "block"), sms - (unsigned)blocks, sms),
        FORMAT(exam,
               "Launch at least %u blocks; %s of this size would fill the chip. Use smaller blocks, give "
               "each thread less to do, or batch several problems in one launch.",
               sms, grouped(exam->arena, (uint64_t)sms * exam->occupancy.blocks)));
}

bool is_register_tiled(const Counts *counts)
{
    uint64_t products = counts->by_pipe[PIPE_FMA] + counts->by_pipe[PIPE_FP16] + counts->by_pipe[PIPE_FP64];
    return counts->by_pipe[PIPE_TENSOR] ||
           ((double)products >= TILED_PRODUCT_SHARE * (double)counts->warp_instructions &&
            products <= MOST_PRODUCTS_PER_LOAD * counts->traffic[TRAFFIC_SHARED_LOAD].requests);
}

/* A register tile's independent products hide latency as more warps would, and a guess deserves doubt. */
static bool is_occupancy_low(const Exam *exam, bool is_guess)
{
    double percent = exam->occupancy.percent;
    return percent < (is_register_tiled(&exam->launch->total) ? VERY_LOW_OCCUPANCY
                      : is_guess                              ? LOW_OCCUPANCY / 2
                                                              : LOW_OCCUPANCY);
}

/* The most of one resource with which occupancy is ample; 0 if less of it alone will not do. */
static uint64_t ample_allowance(const Device *device, BlockNeeds needs, Limiter limiter)
{
    uint64_t enough = 0, too_much = limiter == LIMITER_SHARED ? needs.shared_bytes : needs.registers;
    while (enough + 1 < too_much) {
        uint64_t amount = (enough + too_much) / 2;
        if (limiter == LIMITER_SHARED)
            needs.shared_bytes = amount;
        else
            needs.registers = (uint32_t)amount;
        *(occupancy_of(device, needs).percent >= AMPLE_OCCUPANCY ? &enough : &too_much) = amount;
    }
    return enough;
}

static const char *cure_for_occupancy(Exam *exam, Phrases remedies)
{
    const char *cure = FORMAT(exam, "To raise it, %s", remedies.at[0]);
    for (uint32_t i = 1; i < remedies.count; i++)
        cure = FORMAT(exam, "%s; or %s", cure, remedies.at[i]);
    Limiter limiter = exam->occupancy.binds[LIMITER_SHARED] ? LIMITER_SHARED : LIMITER_REGISTERS;
    uint64_t allowance = ample_allowance(exam->device, exam->launch->facts.needs, limiter);
    if (!allowance)
        return FORMAT(exam, "%s.", cure);
    return FORMAT(exam, "%s. Blocks of this size reach %d%% with %s %s.", cure, AMPLE_OCCUPANCY,
                  grouped(exam->arena, allowance),
                  limiter == LIMITER_SHARED ? "bytes of shared memory"
                                            : "registers a thread (__launch_bounds__)");
}

static void low_occupancy(Exam *exam)
{
    const Occupancy *occupancy = &exam->occupancy;
    const LaunchFacts *facts = &exam->launch->facts;
    bool is_guess = facts->registers_estimated && occupancy->binds[LIMITER_REGISTERS];
    if (!is_occupancy_low(exam, is_guess))
        return;
    Phrases remedies = describe_remedies(exam->arena, exam->device, facts->needs);
    if (!remedies.count)
        return;
    note_launch(exam, ADVICE_LOW_OCCUPANCY, exam->useful_work * (1 - occupancy->percent / 100),
                FORMAT(exam,
                       "An SM holds only %s of a possible %u (%.3g%%), limited by %s%s. That leaves few to "
                       "run while others wait for memory.",
                       counted(exam->arena, occupancy->warps, warp_word(exam->device)),
                       exam->device->warps_per_sm, occupancy->percent,
                       describe_limiters(exam->arena, occupancy),
                       is_guess ? " (their number is an estimate)" : ""),
                cure_for_occupancy(exam, remedies));
}

/* A kernel that only stores there is passing arguments to printf. */
static void local_memory(Exam *exam)
{
    if (!exam->launch->total.traffic[TRAFFIC_LOCAL_LOAD].requests)
        return;
    VEC_FOR_EACH (line, exam->launch->lines) {
        uint64_t units = cost_between(&line->counts, TRAFFIC_LOCAL_LOAD, TRAFFIC_LOCAL_STORE).units;
        if (!units)
            continue;
        note(exam,
             (Advice){ADVICE_LOCAL_MEMORY, line, .waste = WEIGHT_OF_UNIT * (double)units,
                      .evidence = FORMAT(exam,
                                         "Each thread keeps %s in local memory, which is as slow as global "
                                         "memory, and this line moves %s of it in all.",
                                         counted(exam->arena, exam->launch->facts.local_bytes, "byte"),
                                         counted(exam->arena, units * SECTOR_BYTES, "byte")),
                      .cure = "An array stays in registers only if every index is known when compiling: "
                              "unroll its loops, or move it to shared memory. Calls that are not inlined, "
                              "and -G, use local memory too."});
    }
}

/* PTX has no spills to count, so this takes each to run once, unless there are many. */
static void spills(Exam *exam)
{
    const LaunchFacts *facts = &exam->launch->facts;
    uint32_t bytes = facts->spill_load_bytes + facts->spill_store_bytes;
    if (!bytes)
        return;
    double once = WEIGHT_OF_UNIT * exam->warps * exam->device->lanes * bytes / SECTOR_BYTES;
    note_launch(
        exam, ADVICE_SPILLS, bytes >= HEAVY_SPILL_BYTES ? MAX(once, exam->useful_work) : once,
        FORMAT(exam,
               "The kernel does not fit in its %u registers, so the assembler adds %s of stores to local "
               "memory and %s of loads. They are not in the counts above.",
               facts->needs.registers, counted(exam->arena, facts->spill_store_bytes, "byte"),
               grouped(exam->arena, facts->spill_load_bytes)),
        "Allow more registers (__launch_bounds__, -maxrregcount), or keep fewer values alive at once.");
}

static void slow_fp64(Exam *exam)
{
    const Counts *total = &exam->launch->total;
    uint32_t ratio = exam->device->fp32_per_fp64;
    uint64_t sectors = cost_between(total, TRAFFIC_GLOBAL_LOAD, TRAFFIC_GLOBAL_REDUCTION).ideal_units;
    bool waits_for_memory_anyway = total->by_pipe[PIPE_FP64] * ratio < sectors * SLOTS_PER_DRAM_SECTOR;
    if (ratio < SLOW_FP64_RATIO || waits_for_memory_anyway)
        return;
    VEC_FOR_EACH (line, exam->launch->lines) {
        uint64_t count = line->counts.by_pipe[PIPE_FP64];
        if (!count)
            continue;
        note(exam,
             (Advice){ADVICE_SLOW_FP64, line, .waste = (double)count * (ratio - 1),
                      .evidence = FORMAT(exam,
                                         "This line runs %s in FP64, which takes this chip %u times as "
                                         "long as FP32.",
                                         counted(exam->arena, count, "instruction"), ratio),
                      .cure = "Use float where its precision will do. A constant without an f, such as 0.5, "
                              "turns a whole expression into double."});
    }
}

void diagnose_resources(Exam *exam)
{
    partial_warp(exam);
    small_grid(exam);
    low_occupancy(exam);
    local_memory(exam);
    spills(exam);
    slow_fp64(exam);
}
