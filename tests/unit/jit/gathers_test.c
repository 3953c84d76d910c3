/* Gathers that are tested by their indices, and loops of gathers that run a lane at a time. */
#include "interp/rig.h"

#define STORE "st.global.u32 [%own], %r0;"

enum { TABLE = 4096 /* where the input starts, in words */ };

static Rig *with_squares(const char *body, uint32_t threads)
{
    Rig *rig = rig_create(body, threads);
    for (uint32_t i = 0; i < RIG_BYTES / sizeof *rig->out - TABLE; i++)
        rig->out[TABLE + i] = i * i;
    return rig;
}

#define GATHER(sign, index, start)                                                                           \
    "xor.b32 %r1, %t, 5;" index "add.u64 %d1, %out, " start "; mul.wide." sign "32 %d0, %r1, 4;"             \
    "add.u64 %d0, %d1, %d0; ld.global.u32 %r0, [%d0];" STORE

TEST(an_index_keeps_its_sign)
{
    EXPECT_OUT(with_squares(GATHER("s", "sub.s32 %r1, %r1, 100;", "16384 + 400"), 128), 128,
               (t ^ 5) * (t ^ 5));
    EXPECT_OUT(with_squares(GATHER("u", "add.u32 %r1, %r1, 0x7fffffb0;", "16384 - 0x1fffffec0"), 128), 128,
               (t ^ 5) * (t ^ 5));
}

/* Thread 75 takes its index from out[2048]. */
#define ODD_ONE_OUT "ld.global.u32 %r5, [%out+8192]; setp.eq.u32 %p0, %t, 75; selp.b32 %r1, %r5, %r1, %p0;"

static bool faults_with(const char *body, bool is_from_end, int32_t words)
{
    Rig *rig = with_squares(body, 128);
    RigReach reach = rig_reach(rig);
    rig->out[2048] = (uint32_t)((is_from_end ? reach.end : reach.first) + words - TABLE);
    Fault fault = fault_of(rig);
    assert_true(fault.kind == FAULT_NONE || (fault.kind == FAULT_ILLEGAL_ADDRESS && fault.thread.x == 75));
    return fault.kind != FAULT_NONE;
}

TEST(an_index_faults_just_outside_the_pages)
{
    const char *body = GATHER("s", ODD_ONE_OUT, "16384");
    assert_true(faults_with(body, false, -1));
    assert_false(faults_with(body, false, 0));
    assert_false(faults_with(body, true, -1));
    assert_true(faults_with(body, true, 0));
}

/* In 32 bits, each of these would land inside them. */
TEST(an_index_cannot_wrap_into_the_pages)
{
    assert_true(faults_with(GATHER("s", ODD_ONE_OUT, "16384"), true, 0x3fffffff));
    assert_true(faults_with(GATHER("u", ODD_ONE_OUT, "16384"), false, 0));
}

TEST(a_misaligned_array_faults_after_an_aligned_one)
{
    const char *body = "mov.u64 %d1, %out; mov.u32 %r2, 0; xor.b32 %r1, %t, 5;"
                       "L: mad.wide.u32 %d0, %r1, 4, %d1; ld.global.u32 %r0, [%d0];" STORE
                       "add.u64 %d1, %d1, 2; add.u32 %r2, %r2, 1; setp.lt.u32 %p0, %r2, 2; @%p0 bra L;";
    assert_int_equal(fault_of(with_squares(body, 32)).kind, FAULT_MISALIGNED_ADDRESS);
}

TEST(an_address_outlives_its_index)
{
    const char *body = "xor.b32 %r1, %t, 5; mad.wide.u32 %d0, %r1, 4, %out; add.u32 %r1, %r1, 1;"
                       "ld.global.u32 %r0, [%d0+16384]; add.u32 %r0, %r0, %r1;" STORE;
    EXPECT_OUT(with_squares(body, 128), 128, (t ^ 5) * (t ^ 5) + (t ^ 5) + 1);
}

/* Thread t adds up t % 7 elements from `first`, each scaled by one that all share. */
#define RAGGED_SUM(first)                                                                                    \
    "rem.u32 %r2, %t, 7; mul.lo.u32 %r1, %t, %t; and.b32 %r1, %r1, 255;" first                               \
    "add.u32 %r2, %r2, %r1; mov.u32 %r0, 1; setp.eq.u32 %p1, %t, 7; setp.ge.u32 %p0, %r1, %r2; @%p0 bra E;"  \
    "L: mad.wide.u32 %d0, %r1, 4, %out; ld.global.u32 %r3, [%d0+16384]; ld.global.u32 %r4, [%out+16396];"    \
    "mad.lo.u32 %r0, %r3, %r4, %r0; setp.gt.u32 %p1, %r3, 9999;"                                             \
    "add.u32 %r1, %r1, 1; setp.lt.u32 %p0, %r1, %r2; @%p0 bra L;"                                            \
    "E: selp.u32 %r3, 1000000, 0, %p1; add.u32 %r0, %r0, %r3; add.u32 %r0, %r0, %r1;" STORE

static uint32_t ragged_sum(uint32_t t)
{
    uint32_t i = t * t % 256, end = i + t % 7, sum = 1;
    bool is_large = t == 7;
    for (; i < end; i++) {
        sum += 9 * i * i;
        is_large = i * i > 9999;
    }
    return sum + is_large * 1000000 + end;
}

TEST(each_lane_ends_its_own_loop_with_its_own_values)
{
    EXPECT_OUT(with_squares(RAGGED_SUM(""), 100), 128, t < 100 ? ragged_sum(t) : 0);
}

TEST(a_lane_that_runs_alone_faults_as_itself)
{
    assert_false(faults_with(RAGGED_SUM(ODD_ONE_OUT), true, -5));
    assert_true(faults_with(RAGGED_SUM(ODD_ONE_OUT), true, -4));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_index_keeps_its_sign),
        cmocka_unit_test(an_index_faults_just_outside_the_pages),
        cmocka_unit_test(an_index_cannot_wrap_into_the_pages),
        cmocka_unit_test(a_misaligned_array_faults_after_an_aligned_one),
        cmocka_unit_test(an_address_outlives_its_index),
        cmocka_unit_test(each_lane_ends_its_own_loop_with_its_own_values),
        cmocka_unit_test(a_lane_that_runs_alone_faults_as_itself),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
