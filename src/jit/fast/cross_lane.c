/* Votes and shuffles among lanes that are known to be all here: the block's start has tested that. */
#include "jit/fast/codegen.h"
#include "jit/llvm/x86.h"

static Ref voters(const FastEmitter *f, const Operation *op, unsigned operand)
{
    Ref holds = ll_to_mask(f->b, value_lanes(f->emitter.rows, &op->operands[operand]));
    return op->instr->operands[operand].negated ? ll_not(f->b, holds) : holds;
}

/* The votes of coherence.c are among the active lanes. For a whole warp, on the comparison that has just been
 * made, they need no mask. */
static Ref vote_by_scalars(const FastEmitter *f, const Operation *op)
{
    const Operand *predicate = &op->instr->operands[1];
    const Compared *compared = &f->compared;
    Mode mode = op->instr->mode;
    bool is_whole = LLVMIsAConstantInt(op->active) && LLVMConstIntGetZExtValue(op->active) == ALL_LANES;
    if (!compared->reg || predicate->kind != OPERAND_REGISTER || predicate->index != compared->reg->index ||
        !is_whole || (mode != MODE_ALL && mode != MODE_ANY) || !(op->instr->flags & FLAG_SYNTHETIC))
        return NULL;
    Ref same = (mode == MODE_ALL) != predicate->negated ? compared->holds_for_all : compared->holds_for_none;
    return mode == MODE_ALL ? same : ll_not(f->b, same);
}

static bool emit_vote(const FastEmitter *f, Operation *op)
{
    const Builder *b = f->b;
    if (!shape_is_uniform(&op->operands[2].shape))
        return false;
    if ((op->operands[0].base[0] = vote_by_scalars(f, op)))
        return true;
    Ref members = ll_and(b, op->active, op->operands[2].base[0]), ayes = ll_and(b, members, voters(f, op, 1));
    Ref all = ll_compare(b, LLVMIntEQ, ayes, members);
    Ref *result = &op->operands[0].base[0];
    switch (op->instr->mode) {
    case MODE_ALL: *result = all; break;
    case MODE_ANY: *result = ll_is_nonzero(b, ayes); break;
    case MODE_UNI: *result = ll_or(b, all, ll_is_zero(b, ayes)); break;
    default: *result = ayes;
    }
    return true;
}

/* The lane that `lane` reads, or -1 if that is out of its range. */
static int shuffle_source(Mode mode, int lane, uint64_t b, uint64_t c)
{
    int distance = (int)(b & 31), segment = (int)(c >> 8 & 31);
    int lowest = lane & segment, limit = lowest | ((int)(c & 31) & ~segment);
    switch (mode) {
    case MODE_UP: return lane - distance >= limit ? lane - distance : -1;
    case MODE_DOWN: return lane + distance <= limit ? lane + distance : -1;
    case MODE_BFLY: return (lane ^ distance) <= limit ? lane ^ distance : -1;
    default: return (lowest | (distance & ~segment)) <= limit ? lowest | (distance & ~segment) : -1;
    }
}

/* The same for all lanes, where b or c is known only at run time. */
static bool shuffle_at_run_time(const FastEmitter *f, Operation *op, Ref offered)
{
    const Builder *b = f->b;
    Mode mode = op->instr->mode;
    Ref lane = ll_ramp(b->i32, WARP_SIZE, 0, 1), last = ll_like(lane, WARP_SIZE - 1);
    Ref c = value_lanes(f->emitter.rows, &op->operands[4]);
    Ref distance = ll_and(b, value_lanes(f->emitter.rows, &op->operands[3]), last);
    Ref segment = ll_and(b, ll_lshr(b, c, ll_like(c, 8)), last), within = ll_xor(b, segment, last);
    Ref lowest = ll_and(b, lane, segment), limit = ll_or(b, lowest, ll_and(b, c, within));
    Ref source = mode == MODE_UP     ? ll_sub(b, lane, distance)
                 : mode == MODE_DOWN ? ll_add(b, lane, distance)
                 : mode == MODE_BFLY ? ll_xor(b, lane, distance)
                                     : ll_or(b, lowest, ll_and(b, distance, within));
    Ref is_valid = ll_compare(b, mode == MODE_UP ? LLVMIntSGE : LLVMIntSLE, source, limit);
    op->operands[1].lanes = is_valid;
    return (op->operands[0].lanes = ll_permute(b, offered, ll_select(b, is_valid, source, lane)));
}

static bool emit_shuffle(const FastEmitter *f, Operation *op)
{
    const Builder *b = f->b;
    Value *result = &op->operands[0], *in_range = &op->operands[1];
    const Value *lane = &op->operands[3], *limits = &op->operands[4];
    bool is_broadcast = result->shape.kind == SHAPE_LINEAR;

    /* As in the interpreter, a lane that is not taking part gives zero. */
    Ref lanes = value_lanes(f->emitter.rows, &op->operands[2]);
    Ref offered = ll_select(b, ll_from_mask(b, op->active), lanes, ll_like(lanes, 0));
    if (is_broadcast) {
        result->base[0] = ll_extract(b, offered, ll_and(b, lane->base[0], ll_i32(b, WARP_SIZE - 1)));
        in_range->base[0] = ll_const(b->i1, 1);
        return true;
    }
    if (!shape_is_constant(&lane->shape) || !shape_is_constant(&limits->shape))
        return shuffle_at_run_time(f, op, offered);
    unsigned from[WARP_SIZE];
    LaneMask valid = 0;
    FOR_ALL_LANES (i) {
        int source = shuffle_source(op->instr->mode, (int)i, lane->shape.ones, limits->shape.ones);
        from[i] = source < 0 ? i : (unsigned)source;
        valid |= (LaneMask)(source >= 0) << i;
    }
    result->lanes = ll_shuffle(b, offered, NULL, from, WARP_SIZE);
    in_range->lanes = ll_from_mask(b, ll_i32(b, valid));
    return true;
}

/* The barrier has been passed, and the engine has counted for its reduction. */
static bool emit_barrier_result(const FastEmitter *f, Operation *op)
{
    const Builder *b = f->b;
    Ref yes = ll_load(b, b->i32, STATE_FIELD(f, released.yes), 4);
    Ref arrived = ll_load(b, b->i32, STATE_FIELD(f, released.arrived), 4);
    Reduction how = op->instr->reduction;
    if (op->instr->destination_count)
        op->operands[0].base[0] = how == REDUCE_POPC ? yes
                                  : how == REDUCE_OR ? ll_is_nonzero(b, yes)
                                                     : ll_compare(b, LLVMIntEQ, yes, arrived);
    return true;
}

bool emit_cross_lane(FastEmitter *f, Operation *op)
{
    switch (op->instr->op) {
    case OP_ACTIVEMASK: op->operands[0].base[0] = op->active; return true;
    case OP_BAR_WARP: return true;
    case OP_BAR: return emit_barrier_result(f, op);
    case OP_VOTE: return emit_vote(f, op);
    case OP_SHFL: return emit_shuffle(f, op);
    default: return false;
    }
}
