/* A person's loop in the player's window: drag a slider, save, edit the file, break it, mend it. */
#include "display.h"

#include <layer/control.h>

#include <signal.h>
#include <unistd.h>

#define SCENE(level, color)                                                                        \
    "// @image 16x15 rgba8\n"                                                                      \
    "kernel void paint(write_only image2d_t image,\n"                                              \
    "                  float level) // @param " level " [0, 1] is how bright\n"                    \
    "{\n"                                                                                          \
    "    write_imagef(image, (int2)(get_global_id(0), get_global_id(1)), (float4)(" color          \
    ", 1));\n"                                                                                     \
    "}\n"

/* The panel's colours: a slider's knob, and the box around errors. */
enum { KNOB = 0xc9772f, ERROR_BOX = 0x3a1418 };

static const char *player, *layer, *path;
static test_process process;
static long window;
static capture shot;

typedef struct place {
    int x, y;
} place;

/* The middle of the topmost solid square of that colour; x is 0 if there is none. */
static place find_patch(uint32_t color)
{
    enum { SIDE = 5 };
    for (int y = 0; y + SIDE < shot.height; y++)
        for (int x = 0; x + SIDE < shot.width; x++) {
            int i = 0;
            while (i < SIDE * SIDE &&
                   shot.pixels[(y + i / SIDE) * shot.width + x + i % SIDE] == color)
                i++;
            if (i == SIDE * SIDE) return (place){x + SIDE / 2, y + SIDE / 2};
        }
    return (place){0, 0};
}

typedef struct view {
    uint32_t color; /* of the scene, at the top right */
    bool panel, error;
} view;

static view look(void)
{
    display_capture(window, &shot);
    return (view){shot.pixels[21 * shot.width - 20], find_patch(KNOB).x != 0,
                  find_patch(ERROR_BOX).x != 0};
}

static bool shows(void *user)
{
    const view now = look(), *wanted = user;
    return now.color == wanted->color && now.panel == wanted->panel && now.error == wanted->error;
}

static void expect(view wanted)
{
    if (test_wait_until(shows, &wanted)) return;
    const view now = look();
    fail_msg("the window shows %06x (panel %d, error %d), not %06x (%d, %d); it said: %s",
             now.color, now.panel, now.error, wanted.color, wanted.panel, wanted.error,
             test_read(process.err_path, NULL));
}

static bool has_text(void *user)
{
    const char *const *file_and_text = user;
    char *text = test_read(file_and_text[0], NULL);
    const bool found = text && strstr(text, file_and_text[1]);
    free(text);
    return found;
}

static void expect_text(const char *file, const char *text)
{
    if (!test_wait_until(has_text, (const char *[]){file, text}))
        fail_msg("%s lacks '%s': %s", file, text, test_read(file, NULL));
}

static bool has_changed_from(void *color)
{
    return look().color != *(uint32_t *)color;
}

/* ImGui sees the mouse once a frame, so each step waits for the one before to show. */
static void drag_the_slider_to_its_end(void)
{
    uint32_t color = look().color;
    const place knob = find_patch(KNOB);
    xdotool("mousemove --window %ld %d %d mousedown 1", window, knob.x + 50, knob.y);
    assert_true(test_wait_until(has_changed_from, &color));
    xdotool("mousemove --window %ld %d %d", window, shot.width - 10, knob.y);
    expect((view){0xff0000, .panel = true});
    xdotool("mouseup 1");
}

/* If `strict`, a NaN ends the run. */
static void start_in(const char *const *environment, const char *text, bool strict)
{
    path = test_write(test_join(test_folder(), "live scène.cl"), text);
    const char *const plain[] = {player, "run", path, "--size", "640x600", "--patience", "3", NULL};
    const char *const checked[] = {player,       "run",      path,      "--size", "640x600",
                                   "--validate", "--frames", "1000000", NULL};
    process = test_start(strict ? checked : plain, environment);
    window = display_find_window();
    xdotool("windowfocus %ld", window);
}

static void start(const char *text, bool strict)
{
    start_in(NULL, text, strict);
}

static void quit_with_escape(void)
{
    xdotool("key Escape");
    test_output output = test_finish(process);
    process.id = 0;
    assert_int_equal(output.code, 0);
    test_free_output(&output);
}

static void drag_save_edit_break_and_mend(void **state)
{
    (void)state;
    start(SCENE("0.2", "level, 0, 0"), false);
    expect((view){0x330000, .panel = true});

    drag_the_slider_to_its_end();
    xdotool("key ctrl+s");
    expect_text(path, SCENE("1", "level, 0, 0"));

    test_write(path, SCENE("1", "0, level, 0"));
    expect((view){0x00ff00, .panel = true});

    test_write(path, SCENE("1", "0, 0, levle"));
    expect((view){0x00ff00, .panel = true, .error = true});
    expect_text(process.err_path, "live scène.cl:5:");
    xdotool("key Tab");
    expect((view){0x00ff00, .error = true});

    test_write(path, SCENE("0.4", "0, 0, level"));
    expect((view){.color = 0x000066});
    quit_with_escape();
}

static bool shows_an_error(void *user)
{
    (void)user;
    return look().error;
}

static void a_window_that_starts_on_a_broken_file_waits(void **state)
{
    (void)state;
    start(SCENE("0.2", "level, 0, "), false);
    assert_true(test_wait_until(shows_an_error, NULL));
    test_write(path, SCENE("0.2", "level, 0, 0"));
    expect((view){0x330000, .panel = true});
    quit_with_escape();
}

static void a_run_that_fails_prints_the_unsaved_sliders(void **state)
{
    (void)state;
    start(SCENE("0.2", "level, 0, 0"), true);
    expect((view){0x330000, .panel = true});
    drag_the_slider_to_its_end();
    test_write(
        path,
        SCENE("0.2", "level, 0, 0") "kernel void spoil(global float *heat) { heat[0] = NAN; }\n");
    expect_text(process.err_path, "--set level=1\n");
    test_output output = test_finish(process);
    process.id = 0;
    assert_int_equal(output.code, 1);
    assert_non_null(strstr(output.err, "'spoil'"));
    test_free_output(&output);
}

/* The player says what happened only once the old window has gone. */
static void follow_to_new_window(const char *message)
{
    expect_text(process.err_path, message);
    window = display_find_window();
    if (!test_wait_until(shows_an_error, NULL))
        fail_msg("the new window shows no error; it said: %s", test_read(process.err_path, NULL));
    assert_int_equal(shot.width, 704);
}

/* A GPU must never get a loop with no end. This one takes some seconds there. */
static void save_a_long_loop(void)
{
    test_write(path, SCENE("0.2", "level, 0, 0") "kernel void spin(global volatile uint *a) {\n"
                                                 "#ifdef KN_CPU\n for (;;) *a = 1;\n#else\n"
                                                 " if (!get_global_id(0) && !get_global_id(1))\n"
                                                 "  for (int i = 0; i < 30000000; i++) *a += 1;\n"
                                                 "#endif\n}\n");
}

static void survive_a_fault_and_a_long_loop(const char *const *environment, const char *faulty,
                                            const char *message)
{
    if (test_device_is("rusticl")) skip_because("llvmpipe cuts every loop short");
    start_in(environment, SCENE("0.2", "level, 0, 0"), false);
    expect((view){0x330000, .panel = true});
    xdotool("windowmove %ld 130 70 windowsize %ld 704 660", window, window);
    drag_the_slider_to_its_end();
    usleep(600000); /* the player notes its window's place four times a second */

    const uint64_t saved = kn_now();
    test_write(path, faulty);
    follow_to_new_window(message);
    printf("from the save to the new window's error: %.1f s\n", (double)(kn_now() - saved) / 1e9);

    save_a_long_loop();
    follow_to_new_window("kernel 'spin' did not come back");

    test_write(path, SCENE("0.2", "0, level, 0"));
    expect((view){0x00ff00, .panel = true});
    test_output where = test_run(
        (const char *[]){"xdotool", "search", "--name", "Knead$", "getwindowgeometry", NULL}, NULL);
    assert_contains(where.out, "130,70");
    test_free_output(&where);
    xdotool("windowfocus %ld", window);
    quit_with_escape();
}

/* The test layer imitates the loss, so this one does a GPU no harm. */
static void it_survives_a_lost_device_and_a_long_loop(void **state)
{
    (void)state;
    char layers[4200];
    snprintf(layers, sizeof layers, "OPENCL_LAYERS=%s", layer);
    survive_a_fault_and_a_long_loop((const char *[]){layers, "KNEAD_TEST_LAYER=native", NULL},
                                    SCENE("0.2", "level, 0, 0") "kernel void " LAYER_LOSING_KERNEL
                                                                "(global int *a) { *a = 1; }",
                                    "lost, most likely as kernel '" LAYER_LOSING_KERNEL "'");
}

static void it_survives_a_wild_write_and_a_long_loop(void **state)
{
    (void)state;
    test_allow_crashes();
    survive_a_fault_and_a_long_loop(
        NULL, SCENE("0.2", "level, 0, 0") "kernel void wild(global int *a) { a[1L << 44] = 1; }",
        "kernel 'wild'");
}

/* Green counts the frames, so it shows whether one was added. */
#define COUNTING(blue)                                                                             \
    "// @image 16x15 rgba8\n"                                                                      \
    "kernel void paint(global float4 *image, global int *frames,\n"                                \
    "                  float level) // @param 0.2 [0, 1]\n"                                        \
    "{ int i = get_global_id(1) * 16 + get_global_id(0);\n"                                        \
    "  image[i] = (float4)(level, ++frames[i] % 256 / 255.0f, " blue ", 1); }\n"

static bool stands_still(void *user)
{
    const uint32_t before = look().color;
    usleep(300000);
    return (*(uint32_t *)user = look().color) == before;
}

static bool shows_the_panel(void *user)
{
    (void)user;
    return look().panel;
}

static void a_paused_frame_is_repeated_after_each_change(void **state)
{
    (void)state;
    uint32_t paused = 0;
    start(COUNTING("0"), false);
    assert_true(test_wait_until(shows_the_panel, NULL));
    xdotool("key space");
    assert_true(test_wait_until(stands_still, &paused));
    test_write(path, COUNTING("1"));
    expect((view){paused | 0xff, .panel = true});
    const place knob = find_patch(KNOB);
    xdotool("mousemove --window %ld %d %d mousedown 1 sleep 0.2 mousemove --window %ld 600 %d",
            window, knob.x, knob.y, window, knob.y);
    expect((view){paused | 0xff00ff, .panel = true});
    xdotool("mouseup 1 key period");
    expect((view){(paused + 0x100) | 0xff00ff, .panel = true});
    quit_with_escape();
}

static int end_player(void **state)
{
    (void)state;
    if (!process.id) return 0;
    kill(process.id, SIGKILL);
    test_output output = test_finish(process);
    test_free_output(&output);
    return 0;
}

int main(int argc, char **argv)
{
    if (argc != 3) test_die("usage: %s PATH_TO_KNEAD PATH_TO_TEST_LAYER", argv[0]);
    player = argv[1];
    layer = argv[2];
    display_open();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(drag_save_edit_break_and_mend, end_player),
        cmocka_unit_test_teardown(a_window_that_starts_on_a_broken_file_waits, end_player),
        cmocka_unit_test_teardown(a_run_that_fails_prints_the_unsaved_sliders, end_player),
        cmocka_unit_test_teardown(a_paused_frame_is_repeated_after_each_change, end_player),
        cmocka_unit_test_teardown(it_survives_a_lost_device_and_a_long_loop, end_player),
        /* Last, since a wild write can leave a GPU unable to draw for any process. */
        cmocka_unit_test_teardown(it_survives_a_wild_write_and_a_long_loop, end_player),
    };
    cmocka_set_test_filter(getenv("KNEAD_TEST_ONLY"));
    const int failed = cmocka_run_group_tests(tests, NULL, NULL);
    free(shot.pixels);
    display_close();
    return failed;
}
