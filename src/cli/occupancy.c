#include "cli/occupancy.h"

#include <argp.h>
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "cli/output_file.h"
#include "device/keys.h"
#include "report/occupancy_sheet.h"

enum {
    OPTION_DEVICE = 256,
    OPTION_BLOCK,
    OPTION_REGISTERS,
    OPTION_SHARED,
    OPTION_CARVEOUT,
    OPTION_BARRIERS,
    OPTION_JSON,
};

enum { DEFAULT_THREADS = 256, MOST_BARRIERS = 16, AXES = 3 };

/* Far past any device, and short of overflow. */
#define MOST_COUNT (UINT32_C(1) << 20)
#define MOST_BYTES (UINT64_C(1) << 40)

typedef struct Request {
    const char *device, *json_path;
    Dim3 block;
    BlockNeeds needs;
} Request;

/* Moves past the digits. False if there are none, or they are more than `most`. */
static bool take_count(char **text, uint32_t most, uint32_t *count)
{
    if (!isdigit((unsigned char)**text))
        return false;
    unsigned long long number = strtoull(*text, text, 10);
    *count = (uint32_t)number;
    return number <= most;
}

static uint32_t read_count(char *text, const char *option, uint32_t most, const char *unit,
                           struct argp_state *state)
{
    char *rest = text;
    uint32_t count = 0;
    if (!take_count(&rest, most, &count) || (*rest && strcmp(rest, unit) != 0))
        argp_error(state, "%s must be a whole number from 0 to %u, not '%s'", option, most, text);
    return count;
}

static Dim3 read_block(char *text, struct argp_state *state)
{
    uint32_t sizes[AXES] = {1, 1, 1};
    char *rest = text;
    for (unsigned axis = 0; axis < AXES && take_count(&rest, MOST_COUNT, &sizes[axis]); axis++, rest++) {
        Dim3 block = {sizes[0], sizes[1], sizes[2]};
        if (!*rest && dim3_volume(block) && dim3_volume(block) <= MOST_COUNT)
            return block;
        if (!*rest || !strchr("xX,", *rest))
            break;
    }
    argp_error(state, "--block must be from 1 to %u threads, as in 256 or 16x16, not '%s'", MOST_COUNT, text);
    return (Dim3){0};
}

static error_t parse_option(int key, char *value, struct argp_state *state)
{
    Request *request = state->input;
    BlockNeeds *needs = &request->needs;
    switch (key) {
    case OPTION_DEVICE: request->device = value; return 0;
    case OPTION_JSON: request->json_path = value; return 0;
    case OPTION_BLOCK: request->block = read_block(value, state); return 0;
    case OPTION_REGISTERS:
        needs->registers = read_count(value, "--registers", MOST_COUNT, "", state);
        return 0;
    case OPTION_BARRIERS:
        needs->barriers = read_count(value, "--barriers", MOST_BARRIERS, "", state);
        return 0;
    case OPTION_CARVEOUT:
        needs->carveout_percent = (int)read_count(value, "--carveout", 100, "%", state);
        return 0;
    case OPTION_SHARED:
        if (!read_size(value, &needs->shared_bytes) || needs->shared_bytes > MOST_BYTES)
            argp_error(state, "--shared must be a size, as in 4096 or 48K, not '%s'", value);
        return 0;
    case ARGP_KEY_ARG:
        argp_error(
            state,
            "'%s' is not an option; describe a block, as in --device a100 --block 256 --registers 40, or "
            "see a program's kernels with 'softwarp profile'",
            value);
        return 0;
    default: return ARGP_ERR_UNKNOWN;
    }
}

static const struct argp parser = {
    .options =
        (const struct argp_option[]){
            {"device", OPTION_DEVICE, "NAME|FILE", .doc = "the device (default " DEFAULT_DEVICE ")"},
            {"block", OPTION_BLOCK, "N|XxY[xZ]", .doc = "threads in a block (default 256)"},
            {"block-size", .flags = OPTION_ALIAS},
            {"threads", .flags = OPTION_ALIAS},
            {"registers", OPTION_REGISTERS, "N", .doc = "registers for each thread (default: left out)"},
            {"regs", .flags = OPTION_ALIAS},
            {"shared", OPTION_SHARED, "SIZE",
             .doc = "shared memory for each block, static and dynamic: 4096, 48K"},
            {"shared-memory", .flags = OPTION_ALIAS},
            {"smem", .flags = OPTION_ALIAS},
            {"carveout", OPTION_CARVEOUT, "PERCENT",
             .doc = "the share of the most shared memory that the kernel prefers"},
            {"barriers", OPTION_BARRIERS, "N", .doc = "named barriers that a block uses"},
            {"json", OPTION_JSON, "FILE",
             .doc = "also write the answer as JSON; - is stdout, in place of the text"},
            {0},
        },
    .parser = parse_option,
    .doc =
        "Tell how many blocks and warps a multiprocessor holds, what limits them, and what would raise that."
        "\vThe exit status is 1 if the device cannot run such a block.",
};

static Request parse_request(int argc, char **argv)
{
    const char *device = getenv("SOFTWARP_DEVICE");
    Request request = {
        .device = device && *device ? device : DEFAULT_DEVICE,
        .block = {DEFAULT_THREADS, 1, 1},
        .needs.carveout_percent = NO_CARVEOUT_PREFERENCE,
    };
    argp_parse(&parser, argc, argv, 0, NULL, &request);
    request.needs.threads = (uint32_t)dim3_volume(request.block);
    return request;
}

static Status write_json(Arena *arena, const Request *request, const Device *device)
{
    OutputFile json;
    Status status = output_reserve(arena, request->json_path, &json);
    if (status == STATUS_OK)
        status = output_begin(&json);
    if (status != STATUS_OK)
        return status;
    return output_finish(&json, write_occupancy_json(json.stream, device, request->needs));
}

int occupancy_main(Arena *arena, int argc, char **argv)
{
    Request request = parse_request(argc, argv);
    Device device;
    Error error;
    if (!device_find(request.device, &device, &error))
        return complain(STATUS_USAGE, "%s", error.message);
    Dim3 block = request.block, most = device.max_block;
    if (request.needs.threads <= device.threads_per_block &&
        (block.x > most.x || block.y > most.y || block.z > most.z))
        return complain(STATUS_FAILED, "%s cannot run this block: its shape must lie within %ux%ux%u",
                        device.name, most.x, most.y, most.z);
    Status status = request.json_path ? write_json(arena, &request, &device) : STATUS_OK;
    if (status != STATUS_OK)
        return status;
    if (!request.json_path || strcmp(request.json_path, "-") != 0)
        print_occupancy(arena, stdout, &device, request.needs);
    status = finish_output();
    const char *why = describe_impossibility(arena, &device, request.needs);
    if (why)
        return complain(STATUS_FAILED, "%s cannot run this block: %s", device.name, why);
    return status;
}
