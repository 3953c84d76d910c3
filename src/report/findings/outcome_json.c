/* The JSON report of a check. docs/reports.md gives its schema. */
#include "report/findings/outcome.h"
#include "report/json_values.h"

static json_t *with_place(json_t *object, Arena *arena, const Place *place)
{
    object = with_member(object, "file", pack_text(arena, place ? place->file : NULL));
    return with_member(object, "line", place ? json_integer(place->line) : json_null());
}

static json_t *pack_stack(Arena *arena, Stack stack)
{
    json_t *array = json_array();
    VEC_FOR_EACH (place, stack)
        array = with_item(array, with_place(json_object(), arena, place));
    return array;
}

static json_t *pack_witness(Arena *arena, const Witness *witness)
{
    // clang-format off
    json_t *object = json_pack("{so so so so so}",
                               "text", pack_text(arena, witness->text),
                               "kernel", pack_text(arena, witness->kernel),
                               "block", witness->has_thread ? pack_shape(witness->block) : json_null(),
                               "thread", witness->has_thread ? pack_shape(witness->thread) : json_null(),
                               "stack", pack_stack(arena, witness->stack));
    // clang-format on
    return with_place(object, arena, users_place(witness->stack));
}

json_t *pack_finding(Arena *arena, const Finding *finding)
{
    json_t *witnesses = json_array();
    VEC_FOR_EACH (witness, finding->witnesses)
        witnesses = with_item(witnesses, pack_witness(arena, witness));
    json_t *object = json_pack("{ss so}", "kind", kind_info[finding->kind].name, "kernel",
                               pack_text(arena, finding->kernel));
    object = with_place(object, arena, finding_place(finding));
    object = with_member(object, "count", json_integer((json_int_t)finding->count));
    object = with_member(object, "title", pack_text(arena, finding->title));
    object = with_member(object, "cause", pack_text(arena, finding->cause));
    object = with_member(object, "array", pack_text(arena, finding->array));
    object = with_member(object, "index", finding->has_index ? json_integer(finding->index) : json_null());
    object = with_member(object, "witnesses", witnesses);
    return with_member(object, "also", pack_stack(arena, finding->also));
}

json_t *pack_findings(Arena *arena, Findings findings)
{
    json_t *array = json_array();
    VEC_FOR_EACH (finding, findings)
        array = with_item(array, pack_finding(arena, finding));
    return array;
}

bool write_outcome_json(Arena *arena, FILE *out, const CheckOutcome *outcome, const char *device)
{
    // clang-format off
    return write_json(out, json_pack("{si so s[] so so si sI so}",
                                     "format", REPORT_FORMAT,
                                     "device", pack_text(arena, device),
                                     "launches",
                                     "findings", pack_findings(arena, outcome->findings),
                                     "warnings", pack_findings(arena, outcome->warnings),
                                     "suppressed", (int)outcome->suppressed,
                                     "checked_launches", (json_int_t)outcome->launches,
                                     "incomplete", pack_text(arena, outcome->shortfall)));
    // clang-format on
}
