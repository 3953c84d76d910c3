/* Code that crowds the host's registers, and so runs for some of the lanes at a time. A warp's first access
 * only opens its window, so every kernel here has several warps. */
#include "interp/rig.h"

#define STORE "st.global.u32 [%own], %r0;"
#define EACH(DO)                                                                                             \
    DO(0) DO(1) DO(2) DO(3) DO(4) DO(5) DO(6) DO(7) DO(8) DO(9) DO(10) DO(11) DO(12) DO(13) DO(14) DO(15)
#define START(k) "xor.b32 %s" #k ", %t, " #k " + 1;"
#define DECLARE ".reg .b32 %s<16>; " EACH(START)
#define FOLD(k) "mad.lo.u32 %r0, %r0, 3, %s" #k ";"
#define FINISH EACH(FOLD) STORE

enum { SUMS = 16, TABLE = 4096 /* where the input starts, in words */ };

static uint32_t word(uint32_t index)
{
    return index * 2654435761U >> 7;
}

static Rig *with_table(const char *body, uint32_t threads)
{
    Rig *rig = rig_create(body, threads);
    for (uint32_t i = TABLE; i < RIG_BYTES / sizeof *rig->out; i++)
        rig->out[i] = word(i - TABLE);
    return rig;
}

/* What FINISH makes of sums that started as START's, and have each gained their own number times `gain`. */
static uint32_t folded(uint32_t first, uint32_t t, uint32_t gain)
{
    for (uint32_t k = 0; k < SUMS; k++)
        first = first * 3 + (t ^ (k + 1)) + k * gain;
    return first;
}

static uint32_t column_sum(uint32_t t, uint32_t rows)
{
    uint32_t sum = 0;
    for (uint32_t row = 0; row < rows; row++)
        sum += word(row * 128 + t);
    return sum;
}

#define GAIN(k) "mad.lo.u32 %s" #k ", %r2, " #k ", %s" #k ";"
#define COLUMN_LOOP                                                                                          \
    "mov.u32 %r1, 0; add.u64 %d0, %own, 16384;"                                                              \
    "L: ld.global.u32 %r2, [%d0];" EACH(GAIN) "add.u64 %d0, %d0, 512; add.u32 %r1, %r1, 1;"                  \
                                              "setp.lt.u32 %p0, %r1, 5; @%p0 bra L;"

TEST(every_part_starts_from_the_same_counter_and_pointer)
{
    const char *body = DECLARE COLUMN_LOOP "ld.global.u32 %r0, [%d0]; add.u32 %r0, %r0, %r1;" FINISH;
    EXPECT_OUT(with_table(body, 107), 128, t < 107 ? folded(word(5 * 128 + t) + 5, t, column_sum(t, 5)) : 0);
}

/* Whole parts stay out of the loop, as do single lanes of others. */
TEST(lanes_that_skip_the_loop_keep_their_sums)
{
    const char *body = DECLARE "rem.u32 %r3, %t, 43; setp.lt.u32 %p1, %r3, 19; @%p1 bra E;" COLUMN_LOOP
                               "E: mov.u32 %r0, 0;" FINISH;
    EXPECT_OUT(with_table(body, 128), 128, folded(0, t, t % 43 < 19 ? 0 : column_sum(t, 5)));
}

TEST(a_predicate_comes_out_of_its_parts)
{
    const char *body =
        DECLARE "mov.u32 %r1, 0; add.u64 %d0, %own, 16384;"
                "L: ld.global.u32 %r2, [%d0]; and.b32 %r3, %r2, 1; setp.eq.u32 %p2, %r3, 1;" EACH(
                    GAIN) "add.u64 %d0, %d0, 512; add.u32 %r1, %r1, 1;"
                          "setp.lt.u32 %p0, %r1, 5; @%p0 bra L; selp.u32 %r0, 7, 9, %p2;" FINISH;
    EXPECT_OUT(with_table(body, 128), 128, folded(word(4 * 128 + t) & 1 ? 7 : 9, t, column_sum(t, 5)));
}

#define LOAD(k) "ld.global.u32 %s" #k ", [%d0+" #k "*4];"
#define LOAD_ALL ".reg .b32 %s<16>;" EACH(LOAD) "mov.u32 %r0, 0;" EACH(FOLD) EACH(FOLD)

static uint32_t neighbours(uint32_t index)
{
    uint32_t sum = 0;
    for (uint32_t k = 0; k < 2 * SUMS; k++)
        sum = sum * 3 + word(index + k % SUMS);
    return sum;
}

TEST(a_part_loads_its_own_lanes_at_any_stride)
{
    EXPECT_OUT(with_table("add.u64 %d0, %own, 16384;" LOAD_ALL STORE, 128), 128, neighbours(t));
    EXPECT_OUT(with_table("mad.wide.u32 %d0, %t, 12, %out; add.u64 %d0, %d0, 16384;" LOAD_ALL STORE, 128),
               128, neighbours(3 * t));
    EXPECT_OUT(with_table("mad.wide.s32 %d0, %t, -8, %out; add.u64 %d0, %d0, 20480;" LOAD_ALL STORE, 128),
               128, neighbours(1024 - 2 * t));
}

/* Thread 96 loads the last words that there are. */
static Rig *at_the_end(uint32_t threads)
{
    Rig *rig =
        rig_create("ld.global.u32 %r1, [%out+8192]; mad.wide.u32 %d0, %r1, 4, %own;" LOAD_ALL STORE, threads);
    uint32_t first = rig->out[2048] = (uint32_t)rig_reach(rig).end - 96 - SUMS;
    for (uint32_t i = 0; i < 96 + SUMS; i++)
        rig->out[first + i] = word(i);
    return rig;
}

TEST(a_run_whose_range_test_fails_is_done_by_calls)
{
    EXPECT_OUT(at_the_end(97), 97, neighbours(t));
    assert_int_equal(fault_of(at_the_end(98)).thread.x, 97);
}

#define STEP(k) "add.u32 %s" #k ", %s" #k ", " #k ";"
#define DOUBLE_UP(k) "add.u32 %w" #k ", %s" #k ", %t;"
#define SUBTRACT(k)                                                                                          \
    "sub.u32 %r0, %r0, %w" #k "; add.u32 %r0, %r0, %t; xor.b32 %r3, %t, " #k " + 1; add.u32 %r0, %r0, %r3;"

/* 32 vectors are more than twice what any host's registers hold. */
TEST(sums_that_stay_in_the_record_are_written_only_by_their_lanes)
{
    const char *body = ".reg .b32 %w<16>;" DECLARE EACH(
        DOUBLE_UP) "mov.u32 %r1, 0; xor.b32 %r4, %t, 1; xor.b32 %r5, %t, 2;"
                   "L: bar.sync 0; rem.u32 %r2, %t, 5; setp.le.u32 %p0, %r2, %r1; @%p0 bra N;" EACH(
                       STEP) "N: add.u32 %r1, %r1, 1; setp.lt.u32 %p1, %r1, 6; @%p1 bra L;"
                             "bar.sync 0; xor.b32 %r0, %r4, %r5;" EACH(SUBTRACT) FINISH;
    EXPECT_OUT(rig_create(body, 96), 96, folded(3, t, t % 5));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_part_starts_from_the_same_counter_and_pointer),
        cmocka_unit_test(lanes_that_skip_the_loop_keep_their_sums),
        cmocka_unit_test(a_predicate_comes_out_of_its_parts),
        cmocka_unit_test(a_part_loads_its_own_lanes_at_any_stride),
        cmocka_unit_test(a_run_whose_range_test_fails_is_done_by_calls),
        cmocka_unit_test(sums_that_stay_in_the_record_are_written_only_by_their_lanes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
