/* Kernels that crash or never end, in a player with no window. */
#include "player.h"

#include <signal.h>
#include <unistd.h>

#define GOOD(x)                                                                                    \
    "// @points 4\nkernel void place(global float4 *position) { position->x = " x "; }\n"
#define AFTER(frames, what)                                                                        \
    GOOD("1")                                                                                      \
    "kernel void bad(global volatile int *a, uint frame) { if (frame >= " frames ") " what "; }\n" \
    "kernel void later(global float4 *position) { position->y = 0; }\n"
#define WILD "a[1L << 44] = 1"
#define ENDLESS "for (;;) *a = 1"

static const char *scene_of(const char *source)
{
    return test_write(test_join(test_folder(), "live.cl"), source);
}

static void with_frames_it_exits_and_names_only_that_kernel(void **state)
{
    (void)state;
    const char *folder = test_folder();
    assert_one_line(run_scene(scene_of(AFTER("40", WILD)), "--frames", "50", "--trace",
                              test_join(folder, "trace.json")),
                    1, "kernel 'bad' crashed", "--validate");
    assert_int_equal(count_files(folder), 0);
    assert_one_line(run_scene(scene_of(AFTER("40", ENDLESS)), "--frames", "50", "--patience", "3"),
                    1, "kernel 'bad' did not come back within 3 s", "--patience");
}

static void many_launches_that_outlast_the_patience_together_are_no_hang(void **state)
{
    (void)state;
    const char *scene = scene_of("// @points 1\n// @repeat 4000\n"
                                 "kernel void slow(global volatile float *position)\n"
                                 "{ for (int i = 0; i < 500000; i++) *position += 1; }\n");
    assert_quiet_success(run_scene(scene, "--frames", "1", "--patience", "2"));
}

static void it_comes_back_and_waits_for_a_save(void **state)
{
    (void)state;
    const char *scene = scene_of(AFTER("0", WILD)), *folder = test_folder();
    const char *model = test_join(folder, "out.obj"), *trace = test_join(folder, "trace.json");
    const test_process player =
        start_scene(scene, WORDS("--export", model, "--trace", trace, "--patience", "3"), NULL);
    await_message(player, "'bad' crashed", 1);
    await_frame(trace);
    save_file(scene, AFTER("0", ENDLESS));
    await_message(player, "reloaded", 1);
    save_file(scene, GOOD("7")); /* while it hangs */
    await_message(player, "'bad' did not come back", 1);
    await_frame(trace);
    const test_output output = stop_player(player, SIGTERM);
    assert_int_equal(output.code, 0);
    assert_int_equal(count_parts(output.err, "'bad'"), 2);
    assert_near(read_obj(model).vertices[0].position[0], 7, 0);
    assert_int_equal(count_files(folder), 2);
}

static void a_run_that_ends_while_it_waits_keeps_old_files(void **state)
{
    (void)state;
    const char *model = test_write(test_path("old.obj"), "my work"), *trace = test_path("t.json");
    const test_process player =
        start_scene(scene_of(AFTER("0", WILD)), WORDS("--export", model, "--trace", trace), NULL);
    await_message(player, "'bad' crashed", 1);
    await_frame(trace);
    assert_int_equal(stop_player(player, SIGINT).code, 1);
    assert_file_is(model, "my work");
}

/* A process that has ended but is not yet reaped has no command line. */
static bool is_gone(void *path)
{
    FILE *file = fopen(path, "r");
    const bool is_empty = !file || fgetc(file) == EOF;
    if (file) fclose(file);
    return is_empty;
}

static void a_signal_ends_a_hang_and_leaves_no_process(void **state)
{
    (void)state;
    static const int signals[] = {SIGINT, SIGKILL};
    for (size_t i = 0; i < TEST_COUNT(signals); i++) {
        const char *scene = scene_of(GOOD("1")), *trace = test_join(test_folder(), "trace.json");
        const test_process player =
            start_scene(scene, WORDS("--trace", trace, "--patience", "1000"), NULL);
        await_frame(trace);
        char worker[64];
        snprintf(worker, sizeof worker, "/proc/%d/cmdline", find_worker(player));
        save_file(scene, AFTER("0", ENDLESS));
        await_message(player, "reloaded", 1);
        assert_int_equal(stop_player(player, signals[i]).code, i ? 128 + SIGKILL : 1);
        assert_true(test_wait_until(is_gone, worker));
    }
}

static void with_no_patience_a_second_signal_ends_a_hang(void **state)
{
    (void)state;
    const char *scene = scene_of(GOOD("1")), *trace = test_join(test_folder(), "trace.json");
    const test_process player =
        start_scene(scene, WORDS("--trace", trace, "--patience", "0"), NULL);
    await_frame(trace);
    save_file(scene, AFTER("0", ENDLESS));
    await_message(player, "has not come back", 1);
    kill(player.id, SIGTERM);
    sleep(3);
    assert_int_equal(stop_player(player, SIGTERM).code, 1);
}

static void validate_names_an_overrun_on_either_side(void **state)
{
    (void)state;
#define OVERRUN(size, code)                                                                        \
    scene_of("// @points 100000\nkernel void k(global float *position,\nglobal float *v " size     \
             "\n) { size_t i = get_global_id(0); " code "; }\n")
    assert_one_line(run_scene(OVERRUN("", "vstore3(1, i, v)"), "--frames", "1", "--validate"), 1,
                    "kernel 'k'", "buffer 'v'", "@size 3 * count would fit");
    assert_quiet_success(run_scene(OVERRUN("// @size 3 * count", "vstore3(1, i, v)"), "--frames",
                                   "1", "--validate"));
    assert_one_line(run_scene(OVERRUN("", "v[i + 2] = 1"), "--frames", "1", "--validate"), 1,
                    "@size count + 2 would fit");
    assert_one_line(run_scene(OVERRUN("", "v[-300000] = 1"), "--frames", "1", "--validate"), 1,
                    "before the start of buffer 'v'", "element -300000");
    assert_one_line(
        run_scene(OVERRUN("", "*position = v[1L << 44]"), "--frames", "1", "--validate"), 1,
        "kernel 'k' crashed", "a read outside a buffer");
}

int main(void)
{
    if (!test_device_is("Portable Computing Language")) {
        puts("Skipped, as only PoCL is known to crash and hang safely");
        return TEST_SKIPPED;
    }
    test_allow_crashes();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(with_frames_it_exits_and_names_only_that_kernel),
        cmocka_unit_test(many_launches_that_outlast_the_patience_together_are_no_hang),
        cmocka_unit_test(it_comes_back_and_waits_for_a_save),
        cmocka_unit_test(a_run_that_ends_while_it_waits_keeps_old_files),
        cmocka_unit_test(a_signal_ends_a_hang_and_leaves_no_process),
        cmocka_unit_test(with_no_patience_a_second_signal_ends_a_hang),
        cmocka_unit_test(validate_names_an_overrun_on_either_side),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
