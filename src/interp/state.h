/* The interpreter's own state for a block in flight, and the parts that act on it.
 *
 * The lanes of a warp that are at the same instruction of the same call form a strand. One strand runs at a
 * time: that of the newest call, and there the one at the earliest instruction. Strands that reach the same
 * place merge. Since a Program's blocks are ordered, that is all that reconvergence takes. */
#pragma once

#include "interp/code.h"
#include "interp/observer.h"

/* One call, shared by the lanes that made it together. */
typedef struct Frame {
    const Step *steps; /* Code.steps */
    const RoutineCode *code;
    struct Frame *caller; /* NULL for the kernel's */
    const Step *call;
    uint64_t serial;     /* greater in newer frames */
    LaneMask lanes;      /* those that have neither returned nor exited */
    uint32_t depth;      /* 0 for the kernel's */
    uint32_t base;       /* a local address */
    uint32_t stack_used; /* by the recursive calls down to this one */
    uint32_t taken;      /* the most that any lane has had from alloca */
    struct Frame *next_spare, *next_made;
    _Alignas(Lanes) uint8_t registers[];
} Frame;

/* Small enough to be passed in registers. */
typedef struct Strand {
    Frame *frame; /* NULL until the warp first runs */
    uint32_t pc;  /* the place in Code.steps */
    LaneMask lanes;
} Strand;

typedef struct ReadyStrand {
    Strand strand;
    uint64_t ticket; /* lower ones go first: a strand that gives way takes a new one */
} ReadyStrand;

typedef enum Wait {
    WAIT_FOR_MEMBERS, /* of a *.sync operation */
    WAIT_FOR_WARP,    /* a warp arrives at a barrier as a whole */
    WAIT_FOR_BLOCK,
    WAIT_FOR_CLUSTER,
} Wait;

typedef struct WaitingStrand {
    Strand strand;
    Wait wait;
    uint32_t barrier, expected_warps; /* no count is 0 */
    LaneMask votes;                   /* for bar.red */
} WaitingStrand;

typedef struct CtaState CtaState;

typedef struct WarpState {
    CtaState *cta;
    Warp *warp;
    Frame *kernel_frame;
    LaneMask alive;
    LaneMask arrived; /* at the cluster's barrier, since it last completed */
    uint32_t ready_count, waiting_count;
    uint32_t local_capacity;
    uint32_t turn_trips;    /* round polling loops, since other warps last ran */
    uint32_t selfish_trips; /* the same, in a row, while other lanes were ready */
    uint32_t selfish_turns; /* the same in turns, while the other half of its wavefront was */
    Pairing pairing;
    uint64_t ticket, last_ticket; /* the running strand's, and the highest */
    ReadyStrand ready[WARP_SIZE]; /* the last runs next */
    WaitingStrand waiting[WARP_SIZE];
    LaneMask members[WARP_SIZE]; /* by lane, for WAIT_FOR_MEMBERS */
} WarpState;

enum { BARRIER_COUNT = 16, MAX_WARPS = 64, REVIEW_INSTRUCTIONS = 1 << 16 };

typedef struct Barrier {
    uint64_t warps; /* those that have arrived */
    uint32_t arrivals, expected_warps;
    uint32_t threads, votes;
} Barrier;

struct CtaState {
    Cta cta;
    const Code *code;
    const Observer *observer;
    const atomic_bool *stop; /* never NULL */
    WarpState *warps;
    uint64_t live_warps;
    uint64_t contended_latches; /* hashed: those where lanes have had to give way to others of their warp */
    uint64_t frame_serial;
    uint64_t next_review; /* in Cta.warp_instructions */
    bool has_shown;       /* it has run a step that `shows` */
    uint32_t frames_in_use;
    Frame *made, **spare;   /* all frames; and by routine, those not in use */
    uint32_t busy_barriers; /* the others hold stale values */
    Barrier barriers[BARRIER_COUNT];
};

/* What the warp does after an instruction. Of two outcomes, the later prevails. */
typedef enum Outcome {
    GO_ON,
    TURN_OVER, /* let the other warps run */
    POLLED,    /* the same, and it may be waiting for another block */
    STOPPED,   /* by CtaState.stop, or by the reviewer */
    FAULTED,
} Outcome;

static inline CtaState *state_of(const Cta *cta)
{
    return (CtaState *)cta;
}

static inline bool is_stopped(const CtaState *cta)
{
    return atomic_load_explicit(cta->stop, memory_order_relaxed);
}

static inline const Step *step_of(Strand strand)
{
    return strand.frame->steps + strand.pc;
}

static inline Strand strand_at(Frame *frame, const Step *step, LaneMask lanes)
{
    return (Strand){frame, (uint32_t)(step - frame->steps), lanes};
}

static inline Strand part_of(Strand strand, LaneMask lanes)
{
    return (Strand){strand.frame, strand.pc, lanes};
}

/* Those lanes, at the next instruction. */
static inline Strand advanced(Strand strand, LaneMask lanes)
{
    return (Strand){strand.frame, strand.pc + 1, lanes};
}

/* The lanes of a strand that pass the guard of `step`, which has one. */
static inline LaneMask guarded_lanes(const Step *step, Strand strand)
{
    return strand.lanes &
           lanes_where((const Lanes *)(strand.frame->registers + step->guard), step->guard_negated);
}

static inline Lanes *strand_operand(const WarpState *warp, Strand strand, unsigned index)
{
    return lanes_at(warp->cta->code->constants, strand.frame->registers, step_of(strand)->places[index]);
}

/* Like strand_operand, also for the address of a variable, which it spells out in `scratch`. */
static inline Lanes *bound_operand(const WarpState *warp, Strand strand, unsigned index, Lanes *scratch)
{
    const Operand *operand = &step_of(strand)->instr->operands[index];
    if (operand->kind != OPERAND_VARIABLE && operand->kind != OPERAND_FRAME)
        return strand_operand(warp, strand, index);
    uint64_t base = operand->kind == OPERAND_FRAME
                        ? strand.frame->base
                        : warp->cta->cta.launch->variables[operand->variable->index];
    lanes_fill(scratch, operand->type, base + (uint64_t)operand->value);
    return scratch;
}

/* Calls one of the observer's hooks, if there is an observer and it has that one. */
#define NOTIFY(cta, hook, ...)                                                                               \
    do {                                                                                                     \
        const Observer *observer_ = (cta)->observer;                                                         \
        if (observer_ && observer_->hook)                                                                    \
            observer_->hook(observer_->self, __VA_ARGS__);                                                   \
    } while (0)

/* For NOTIFY: the event is made only if it is wanted. */
#define SITE(state, strand, active_lanes)                                                                    \
    (&(Site){(state)->warp, (strand).frame->code->routine, step_of(strand)->instr, (strand).frame,           \
             (strand).pc, (strand).frame->base, (strand).lanes, active_lanes, (state)->pairing})

/* ---- strands.c ---- */

/* Nothing happens to a strand with no lanes. */
void make_ready(WarpState *warp, Strand strand);
/* Takes the next strand off the ready list. */
Strand take_ready(WarpState *warp);
/* Readies `lanes` of a waiting strand at its next instruction. Follow with drop_woken. */
void wake(WarpState *warp, WaitingStrand *waiting, LaneMask lanes);
void drop_woken(WarpState *warp);
/* Readies a strand that has come round a polling loop, whose latch is `latch`. */
Outcome ready_after_poll(WarpState *warp, Strand strand, const Step *latch);

/* ---- frames.c ---- */

/* NULL after a fault. */
Frame *enter_kernel(WarpState *warp, LaneMask lanes);
Outcome call(WarpState *warp, Strand strand, LaneMask active);
Outcome extend_frame(WarpState *warp, Strand strand);
void return_to_caller(WarpState *warp, Strand strand);
void leave_all_frames(WarpState *warp, Strand strand);
/* Takes back the frames of a block that was abandoned. */
void reclaim_frames(CtaState *cta);
void free_frames(CtaState *cta);

/* ---- rendezvous.c, barrier.c and cluster_barrier.c ---- */

bool members_are_present(const WarpState *warp, Strand strand);
Outcome wait_for_members(WarpState *warp, Strand strand);
Outcome meet_members(WarpState *warp);
Outcome wait_at_barrier(WarpState *warp, Strand strand);
/* After lanes have exited, they are waited for no longer. */
void recheck_barriers(WarpState *warp);
Outcome use_cluster_barrier(WarpState *warp, Strand strand);
void recheck_cluster_barrier(struct Cluster *cluster);
bool waits_for_cluster(const CtaState *cta);
/* Raises that fault in the first of its threads. */
CtaStatus report_deadlock(CtaState *cta);

/* ---- step.c, run.c and wavefront.c ---- */

/* Takes the next of the ready strands, and gives it a frame if it has none. False after a fault. */
bool take_strand(WarpState *warp, Strand *strand);
/* Runs the strand's instruction, with its events, and leaves its lanes ready, waiting or exited. */
Outcome step_strand(WarpState *warp, Strand strand);
/* Finishes an access that has been announced, and that the observer allows only in some of its lanes. */
Outcome step_screened(WarpState *warp, Strand strand, LaneMask active, LaneMask allowed);
/* As step_strand, for the next of the ready strands. */
Outcome step_warp(WarpState *warp);
/* Runs the warp until it has no ready strand, or the outcome is not GO_ON. */
Outcome run_warp(WarpState *warp);
/* The same for the two halves of a wavefront, in lockstep. */
Outcome run_wavefront(WarpState *low, WarpState *high);
