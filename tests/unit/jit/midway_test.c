/* Blocks that the interpreter begins, and what a reviewer may do with them. */
#include <stdio.h>

#include "interp/midway.h"
#include "interp/rig.h"
#include "jit/jit.h"

/* Adds 3 t to %r0, 50,000 times. */
#define LONG_LOOP(inside)                                                                                    \
    "mov.u32 %r0, 0; mov.u32 %r1, 0; again: mad.lo.u32 %r0, %t, 3, %r0; add.u32 %r1, %r1, 1;" inside         \
    "setp.lt.u32 %p0, %r1, 50000; @%p0 bra again;"

typedef struct Seen {
    Engine *general;
    unsigned reviews;
    bool was_unseen;
} Seen;

static Rig *interpreted(const char *functions, const char *body, Reviewer reviewer)
{
    Rig *rig = rig_with_functions(functions, body, 40);
    rig->launch.reviewer = reviewer;
    rig->cta = rig->engine->create(rig->engine, &rig->launch);
    rig->engine->start(rig->cta, 0);
    return rig;
}

static bool stop(void *self, Cta *cta)
{
    ((Seen *)self)->was_unseen = cta_is_unseen(cta);
    return false;
}

static bool is_unseen_after(const char *start)
{
    char body[512];
    snprintf(body, sizeof body, "%s %s st.global.u32 [%%own], %%r0;", start, LONG_LOOP(""));
    Seen seen = {0};
    Rig *rig = interpreted("", body, (Reviewer){stop, &seen});
    assert_int_equal(rig->engine->resume(rig->cta), CTA_SUSPENDED);
    rig_free(rig);
    return seen.was_unseen;
}

TEST(a_block_is_unseen_until_it_changes_something_outside_itself)
{
    assert_true(is_unseen_after("ld.global.u32 %r2, [%own];"));
    assert_true(is_unseen_after(
        ".shared .u32 s; st.shared.u32 [s], %t; atom.shared.add.u32 %r2, [s], 1; bar.sync 0;"));
    assert_true(is_unseen_after(".local .u32 l; st.local.u32 [l], %t;"));
    assert_true(is_unseen_after("setp.eq.u32 %p1, %t, 99; @%p1 st.global.u32 [%own], 1;"));
    assert_false(is_unseen_after("setp.eq.u32 %p1, %t, 7; @%p1 st.global.u32 [%own], 1;"));
    assert_false(is_unseen_after("st.u32 [%own], 1;"));
    assert_false(is_unseen_after("red.global.add.u32 [%out], 1;"));
}

static bool move_on(void *self, Cta *cta)
{
    Seen *seen = self;
    seen->reviews++;
    cta_continue_in(cta, seen->general);
    return true;
}

static void expect_after_moving(const char *functions, const char *body)
{
    Seen seen = {0};
    Error error;
    Rig *rig = interpreted(functions, body, (Reviewer){move_on, &seen});
    seen.general = softwarp_jit_compile(&(JitRequest){rig->program, .general_only = true}, &error);
    assert_non_null(seen.general);
    assert_int_equal(rig_run(rig), FAULT_NONE);
    assert_true(seen.reviews > 1);
    for (uint32_t t = 0; t < 40; t++)
        assert_int_equal(rig->out[t], 150000 * t);
    seen.general->release(seen.general);
    rig_free(rig);
}

TEST(a_block_goes_on_in_the_general_form_while_warps_wait_at_a_barrier)
{
    expect_after_moving("", LONG_LOOP("bar.sync 0;") "st.global.u32 [%own], %r0;");
}

TEST(a_block_goes_on_in_the_general_form_within_a_divergent_call)
{
    expect_after_moving(
        ".func (.reg .u32 %r0) sum(.reg .u32 %t) { .reg .u32 %r1; .reg .pred %p0;" LONG_LOOP("") "ret; }",
        "mul.lo.u32 %r2, %t, 150000; setp.gt.u32 %p1, %t, 9; @%p1 call (%r2), sum, (%t);"
        "st.global.u32 [%own], %r2;");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_block_is_unseen_until_it_changes_something_outside_itself),
        cmocka_unit_test(a_block_goes_on_in_the_general_form_while_warps_wait_at_a_barrier),
        cmocka_unit_test(a_block_goes_on_in_the_general_form_within_a_divergent_call),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
