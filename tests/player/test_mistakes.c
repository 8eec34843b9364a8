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
        {"// @image 64x64 rgba64f\n" PLAIN, "scene.cl:1:4:", "rgba64f"},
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

/* One run checks them all, each as the second line of a scene that is otherwise sound. */
static void check_with_objects(const char *const (*cases)[2], size_t count)
{
    static const char start[] =
        "typedef struct { int a; } kn_tree; // @object m mesh cube:3 "
        "@object p points 4 @object s surface 4 @object i image 2x2 r32ui\n";
    const char *words[64] = {"check", "--wiring"};
    for (size_t i = 0; i < count; i++) {
        char text[1024];
        snprintf(text, sizeof text, "%s%s\n%s", start, cases[i][0],
                 strstr(cases[i][0], "kernel")
                     ? ""
                     : "// @over p\n" KERNEL("global float *p_position, global uint *u, "
                                             "global float2 *f"));
        words[2 + i] = test_write(test_path("%zu.cl", i), text);
    }
    test_output output = finish_player(start_player(words, NULL));
    assert_int_equal(output.code, 1);
    for (size_t i = 0; i < count; i++) {
        const char *line = strsep(&output.err, "\n");
        assert_contains(line, test_path("%zu.cl:2:", i));
        assert_contains(line, cases[i][1]);
    }
    assert_string_equal(output.err, "");
}

static void bad_comments_about_objects(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"// @object x cloud 4", "mesh MODEL, points N"},
        {"// @object p points 9", "line 1 has an object called 'p'"},
        {"// @object rest points 9", "cannot start with rest"},
        {"// @object x surface 1", "at least 2 a side"},
        {"// @input x absent.png", "absent.png"},
        {"// @input x notes.txt", ".png, .jpg or .hdr"},
        {"// @texture p i", "is for a mesh"},
        {"// @texture m i", "does not hold integers"},
        {"// @instance p m", "a mesh and then points"},
        {"// @clip m walk", "has no clip 'walk'"},
        {"// @clip m", "has no clips"},
        {"// @subdivide m lots", "a number of triangles"},
        {"// @neighbours p -1", "a distance above 0"},
        {"// @stage left", "takes nothing"},
        {"// @bounds 1 1 1 0 0 0", "the least x, y, z"},
        {"// @camera 10", "YAW, PITCH"},
        {"// @draw q none", "the scene has: m, p, s, i"},
        {"// @slider absent 1 [0, 2]", "no kernel has an argument of that name"},
        {"// @sort f", "one uint, int or float each"},
        {"// @scan u absent", "no kernel takes a buffer called 'absent'"},
        {"// @reduce mean u u", "sum, min, max or bounds"},
        {"// @per_frame twice", "takes nothing"},
        {"/* @over p triangles */ kernel void k() {}", "a mesh and 'triangles'"},
        {"/* @over 2x2x2x2 */ kernel void k() {}", "a size such as"},
        {"kernel void k() {}", "@over"},
        {"/* @over p */ kernel void k(uint p_cuont) {}", "did you mean 'p_count'"},
        {"/* @over p */ kernel void k(global int *p_life) {}", "must be float *"},
        {"/* @over p */ kernel void k(global const kn_tree *p_tree) {}", "needs a mesh"},
        {"/* @over p */ kernel void k(global const kn_tree *tree) {}", "whose"},
    };
    check_with_objects(cases, TEST_COUNT(cases));
}

static void prose_in_a_file_without_objects_only_warns(void **state)
{
    (void)state;
    const char *scene = test_write(test_path("prose.cl"),
                                   "// @points 3\n// @input the places\n// @object of the game\n"
                                   "// @over all of them\n// @sort of works\n"
                                   "kernel void k(global float4 *position)\n"
                                   "{ position[get_global_id(0)] = 7; }\n");
    const test_output output = run_scene(scene, "--frames", "1", "--export", test_path("a.obj"));
    assert_int_equal(output.code, 0);
    assert_int_equal(count_parts(output.err, "warning: this comment is ignored"), 4);
    assert_near(read_obj(test_path("a.obj")).vertices[2].position[0], 7, 0);
}

static void a_scene_that_draws_nothing_new_suggests_a_bind(void **state)
{
    (void)state;
    const char *scene = test_write(test_path("foreign.cl"), KERNEL("global float *vb"));
    assert_one_line(knead("check", "--wiring", scene), 0,
                    "foreign.cl:1:29: warning: ", "--bind vb=position");
    assert_quiet_success(knead("check", scene));
}

static void a_buffer_that_does_not_suit_its_launch_or_look_warns(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"// @object a points 9\n// @object b points 99\n// @over b\n" KERNEL(
             "global float *a_position"),
         "did you mean @over a?"},
        {"// @object s surface 4\n" KERNEL("global float *s_field, global float *s_color"),
         "@over s vertices"},
        {"// @object a points 9\n// @draw a splat\n" KERNEL("global float *a_opacity"),
         "splats ignore 'a_opacity'"}};
    for (size_t i = 0; i < TEST_COUNT(cases); i++)
        assert_one_line(run_source(cases[i][0]), 0, ": warning: ", cases[i][1]);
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
        cmocka_unit_test(bad_comments_about_objects),
        cmocka_unit_test(prose_in_a_file_without_objects_only_warns),
        cmocka_unit_test(a_scene_that_draws_nothing_new_suggests_a_bind),
        cmocka_unit_test(a_buffer_that_does_not_suit_its_launch_or_look_warns),
        cmocka_unit_test(near_misses_warn_and_good_words_do_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
