#include "report/hardware.h"

#include "base/bits.h"

Banks banks_of(const Device *device)
{
    uint32_t count = device->banking == BANKING_HALF_WARP ? 16 : 32;
    uint32_t width = device->banking == BANKING_WIDE ? 8 : 4;
    return (Banks){count, width, count * width};
}

bool moves_sectors(const Device *device)
{
    return device->coalescing == COALESCING_PARTS || device->coalescing == COALESCING_SECTORS;
}

const char *warp_word(const Device *device)
{
    return device->coalescing == COALESCING_WAVEFRONT ? "wavefront" : "warp";
}

const char *sm_word(const Device *device)
{
    return device->vendor == VENDOR_AMD ? "CU" : "SM";
}

Groups groups_of(const Device *device)
{
    enum { MOST_DRAWN = 64 };
    uint32_t tpcs = divide_up(device->sm_count, device->sms_per_tpc);
    if (device->clusters)
        return (Groups){*device->cluster_name ? device->cluster_name : "GPC", MIN(device->clusters, tpcs),
                        tpcs};
    return tpcs <= MOST_DRAWN ? (Groups){"TPC", tpcs, tpcs} : (Groups){"group", 1, tpcs};
}

static uint32_t sms_before(const Device *device, Groups groups, uint32_t index)
{
    uint32_t tpcs = groups.tpcs / groups.count * index + MIN(index, groups.tpcs % groups.count);
    return MIN(tpcs * device->sms_per_tpc, device->sm_count);
}

uint32_t sms_in_group(const Device *device, Groups groups, uint32_t index)
{
    return sms_before(device, groups, index + 1) - sms_before(device, groups, index);
}

Units units_of(const Device *device)
{
    return (Units){{
        {"FP32 (cores)", device->fp32_units},
        {"FP64", device->fp64_units},
        {"Integer", device->integer_units},
        {"Special function", device->special_units},
        {"Load/store", device->load_store_units},
        {device->vendor == VENDOR_AMD ? "Matrix cores" : "Tensor cores", device->tensor_cores},
    }};
}
