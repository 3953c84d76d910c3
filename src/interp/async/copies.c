/* cp.async, its bulk forms, and st.async. */
#include "interp/async/copies.h"

#include <string.h>

#include "interp/access.h"
#include "interp/alu/lanewise.h"
#include "interp/async/mbarrier.h"
#include "interp/fault.h"
#include "interp/observer.h"
#include "interp/ops.h"

enum { TO, FROM, SIZE, SOURCE_SIZE };
enum { BULK_MBARRIER = SOURCE_SIZE };

static uint8_t *locate_for(const Issuer *issuer, Extent extent)
{
    return locate_extent(issuer->warp, issuer->instr, issuer->lane, extent);
}

uint8_t *locate_bulk(const Issuer *issuer, Extent extent)
{
    announce_delegation(&(Delegation){issuer->warp, issuer->instr, issuer->lane, extent.space,
                                      extent.is_written, extent.address, extent.bytes, issuer->mbarrier.block,
                                      issuer->mbarrier.word});
    return locate_for(issuer, extent);
}

/* Sets how much each lane reads, and returns those that read anything. */
LANE_INLINE LaneMask limit_reads(WarpCopy *copy, const Operand *limit, const Lanes *limits)
{
    if (limit->kind == OPERAND_NONE) {
        memset(copy->read, (int)copy->bytes, sizeof copy->read);
        return copy->lanes;
    }
    uint32_t bytes = copy->bytes;
    if (limit->type == TYPE_PRED) {
        LaneMask reading = ~limits->mask;
        FOR_ALL_LANES (lane)
            copy->read[lane] = (uint8_t)(has_lane(reading, lane) ? bytes : 0);
        return reading & copy->lanes;
    }
    FOR_VECTOR_LANES (lane)
        copy->read[lane] = (uint8_t)MIN(limits->u32[lane], bytes);
    return LANES_WHERE(lane, limits->u32[lane]) & copy->lanes;
}

static bool locate_each(WarpCopy *copy, Issuer issuer, const Lanes *to, const Lanes *from)
{
    FOR_EACH_LANE (lane, copy->lanes) {
        issuer.lane = (unsigned)lane;
        Extent target = {SPACE_SHARED, to->u64[lane], copy->bytes, copy->bytes, true};
        Extent source = {SPACE_GLOBAL, from->u64[lane], copy->read[lane], copy->bytes, false};
        if (!(copy->to[lane] = locate_for(&issuer, target)) ||
            (source.bytes && !(copy->from[lane] = locate_for(&issuer, source))))
            return false;
    }
    return true;
}

WARP_WIDE static bool copy_small(const Instr *instr, Lanes *const *operands, LaneMask active, Warp *warp)
{
    Issuer issuer = {warp, instr, .lane = first_lane(active)};
    WarpCopy *copy = backlog_add_small(&issuer);
    if (!copy)
        return false;
    copy->lanes = active;
    copy->bytes = (uint32_t)instr->operands[SIZE].value;
    LaneMask reading = limit_reads(copy, &instr->operands[SOURCE_SIZE], operands[SOURCE_SIZE]);
    Lanes to, from;
    find_addresses(&to, addressing_in(SPACE_SHARED, &instr->operands[TO]), operands[TO]);
    find_addresses(&from, addressing_in(SPACE_GLOBAL, &instr->operands[FROM]), operands[FROM]);
    Access targets, sources;
    if (reading && locate_together(&targets, warp->cta, SPACE_SHARED, &to, active, copy->bytes) &&
        locate_together(&sources, warp->cta, SPACE_GLOBAL, &from, reading, copy->bytes)) {
        memcpy((void *)copy->to, targets.words, sizeof copy->to);
        memcpy((void *)copy->from, sources.words, sizeof copy->from);
        FOR_EACH_LANE (lane, reading) /* as on a GPU, the bytes travel while the kernel works */
            __builtin_prefetch(copy->from[lane]);
    } else if (!locate_each(copy, issuer, &to, &from)) {
        copy->lanes = 0;
        return false;
    }
    announce_movement(warp, (Movement){SPACE_GLOBAL, false, copy->bytes, reading, from.u64});
    announce_movement(warp, (Movement){SPACE_SHARED, true, copy->bytes, active, to.u64});
    return true;
}

static bool commit_group(const Instr *instr, Lanes *const *operands, LaneMask active, Warp *warp)
{
    (void)operands;
    return backlog_commit(&(Issuer){warp, instr, .lane = first_lane(active)}, active);
}

static bool wait_for_groups(const Instr *instr, Lanes *const *operands, LaneMask active, Warp *warp)
{
    if (instr->mode == MODE_ALL && !commit_group(instr, operands, active, warp))
        return false;
    backlog_wait(&(Issuer){warp, .instr = instr}, active, (uint32_t)instr->operands[0].value);
    return true;
}

uint64_t address_in_peer(uint64_t address, uint32_t peer)
{
    return peer ? (address & BLOCK_SHARED_MASK) | (uint64_t)peer << PEER_SHIFT : address;
}

bool signal_bytes(const Issuer *issuer, uint32_t bytes)
{
    return !issuer->mbarrier.word || backlog_add(issuer, (Piece){.kind = PIECE_SIGNAL, .bytes = bytes});
}

bool issue_bulk_copies(const Instr *instr, Lanes *const *operands, LaneMask active, Warp *warp,
                       unsigned mbarrier, BulkCopy *copy)
{
    FOR_EACH_LANE (lane, active) {
        Issuer issuer = {warp, instr, .lane = (unsigned)lane};
        uint32_t peers = instr->flags & FLAG_MULTICAST ? operands[mbarrier + 1]->u32[lane] << 1 : 1;
        FOR_EACH_BIT (peer, peers) {
            if (instr->operands[mbarrier].kind &&
                !locate_mbarrier(
                    &issuer, instr->space,
                    address_in_peer(lane_address(instr, operands, mbarrier, instr->space, issuer.lane),
                                    (uint32_t)peer)))
                return false;
            if (!copy(&issuer, operands, (uint32_t)peer))
                return false;
        }
    }
    return true;
}

static bool add_bulk_copy(const Issuer *issuer, Lanes *const *operands, uint32_t peer)
{
    const Instr *instr = issuer->instr;
    Space source = instr->flags & FLAG_FROM_SHARED ? SPACE_SHARED : SPACE_GLOBAL;
    uint32_t bytes = operands[SIZE]->u32[issuer->lane];
    if (bytes % BULK_ALIGNMENT)
        return raise_fault(issuer->warp, instr, issuer->lane, FAULT_ILLEGAL_INSTRUCTION);
    if (!bytes)
        return true;
    uint64_t to = address_in_peer(lane_address(instr, operands, TO, instr->space, issuer->lane), peer);
    uint64_t from = lane_address(instr, operands, FROM, source, issuer->lane);
    Piece piece = {locate_bulk(issuer, (Extent){instr->space, to, bytes, BULK_ALIGNMENT, true}),
                   .from = locate_bulk(issuer, (Extent){source, from, bytes, BULK_ALIGNMENT, false}),
                   .bytes = bytes, .reduction = instr->reduction, .type = instr->type};
    return piece.to && piece.from && backlog_add(issuer, piece) && signal_bytes(issuer, bytes);
}

static bool copy_bulk(const Instr *instr, Lanes *const *operands, LaneMask active, Warp *warp)
{
    return issue_bulk_copies(instr, operands, active, warp, BULK_MBARRIER, add_bulk_copy);
}

static bool add_store(const Issuer *issuer, Lanes *const *operands, uint32_t peer)
{
    (void)peer;
    const Instr *instr = issuer->instr;
    unsigned bytes = instr_access_bytes(instr);
    Extent extent = {instr->space, lane_address(instr, operands, TO, instr->space, issuer->lane), bytes,
                     bytes, true};
    Piece piece = {locate_bulk(issuer, extent), .bytes = bytes, .kind = PIECE_VALUE,
                   .reduction = instr->reduction, .type = instr->type};
    for (size_t i = 0; i < instr->vector; i++) {
        uint64_t value = lane_get(operands[1 + i], instr->type, issuer->lane);
        memcpy(piece.value + i * type_bytes(instr->type), &value, type_bytes(instr->type));
    }
    return piece.to && backlog_add(issuer, piece) && signal_bytes(issuer, bytes);
}

static bool store_later(const Instr *instr, Lanes *const *operands, LaneMask active, Warp *warp)
{
    return issue_bulk_copies(instr, operands, active, warp, instr->operand_count - 1U, add_store);
}

WarpOp *async_op_for(const Instr *instr)
{
    switch (instr->op) {
    case OP_CP_ASYNC: return copy_small;
    case OP_CP_BULK: return copy_bulk;
    case OP_CP_TENSOR: return copy_tensor;
    case OP_ST_ASYNC: return instr_access_bytes(instr) <= PIECE_VALUE_BYTES ? store_later : NULL;
    case OP_ASYNC_COMMIT: return commit_group;
    case OP_ASYNC_WAIT: return wait_for_groups;
    case OP_ASYNC_ARRIVE: return arrive_after_copies;
    case OP_MBARRIER: return use_mbarrier;
    case OP_TENSORMAP_REPLACE: return replace_in_tensor_map;
    default: return copy_tensor_map;
    }
}
