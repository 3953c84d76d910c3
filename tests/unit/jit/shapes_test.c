/* What the fast form learns about a kernel. Its speed depends on these; its results do not. */
#include <string.h>

#include "interp/rig.h"
#include "jit/fast/flatten.h"
#include "jit/fast/plan.h"

static const Dim3 LINE = {256, 1, 1}, TILE = {16, 16, 1};

static Shape shape_in(const char *functions, const char *body, Dim3 block, const char *name)
{
    Rig *rig = rig_with_functions(functions, body, 1);
    Program flat = {0};
    Plan plan = {0};
    Geometry geometry;
    assert_true(flatten_program(rig->program, block, &flat, &geometry));
    assert_true(plan_kernel(&plan, &flat, geometry, &flat.arena));
    Shape shape = {SHAPE_UNSET};
    for (uint32_t i = 0; i < plan.function->registers.count; i++)
        if (plan.function->registers.at[i].name && strcmp(plan.function->registers.at[i].name, name) == 0)
            shape = plan.shapes[i];
    assert_int_not_equal(shape.kind, SHAPE_UNSET);
    arena_free(&flat.arena);
    rig_free(rig);
    return shape;
}

static Shape shape_of(const char *body, Dim3 block, const char *name)
{
    return shape_in("", body, block, name);
}

static void expect_linear(Shape shape, int64_t stride, int32_t step, bool per_row)
{
    assert_int_equal(shape.kind, SHAPE_LINEAR);
    assert_int_equal(shape.stride, stride);
    assert_int_equal(shape.step, step);
    assert_int_equal(shape.per_row, per_row);
}

#define GLOBAL_INDEX "mov.u32 %r0, %ctaid.x; mov.u32 %r1, %ntid.x; mad.lo.s32 %r2, %r0, %r1, %t;"

TEST(an_aligned_index_cannot_wrap_but_an_offset_one_can)
{
    expect_linear(shape_of(GLOBAL_INDEX "mul.wide.s32 %d0, %r2, 4;", LINE, "%d0"), 4, 0, false);
    expect_linear(shape_of(GLOBAL_INDEX "add.s32 %r3, %r2, -1; mul.wide.u32 %d0, %r3, 8;", LINE, "%d0"), 8, 1,
                  false);
}

TEST(a_narrow_block_has_a_base_for_each_row)
{
    const char *body =
        "mov.u32 %r0, %tid.y; mov.u32 %r1, %nctaid.x; mad.lo.s32 %r2, %r0, %r1, %t; bar.sync 0;";
    expect_linear(shape_of(body, TILE, "%t"), 1, 0, false);
    expect_linear(shape_of(body, TILE, "%r2"), 1, 0, true);
    assert_int_equal(shape_of(body, (Dim3){5, 7, 1}, "%r2").kind, SHAPE_VARYING);
}

TEST(a_strip_has_whole_rows_until_the_kernel_can_tell)
{
#define CELL GLOBAL_INDEX "mov.u32 %r3, %tid.y; mad.lo.s32 %r4, %r3, 999, %r2;"
    expect_linear(shape_of(CELL, (Dim3){5, 7, 1}, "%r4"), 1, 0, false);
    expect_linear(shape_of(CELL, TILE, "%r4"), 1, 0, false);
    expect_linear(shape_of(CELL "st.global.u32 [%out], %t;", TILE, "%r4"), 1, 0, true);
}

TEST(a_warp_index_is_uniform_and_a_lane_index_is_linear)
{
    const char *body = "shr.u32 %r0, %t, 5; and.b32 %r1, %t, 31; shr.u32 %r2, %t, 4;";
    expect_linear(shape_of(body, LINE, "%r0"), 0, 0, false);
    expect_linear(shape_of(body, LINE, "%r1"), 1, 0, false);
    assert_int_equal(shape_of(body, LINE, "%r0").max, 7);
    assert_int_equal(shape_of(body, LINE, "%r2").kind, SHAPE_VARYING);
}

#define DIVERGENT_LOOP "mov.u32 %r0, 0; L: add.u32 %r0, %r0, 1; setp.lt.u32 %p0, %r0, %t; @%p0 bra L;"

TEST(a_counter_varies_only_if_it_leaves_a_divergent_loop)
{
    expect_linear(shape_of(DIVERGENT_LOOP "st.global.u32 [%own], %t;", LINE, "%r0"), 0, 0, false);
    assert_int_equal(shape_of(DIVERGENT_LOOP "st.global.u32 [%own], %r0;", LINE, "%r0").kind, SHAPE_VARYING);
}

#define CHOICE "mov.u32 %r0, 1; @%p0 bra J; mov.u32 %r0, 2; J: st.global.u32 [%own], %r0;"

TEST(a_join_varies_only_after_a_divergent_branch)
{
    expect_linear(shape_of("setp.eq.u64 %p0, %out, 0;" CHOICE, LINE, "%r0"), 0, 0, false);
    assert_int_equal(shape_of("setp.eq.u32 %p0, %t, 0;" CHOICE, LINE, "%r0").kind, SHAPE_VARYING);
}

TEST(a_shape_passes_through_a_call)
{
    const char *same = ".func (.param .b32 y) same(.param .b32 x) {"
                       ".reg .b32 v; ld.param.b32 v, [x]; add.u32 v, v, 0; st.param.b32 [y], v; ret; }";
    const char *body =
        "{ .param .b32 a; .param .b32 b; st.param.b32 [a], %t; call (b), same, (a); ld.param.b32 %r0, [b]; }";
    expect_linear(shape_in(same, body, LINE, "%r0"), 1, 0, false);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_aligned_index_cannot_wrap_but_an_offset_one_can),
        cmocka_unit_test(a_narrow_block_has_a_base_for_each_row),
        cmocka_unit_test(a_strip_has_whole_rows_until_the_kernel_can_tell),
        cmocka_unit_test(a_warp_index_is_uniform_and_a_lane_index_is_linear),
        cmocka_unit_test(a_counter_varies_only_if_it_leaves_a_divergent_loop),
        cmocka_unit_test(a_join_varies_only_after_a_divergent_branch),
        cmocka_unit_test(a_shape_passes_through_a_call),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
