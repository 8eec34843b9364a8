/* A scene that compiles but cannot be wired says where, and why. */
#include "player.h"

#define KERNEL(arguments) "kernel void k(" arguments ") {}\n"
#define PLAIN KERNEL("global float *position")

static test_output run_source(const char *source)
{
    return run_scene(test_write(test_path("scene.cl"), source), "--frames", "1");
}

static void check_mistakes(const char *const (*cases)[3], size_t count)
{
    for (size_t i = 0; i < count; i++)
        assert_one_line(run_source(cases[i][0]), 1, cases[i][1], ": error: ", cases[i][2]);
}

static void bad_comments(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"\n// @points 1M\n" PLAIN, "scene.cl:2:4:", "whole number"},
        {"// @substeps 0\n" PLAIN, "scene.cl:1:4:", "not '0'"},
        {"// @mesh cube\n// @points 4\n" PLAIN, "scene.cl:2:4:", "@mesh on line 1"},
        {"// @mesh absent.obj\n" PLAIN, "scene.cl:1:4:", "absent.obj"},
        {"// @mesh sphere:1.5\n" PLAIN, "scene.cl:1:4:", "rows of vertices"},
        {"// @mesh grid:1.5\n" PLAIN, "scene.cl:1:4:", "rows of vertices"},
        {"// @image 64x64 rgba32ui\n" PLAIN, "scene.cl:1:4:", "rgba32ui"},
        {"// @draw lines\n" PLAIN, "scene.cl:1:4:", "lines"},
        {"// @bind position\n" PLAIN, "scene.cl:1:4:", "ARG=NAME"},
        {"// @set speed=2\n" PLAIN, "scene.cl:1:4:", "they have: position"},
        {"// @mesh cube\n\n// @2d\n" PLAIN, "scene.cl:3:4:", "grid:N"},
        {PLAIN "// @once\n", "scene.cl:2:4:", "above a kernel"},
    };
    check_mistakes(cases, TEST_COUNT(cases));
}

static void bad_arguments(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {KERNEL("float speed"), "scene.cl:1:21:", "--set speed=VALUE"},
        {KERNEL("float tiem"), "scene.cl:1:21:", "did you mean 'time'"},
        {KERNEL("int time"), "scene.cl:1:19:", "as float"},
        {KERNEL("int2 resolution"), "scene.cl:1:20:", "grid:N"},
        {KERNEL("global int *position"), "scene.cl:1:27:", "float4 *"},
        {KERNEL("global float *rest_position"), "scene.cl:1:29:", "const"},
        {KERNEL("global float *uv,\nglobal const float4 *rest_uv"), "scene.cl:2:22:", "one type"},
        {KERNEL("global int *a,\nglobal const float *previous_a"), "scene.cl:2:21:", "one type"},
        {"// @points 4\n" KERNEL("global uint *index"), "scene.cl:2:28:", "triangles"},
        {"// @image\n" PLAIN, "scene.cl:2:29:", "@mesh or @points"},
    };
    check_mistakes(cases, TEST_COUNT(cases));
}

static void near_misses_warn_and_good_words_do_not(void **state)
{
    (void)state;
    const test_output output = run_source(
        "// @substep 4\n"
        "/** @brief Moves it. @see elsewhere\n @param u the speed */\n" KERNEL(
            "global float *positon,\nglobal float *colour,\nglobal const float *prev_u,\n"
            "global const float *previous_heigth,\nglobal float *u, global int *counts"));
    assert_int_equal(output.code, 0);
    assert_contains(output.err,
                    "scene.cl:1:4: warning: @substep is ignored; did you mean @substeps?");
    assert_contains(output.err,
                    "scene.cl:4:29: warning: 'positon' is zeroed state; did you mean 'position'?");
    assert_contains(output.err, "did you mean 'color'?");
    assert_contains(output.err, "did you mean 'previous_u'?");
    assert_contains(output.err, "no kernel writes 'heigth'");
    assert_int_equal(count_parts(output.err, "\n"), 5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_comments),
        cmocka_unit_test(bad_arguments),
        cmocka_unit_test(near_misses_warn_and_good_words_do_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
