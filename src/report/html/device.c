#include "device/keys.h"
#include "device/peaks.h"
#include "report/hardware.h"
#include "report/html/packing.h"
#include "report/standing.h"

static json_t *pack_groups(Arena *arena, const Device *device)
{
    Groups groups = groups_of(device);
    json_t *array = json_array();
    for (uint32_t i = 0; i < groups.count; i++)
        array = with_item(array, json_pack("{so si}", "name",
                                           pack_text(arena, arena_format(arena, "%s %u", groups.name, i)),
                                           "sms", (int)sms_in_group(device, groups, i)));
    return array;
}

static json_t *pack_size(uint64_t bytes)
{
    return bytes ? json_string(show_size(bytes).text) : json_null();
}

static json_t *pack_sm(const Device *device)
{
    json_t *units = json_array();
    Units all = units_of(device);
    for (const Unit *unit = all.of; unit != all.of + UNIT_KINDS; unit++)
        if (unit->count)
            units = with_item(units, json_pack("[si]", unit->name, (int)unit->count));
    // clang-format off
    return json_pack("{si si si si si so so}",
                     "schedulers", (int)device->schedulers,
                     "warps", (int)device->warps_per_sm,
                     "blocks", (int)device->blocks_per_sm,
                     "registers", (int)device->registers_per_sm,
                     "sharedBytes", (int)device->shared_per_sm,
                     "l1", pack_size(device->l1_bytes),
                     "units", units);
    // clang-format on
}

json_t *pack_device(Arena *arena, const Device *device)
{
    Peaks peaks = peaks_of(device);
    Pace pace = device_pace(device);
    // clang-format off
    return json_pack("{so so so si ss ss ss si si sb si si so so so so sf so si so s{sf sf sf} sf}",
                     "name", pack_text(arena, device->name),
                     "product", pack_text(arena, device->product),
                     "generation", pack_text(arena, device->generation),
                     "year", (int)device->year,
                     "standing", standing_phrase(arena, standing_of(device)),
                     "smWord", sm_word(device),
                     "warpWord", warp_word(device),
                     "lanes", (int)device->lanes,
                     "issueCycles", (int)(divide_up(pace.issue_cycles, device->issue_width)),
                     "movesSectors", moves_sectors(device),
                     "smCount", (int)device->sm_count,
                     "smsPerTpc", (int)device->sms_per_tpc,
                     "groups", pack_groups(arena, device),
                     "sm", pack_sm(device),
                     "l2", pack_size(device->l2_bytes),
                     "l3", pack_size(device->l3_bytes),
                     "memoryBytes", (double)device->memory_bytes,
                     "memoryType", pack_text(arena, device->memory_type),
                     "controllers", (int)memory_controllers(device),
                     "hostLink", pack_text(arena, device->host_link.name),
                     "peaks", "FP32", peaks.fp32, "FP64", peaks.fp64, "tensor", peaks.tensor,
                     "bandwidth", peaks.memory);
    // clang-format on
}
