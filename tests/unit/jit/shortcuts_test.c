/* The fast form's shortcuts, each at the edge where it stops being valid. */
#include "interp/rig.h"

#define STORE "st.global.u32 [%own], %r0;"
#define TILE ".shared .align 4 .b8 tile[1024]; mov.u32 %r15, tile; mad.lo.u32 %r14, %t, 4, %r15;"

static uint32_t sum_from(uint32_t first, uint32_t limit, uint32_t step)
{
    uint32_t sum = 0;
    for (; first < limit; first += step)
        sum += first;
    return sum;
}

/* The second warp's lanes part in the last trip of the first loop, and enter the second loop apart. */
TEST(a_warp_leaves_the_coherent_copy_where_its_lanes_part)
{
    const char *body =
        "mov.u32 %r1, %t; mov.u32 %r0, 0;"
        "A: mad.wide.u32 %d0, %r1, 4, %out; st.global.u32 [%d0+4096], %r1; add.u32 %r0, %r0, %r1;"
        "add.u32 %r1, %r1, 96; setp.lt.u32 %p0, %r1, 233; @%p0 bra A;"
        "B: mad.wide.u32 %d0, %r1, 4, %out; st.global.u32 [%d0+4096], %r1; add.u32 %r0, %r0, %r1;"
        "add.u32 %r1, %r1, 96; setp.lt.u32 %p0, %r1, 750; @%p0 bra B;" STORE;
    Rig *rig = rig_create(body, 96);
    assert_int_equal(rig_run(rig), FAULT_NONE);
    for (uint32_t t = 0; t < 96; t++)
        assert_int_equal(rig->out[t], sum_from(t, 750, 96));
    for (uint32_t i = 0; i < 900; i++)
        assert_int_equal(rig->out[1024 + i], i < 750 ? i : 0);
    rig_free(rig);
}

TEST(a_coherent_copy_keeps_its_jump_tables)
{
    const char *body = "mov.u32 %r1, %t; mov.u32 %r2, 0; T: .branchtargets A, B, C;"
                       "L: rem.u32 %r3, %r2, 3; brx.idx %r3, T;"
                       "A: mov.u32 %r0, 10; bra J; B: mov.u32 %r0, 20; bra J; C: mov.u32 %r0, 30;"
                       "J: mad.wide.u32 %d0, %r1, 4, %out; st.global.u32 [%d0], %r0; add.u32 %r1, %r1, 32;"
                       "add.u32 %r2, %r2, 1; setp.lt.u32 %p0, %r1, 250; @%p0 bra L;"
                       "mad.wide.u32 %d0, %r1, 4, %out; st.global.u32 [%d0], %r2;";
    EXPECT_OUT(rig_create(body, 32), 250, 10 + t / 32 % 3 * 10);
}

TEST(a_shift_and_a_mask_keep_their_meaning)
{
    const char *body =
        "shr.u32 %r1, %t, 3; and.b32 %r1, %r1, 0x1ffffffc; neg.s32 %r2, %t; shr.s32 %r3, %r2, 2;"
        "and.b32 %r3, %r3, 0xfff0; mov.u32 %r4, %t; shr.u32 %r4, %r4, 1; and.b32 %r4, %r4, 6;"
        "mad.lo.u32 %r0, %r3, 256, %r1; mad.lo.u32 %r0, %r4, 16, %r0;" STORE;
    EXPECT_OUT(rig_create(body, 128), 128, (-t >> 2 & 0xfff0) * 256 + t / 32 * 4 + (t / 2 & 6) * 16);
}

/* The low half passes 2^31 within a warp, and the high half is to be ignored. */
TEST(a_pair_of_shifts_still_extends_a_sign)
{
    const char *body = "cvt.u64.u32 %d0, %t; add.u64 %d0, %d0, 0x57ffffff0; shl.b64 %d1, %d0, 32;"
                       "shr.s64 %d1, %d1, 30; mov.b64 {%r1, %r2}, %d1; xor.b32 %r0, %r1, %r2;" STORE;
    EXPECT_OUT(rig_create(body, 64), 64, (0x7ffffff0 + t) * 4 ^ (t < 16 ? 1 : -2U));
}

TEST(a_store_of_eight_words_can_be_scattered)
{
    const char *body = "xor.b32 %r1, %t, 5; mad.wide.u32 %d0, %r1, 32, %out; mov.u32 %r2, 99;"
                       "st.global.v8.b32 [%d0], {%t, %t, %t, %t, %t, %t, %t, %r2};";
    EXPECT_OUT(rig_create(body, 32), 256, t % 8 == 7 ? 99 : t / 8 ^ 5);
}

TEST(one_range_test_does_not_hide_a_later_fault)
{
    const char *body =
        TILE "ld.global.u32 %r1, [%out+4096]; add.u32 %r2, %r14, %r1; ld.shared.u32 %r3, [%r2];"
             "st.global.u32 [%own], 7; ld.shared.u32 %r4, [%r2+900]; add.u32 %r0, %r3, %r4;" STORE;
    Rig *rig = rig_create(body, 32);
    assert_int_equal(rig_run(rig), FAULT_ILLEGAL_ADDRESS);
    assert_int_equal(rig->out[31], 7);
    rig_free(rig);
}

TEST(one_range_test_does_not_hide_a_misaligned_offset)
{
    const char *body = "ld.global.u32 %r0, [%own]; ld.global.u32 %r1, [%own+2]; add.u32 %r0, %r0, %r1;" STORE;
    assert_int_equal(fault_of(rig_create(body, 64)).kind, FAULT_MISALIGNED_ADDRESS);
}

/* Only odd lanes meet the NaN, and the run is done again for all: %d1 must not be doubled twice. */
TEST(a_run_of_doubles_starts_again_from_its_inputs)
{
    const char *body =
        "and.b32 %r1, %t, 1; setp.eq.u32 %p0, %r1, 1; cvt.rn.f64.u32 %d1, %t;"
        "selp.b64 %d2, 0x7ff8000000000123, 0x3ff0000000000000, %p0; mov.u32 %r2, 0;"
        "L: add.rn.f64 %d1, %d1, %d1; mul.rn.f64 %d3, %d1, %d2; add.rn.f64 %d3, %d3, %d1;"
        "add.u32 %r2, %r2, 1; setp.lt.u32 %p1, %r2, 3; @%p1 bra L;"
        "cvt.rzi.u32.f64 %r3, %d1; cvt.u32.u64 %r4, %d3; mad.lo.u32 %r0, %r3, 4096, %r4;" STORE;
    EXPECT_OUT(rig_create(body, 64), 64, 8 * t * 4096 + (t % 2 ? 0x123 : 0));
}

#define HALVING(condition, step)                                                                             \
    TILE "st.shared.u32 [%r14], %t; bar.sync 0; mov.u32 %r1, 128;"                                           \
         "L: " condition " @!%p0 bra IDLE;" step                                                             \
         "IDLE: bar.sync 0; shr.u32 %r1, %r1, 1; setp.ne.u32 %p1, %r1, 0; @%p1 bra L;"
#define ADD_PARTNER                                                                                          \
    "mad.lo.u32 %r2, %r1, 4, %r14; ld.shared.u32 %r3, [%r2]; ld.shared.u32 %r4, [%r14];"                     \
    "add.u32 %r3, %r3, %r4; st.shared.u32 [%r14], %r3;"

TEST(idle_warps_come_back_after_a_tree_reduction)
{
    const char *body = HALVING("setp.lt.u32 %p0, %t, %r1;", ADD_PARTNER) "ld.shared.u32 %r0, [tile];"
                                                                         "add.u32 %r0, %r0, %t;" STORE;
    EXPECT_OUT(rig_create(body, 256), 256, 255 * 128 + t);
}

static uint32_t halvings_above(uint32_t t)
{
    uint32_t count = 0;
    for (uint32_t limit = 128; limit; limit /= 2)
        count += t < limit;
    return count;
}

TEST(a_warp_with_work_can_follow_an_idle_one)
{
    const char *count = "mov.u32 %r0, 0;" HALVING("setp.ge.u32 %p0, %t, %r1;", "add.u32 %r0, %r0, 1;") STORE;
    EXPECT_OUT(rig_create(count, 256), 256, 8 - halvings_above(t));
    const char *wrapping = "mov.u32 %r0, 0;" HALVING("sub.u32 %r5, %t, 128; setp.lt.u32 %p0, %r5, %r1;",
                                                     "add.u32 %r0, %r0, 1;") STORE;
    EXPECT_OUT(rig_create(wrapping, 256), 256, halvings_above(t - 128));
}

TEST(a_warp_that_only_changes_its_own_registers_is_not_idle)
{
    const char *body =
        "mov.u32 %r0, 0;" HALVING("add.u32 %r0, %r0, %t; setp.lt.u32 %p0, %t, %r1;", ADD_PARTNER) STORE;
    EXPECT_OUT(rig_create(body, 256), 256, 8 * t);
}

/* %r1 is kept once for the block, and the first warp has changed it before the second reads it. */
TEST(every_warp_sees_a_common_register_as_it_was_at_the_barrier)
{
    const char *body = "mov.u32 %r0, 0; mov.u32 %r1, 1;"
                       "L: bar.sync 0; mad.lo.u32 %r0, %r1, %t, %r0; add.u32 %r1, %r1, 1;"
                       "setp.le.u32 %p0, %r1, 4; @%p0 bra L;" STORE;
    EXPECT_OUT(rig_create(body, 100), 100, 10 * t);
}

TEST(rows_narrower_than_the_block_keep_every_lane_in_place)
{
    const char *body =
        "shr.u32 %r1, %t, 3; and.b32 %r2, %t, 7; mad.lo.u32 %r3, %r1, 20, %r2;"
        "mad.wide.u32 %d0, %r3, 4, %out; setp.lt.u32 %p0, %r2, 7; @%p0 st.global.u32 [%d0], %t;";
    EXPECT_OUT(rig_create(body, 72), 300, t < 180 && t % 20 < 7 ? t / 20 * 8 + t % 20 : 0);
}

TEST(a_shuffle_takes_lanes_that_are_known_only_at_run_time)
{
    const char *body = "ld.global.u32 %r1, [%own]; mul.lo.u32 %r2, %t, %t; add.u32 %r1, %r1, %r2;"
                       "shfl.sync.idx.b32 %r0, %r2, %r1, 31, -1;" STORE;
    EXPECT_OUT(rig_create(body, 32), 32, (t * t % 32) * (t * t % 32));
}

TEST(scattered_accesses_touch_only_their_active_lanes)
{
    const char *body = "mul.lo.u32 %r1, %t, %t; rem.u32 %r2, %t, 5; setp.eq.u32 %p0, %r2, 0;"
                       "mad.wide.u32 %d0, %r1, 4, %out; selp.b64 %d1, %d0, 0, %p0; selp.b64 %d2, 0, %d0, %p0;"
                       "@%p0 st.global.u32 [%d1+1024], %t; @!%p0 st.global.u32 [%d2+1024], %r1;"
                       "mov.u32 %r0, 77; @%p0 ld.global.u32 %r0, [%d1+1024];"
                       "@!%p0 ld.global.u32 %r3, [%d2+1024]; @!%p0 add.u32 %r0, %r0, %r3;" STORE;
    EXPECT_OUT(rig_create(body, 64), 64, t % 5 ? 77 + t * t : t);
}

/* The first warp's words lie together, and the second's straddle a boundary. Even lanes have wild addresses.
 */
TEST(near_words_of_shared_memory_are_picked_by_permutation)
{
    const char *body =
        TILE "mul.lo.u32 %r1, %t, 3; st.shared.u32 [%r14], %r1; bar.sync 0;"
             "xor.b32 %r2, %t, 21; shr.u32 %r3, %t, 1; add.u32 %r2, %r2, %r3;"
             "mad.lo.u32 %r4, %r2, 4, %r15; and.b32 %r5, %t, 1; setp.eq.u32 %p0, %r5, 1;"
             "selp.b32 %r4, %r4, 0x7000000, %p0; mov.u32 %r0, 1; @%p0 ld.shared.u32 %r0, [%r4];" STORE;
    EXPECT_OUT(rig_create(body, 128), 64, t % 2 ? 3 * ((t ^ 21) + t / 2) : 1);
}

TEST(a_shuffled_nan_is_canonical_when_it_is_seen)
{
    const char *body = "or.b32 %r1, %t, 0xffc00000; mov.b32 %f0, %r1; add.f32 %f1, %f0, %f0;"
                       "shfl.sync.bfly.b32 %r0|%p0, %f1, 1, 31, -1; selp.b32 %r0, %r0, 0, %p0;" STORE;
    EXPECT_OUT(rig_create(body, 32), 32, 0x7fffffff);
}

TEST(a_fault_in_a_strip_names_its_own_block_and_thread)
{
    const char *body = "mov.u32 %r1, %ctaid.x; mad.lo.u32 %r1, %r1, 12, %t; mov.u32 %r2, %tid.y;"
                       "mad.lo.u32 %r3, %r2, 1000, %r1; setp.eq.u32 %p0, %r3, 2461; @%p0 trap;";
    Rig *rig = rig_create(body, 12);
    rig->launch.block.y = 4;
    rig->launch.grid = (Dim3){50, 2, 1};
    rig_start(rig);
    assert_int_equal(rig->engine->run(rig->cta, 39, 100), CTA_FAULTED);
    Fault fault = rig->cta->fault;
    assert_memory_equal(&fault.block, (&(Dim3){461 / 12, 1, 0}), sizeof(Dim3));
    assert_memory_equal(&fault.thread, (&(Dim3){461 % 12, 2, 0}), sizeof(Dim3));
    rig_free(rig);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_warp_leaves_the_coherent_copy_where_its_lanes_part),
        cmocka_unit_test(a_coherent_copy_keeps_its_jump_tables),
        cmocka_unit_test(a_shift_and_a_mask_keep_their_meaning),
        cmocka_unit_test(a_pair_of_shifts_still_extends_a_sign),
        cmocka_unit_test(a_store_of_eight_words_can_be_scattered),
        cmocka_unit_test(one_range_test_does_not_hide_a_later_fault),
        cmocka_unit_test(one_range_test_does_not_hide_a_misaligned_offset),
        cmocka_unit_test(a_run_of_doubles_starts_again_from_its_inputs),
        cmocka_unit_test(idle_warps_come_back_after_a_tree_reduction),
        cmocka_unit_test(a_warp_with_work_can_follow_an_idle_one),
        cmocka_unit_test(a_warp_that_only_changes_its_own_registers_is_not_idle),
        cmocka_unit_test(every_warp_sees_a_common_register_as_it_was_at_the_barrier),
        cmocka_unit_test(rows_narrower_than_the_block_keep_every_lane_in_place),
        cmocka_unit_test(a_shuffle_takes_lanes_that_are_known_only_at_run_time),
        cmocka_unit_test(scattered_accesses_touch_only_their_active_lanes),
        cmocka_unit_test(near_words_of_shared_memory_are_picked_by_permutation),
        cmocka_unit_test(a_shuffled_nan_is_canonical_when_it_is_seen),
        cmocka_unit_test(a_fault_in_a_strip_names_its_own_block_and_thread),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
