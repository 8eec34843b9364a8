/* What goes wrong on a real machine gives one line with the cause and the fix, and exit code 1. */
#include "player.h"

static void no_opencl_driver(void **state)
{
    (void)state;
    const char *const *bare = WORDS(setting("OCL_ICD_VENDORS", test_folder()), "OCL_ICD_FILENAMES");
    assert_one_line(finish_player(start_scene("scale", WORDS("--frames", "1"), bare)), 1, "OpenCL",
                    "nstall");
    assert_one_line(finish_player(start_player(WORDS("info"), bare)), 1, "OpenCL", "nstall");
    assert_one_line(run_scene("scale", "--device", "abacus"), 1, "abacus");
}

static void no_display(void **state)
{
    (void)state;
    const char *const *bare = WORDS("DISPLAY", "WAYLAND_DISPLAY");
    assert_one_line(finish_player(start_player(WORDS("run", "scale"), bare)), 1, "DISPLAY",
                    "headless");
    assert_one_line(finish_player(start_player(NULL, bare)), 1, "DISPLAY", "headless");
}

/* None of these has --frames: no edit to the scene could help, so the player must not wait. */
static void a_missing_or_damaged_file(void **state)
{
    (void)state;
    assert_one_line(run_scene("scale", "--mesh", test_path("absent.obj")), 1, "absent.obj");
    assert_one_line(run_scene("scale", "--mesh", test_write(test_path("empty.obj"), "")), 1,
                    "empty.obj");
    assert_one_line(run_scene("scale", "--mesh", test_write(test_path("cut.glb"), "glTF\2")), 1,
                    "cut.glb");
    assert_one_line(run_scene("scale", "--mesh", "grid:1"), 1, "grid:1");
    assert_one_line(run_scene(test_path("absent.cl"), NULL), 1, "absent.cl");
    assert_one_line(run_scene("rippel", NULL), 1, "'rippel'", "knead list");
    assert_one_line(run_scene("cow.OBJ", NULL), 1, "--mesh cow.OBJ");
}

static void a_kernel_that_does_not_compile(void **state)
{
    (void)state;
    const char *scene = test_write(test_path("broken.cl"), "kernel void k(global float *position)\n"
                                                           "{\n"
                                                           "    position[0] = nothing;\n"
                                                           "    position[1] = nowhere;\n"
                                                           "}\n");
    assert_one_line(run_scene(scene, "--frames", "1"), 1, "broken.cl:3:19: error: ", "nothing");
    assert_one_line(knead("tune", scene), 1, "broken.cl:3:19: error: ");
}

static void a_buffer_too_large_for_the_device(void **state)
{
    (void)state;
    assert_one_line(run_scene("fountain", "--points", "1000000000000"), 1, "'position'", "device");
    assert_one_line(run_scene("fountain", "--points", "1152921504606846977"), 1, "too large",
                    "fewer");
}

static void flags_that_do_not_fit_the_scene(void **state)
{
    (void)state;
    assert_one_line(run_scene("scale", "--set", "dept=1"), 1, "'dept'", "depth");
    assert_one_line(run_scene("scale", "--set", "depth=deep"), 1, "'depth'", "deep");
    assert_one_line(run_scene("scale", "--set", "depth=0,5"), 1, "'depth'");
    assert_one_line(run_scene("scale", "--bind", "points=position"), 1, "'points'",
                    "rest_position");
    assert_one_line(run_scene("scale", "--kernel", "grow"), 1, "'grow'", "it has: scale");
    assert_one_line(run_scene("scale", "--set", "position=1"), 1, "only a number or a vector");
    assert_one_line(run_scene("scale", "--2d"), 1, "grid:N");
    assert_one_line(run_scene("julia", "--export", test_path("a.obj")), 1, "--screenshot");
}

/* Without --frames, a run that started would not end. */
static void an_output_that_cannot_be_written_is_found_first(void **state)
{
    (void)state;
    static const char *const outputs[][2] = {{"--screenshot", "a.png"},
                                             {"--export", "a.ply"},
                                             {"--record", "a.gif"},
                                             {"--stats", "a.json"},
                                             {"--trace", "a.json"}};
    for (size_t i = 0; i < TEST_COUNT(outputs); i++)
        assert_one_line(run_scene("scale", outputs[i][0], test_path("absent/%s", outputs[i][1])), 1,
                        outputs[i][1], "folder does not exist");
    assert_one_line(run_scene("scale", "--stats", test_folder()), 1, "directory");
    assert_one_line(run_scene("scale", "--frames", "1", "--stats", "/dev/full"), 1, "No space");
}

static void a_failed_run_leaves_outputs_alone(void **state)
{
    (void)state;
    const char *old = test_write(test_path("old.obj"), "my work"), *fresh = test_path("fresh.png");
    assert_one_line(run_scene("scale", "--kernel", "grow", "--export", old, "--screenshot", fresh),
                    1, "grow");
    assert_string_equal(keep(test_read(old, NULL)), "my work");
    assert_null(keep(test_read(fresh, NULL)));
}

static void no_ffmpeg(void **state)
{
    (void)state;
    const test_process player = start_scene("scale", WORDS("--record", test_path("a.gif")),
                                            WORDS(setting("PATH", test_folder())));
    assert_one_line(finish_player(player), 1, "install ffmpeg");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_opencl_driver),
        cmocka_unit_test(no_display),
        cmocka_unit_test(a_missing_or_damaged_file),
        cmocka_unit_test(a_kernel_that_does_not_compile),
        cmocka_unit_test(a_buffer_too_large_for_the_device),
        cmocka_unit_test(flags_that_do_not_fit_the_scene),
        cmocka_unit_test(an_output_that_cannot_be_written_is_found_first),
        cmocka_unit_test(a_failed_run_leaves_outputs_alone),
        cmocka_unit_test(no_ffmpeg),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
