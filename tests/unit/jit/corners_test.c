/* Valid PTX that compilers seldom write, and on which a shortcut of the JIT's could show. */
#include "interp/rig.h"
#include "interp/warp_op.h"
#include "ir/edit.h"

#define STORE "st.global.u32 [%own], %r0;"

/* Infinity times zero is a negative NaN on x86, and 0x7fffffff on a GPU. */
TEST(xorsign_sees_the_sign_of_the_canonical_nan)
{
    EXPECT_OUT(rig_create("ld.global.f32 %f0, [%own]; mul.rn.f32 %f1, %f0, 0f7f800000;"
                          "min.xorsign.abs.f32 %r0, %f1, 0f3f800000;" STORE,
                          32),
               32, 0x3f800000);
}

/* Every exponent with both signs: first with a fraction of zero, then with a scattered one. */
static uint32_t sample_float(uint32_t t)
{
    return t << 23 | (t < 512 ? 0 : t * 2654435761U >> 9);
}

static void expect_interpreters_bits(const char *body, Opcode op)
{
    enum { THREADS = 1024 };
    Rig *rig = rig_create(body, THREADS);
    for (uint32_t t = 0; t < THREADS; t++)
        rig->out[t] = sample_float(t);
    assert_int_equal(rig_run(rig), FAULT_NONE);
    uint32_t compared = 0;
    FOR_EACH_INSTR (instr, &program_kernel(rig->program)->function) {
        for (uint32_t t = 0; instr->op == op && t < THREADS; t++, compared++) {
            Lanes d, a;
            lanes_fill(&a, TYPE_F32, sample_float(t));
            warp_op_for(instr)(instr, (Lanes *[]){&d, &a}, ALL_LANES, NULL);
            assert_int_equal(rig->out[t], d.u32[0]);
        }
    }
    assert_int_equal(compared, THREADS);
    rig_free(rig);
}

TEST(approximations_give_the_interpreters_bits)
{
    expect_interpreters_bits("ld.global.f32 %f0, [%own]; lg2.approx.f32 %r0, %f0;" STORE, OP_LG2);
    expect_interpreters_bits("ld.global.f32 %f0, [%own]; lg2.approx.ftz.f32 %r0, %f0;" STORE, OP_LG2);
    expect_interpreters_bits("ld.global.f32 %f0, [%own]; ex2.approx.f32 %r0, %f0;" STORE, OP_EX2);
    expect_interpreters_bits("ld.global.f32 %f0, [%own]; ex2.approx.ftz.f32 %r0, %f0;" STORE, OP_EX2);
}

TEST(an_atomic_on_a_local_variable_faults)
{
    const char *body = ".local .u32 x; cvta.local.u64 %d0, x; atom.add.u32 %r0, [%d0], 1;" STORE;
    assert_int_equal(fault_of(rig_create(body, 32)).kind, FAULT_INVALID_ADDRESS_SPACE);
    body = ".local .u32 x; cvta.local.u64 %d0, x; red.add.u32 [%d0], 1;";
    assert_int_equal(fault_of(rig_create(body, 32)).kind, FAULT_INVALID_ADDRESS_SPACE);
}

TEST(one_variable_can_be_both_argument_and_result)
{
    const char *swap = ".func (.param .b32 y[2]) swap(.param .b32 x[2]) { .reg .b32 v;"
                       "ld.param.b32 v, [x]; st.param.b32 [y+4], v;"
                       "ld.param.b32 v, [x+4]; st.param.b32 [y], v; ret; }";
    const char *body = "{ .param .b32 a[2]; st.param.b32 [a], 99; st.param.b32 [a+4], %t;"
                       "call (a), swap, (a); ld.param.b32 %r0, [a]; }" STORE;
    EXPECT_OUT(rig_with_functions(swap, body, 32), 32, t);
}

/* Words 0 and 512 compete for one of the worker's sums. */
TEST(additions_that_wait_arrive_by_the_end_of_the_launch)
{
    Rig *rig =
        rig_create("and.b32 %r0, %t, 1; mad.wide.u32 %d0, %r0, 2048, %out; red.global.add.u32 [%d0], %t;"
                   "atom.global.add.u32 %r1, [%out+4], 1;",
                   100);
    assert_int_equal(rig_run(rig), FAULT_NONE);
    rig->engine->destroy(rig->cta);
    rig->cta = NULL;
    assert_int_equal(rig->out[0], 49 * 50);
    assert_int_equal(rig->out[512], 50 * 50);
    assert_int_equal(rig->out[1], 100);
    rig_free(rig);
}

TEST(an_addition_that_can_be_seen_does_not_wait)
{
    EXPECT_OUT(rig_create("red.global.add.u32 [%own+1024], 5; ld.global.u32 %r0, [%own+1024];" STORE, 64), 64,
               5);
    const char *next_trip = "L: ld.global.u32 %r0, [%own+1024];" STORE "red.global.add.u32 [%own+1024], 5;"
                            "add.u32 %r1, %r1, 1; setp.lt.u32 %p0, %r1, 3; @%p0 bra L;";
    EXPECT_OUT(rig_create(next_trip, 64), 64, 10);
    const char *other_arm =
        "setp.ge.u32 %p0, %t, 32; @%p0 bra ADD; bar.sync 0; ld.global.u32 %r0, [%out+1024];" STORE
        "exit; ADD: red.global.add.u32 [%out+1024], 1; bar.sync 0;";
    EXPECT_OUT(rig_create(other_arm, 64), 32, 32);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(xorsign_sees_the_sign_of_the_canonical_nan),
        cmocka_unit_test(approximations_give_the_interpreters_bits),
        cmocka_unit_test(an_atomic_on_a_local_variable_faults),
        cmocka_unit_test(one_variable_can_be_both_argument_and_result),
        cmocka_unit_test(additions_that_wait_arrive_by_the_end_of_the_launch),
        cmocka_unit_test(an_addition_that_can_be_seen_does_not_wait),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
