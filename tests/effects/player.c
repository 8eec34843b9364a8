/* Effect files in the real player. */
#include <player/player.h>

#include <glob.h>
#include <signal.h>

static const char *dot_effect(const char *name, const char *color)
{
    char text[256];
    snprintf(text, sizeof text,
             "{\"version\": 1, \"emitters\": [{\"burst\": 1, \"lifetime\": 999, \"keys\": [\n"
             "{\"life\": 0, \"color\": %s}],"
             " \"position\": [0, 1, 0], \"look\": {\"texture\": \"dot.png\"}}]}",
             color);
    size_t size = 0;
    const char *png = keep(test_read(KNEAD_SOURCE_DIR "/assets/effects/ring.png", &size));
    test_write_bytes(test_path("dot.png"), png, size);
    save_file(test_path("%s", name), text);
    return test_path("%s", name);
}

static size_t count_lit(const char *path, size_t channel)
{
    const picture shot = read_png(path);
    size_t lit = 0;
    for (int y = 0; y < shot.height; y++)
        for (int x = 0; x < shot.width; x++) lit += pixel_at(shot, x, y)[channel] > 40;
    return lit;
}

static void a_new_effect_checks_and_plays_and_is_never_replaced(void **state)
{
    (void)state;
    const char *path = test_path("new.json"), *shot = test_path("new.png");
    assert_int_equal(knead("new", path).code, 0);
    assert_quiet_success(knead("check", path));
    assert_quiet_success(
        run_scene(path, "--frames", "30", "--set", "night=1", "--screenshot", shot));
    assert_true(count_lit(shot, 0) > 10);
    test_write(path, "mine");
    assert_int_not_equal(knead("new", path).code, 0);
    assert_file_is(path, "mine");
}

static void a_mistake_is_one_line_with_its_place(void **state)
{
    (void)state;
    const char *path = dot_effect("wrong.json", "red");
    assert_one_line(knead("check", path), 1, "wrong.json:2:22: error:");
    assert_one_line(run_scene(path, "--frames", "1"), 1, "wrong.json:2:22: error:");
}

static void no_output_replaces_an_effect_or_its_texture(void **state)
{
    (void)state;
    const char *path = dot_effect("kept.json", "[1, 1, 1]");
    const char *text = keep(test_read(path, NULL));
    assert_int_not_equal(run_scene(path, "--frames", "1", "--stats", path).code, 0);
    assert_int_not_equal(run_scene("ripple", "--frames", "1", "--trace", path).code, 0);
    assert_file_is(path, text);
    const char *texture = test_path("dot.png");
    assert_int_not_equal(run_scene(path, "--frames", "1", "--screenshot", texture).code, 0);
    assert_int_equal(read_png(texture).width, 128);
}

static void the_last_good_version_plays_on_after_a_bad_edit(void **state)
{
    (void)state;
    const char *path = dot_effect("live.json", "[9, 0, 0]");
    const char *shot = test_path("live.png"), *trace = test_path("trace.json");
    const test_process player = start_scene(
        path,
        WORDS("--size", "240x160", "--set", "night=1", "--screenshot", shot, "--trace", trace),
        NULL);
    await_frame(trace);
    dot_effect("live.json", "[0, 0.7, 0]");
    await_message(player, "reloaded", 1);
    dot_effect("live.json", "[0, 0, 9");
    await_message(player, "live.json:2:", 1);
    await_frame(trace);
    stop_player(player, SIGINT);
    assert_true(count_lit(shot, 1) > 20 + count_lit(shot, 0) + count_lit(shot, 2));
}

static void every_shipped_effect_shows_and_is_quiet(void **state)
{
    (void)state;
    glob_t files;
    assert_int_equal(glob(KNEAD_SOURCE_DIR "/assets/effects/*.json", 0, NULL, &files), 0);
    assert_true(files.gl_pathc > 12);
    for (size_t i = 0; i < files.gl_pathc; i++) {
        if (strstr(files.gl_pathv[i], "schema")) continue;
        print_message("%s\n", files.gl_pathv[i]);
        const char *shot = test_path("shipped.png");
        assert_quiet_success(run_scene(files.gl_pathv[i], "--size", "240x160", "--frames", "4",
                                       "--dt", "1/30", "--set", "night=1", "--screenshot", shot));
        assert_true(count_lit(shot, 0) > 0);
    }
    globfree(&files);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_new_effect_checks_and_plays_and_is_never_replaced),
        cmocka_unit_test(a_mistake_is_one_line_with_its_place),
        cmocka_unit_test(no_output_replaces_an_effect_or_its_texture),
        cmocka_unit_test(the_last_good_version_plays_on_after_a_bad_edit),
        cmocka_unit_test(every_shipped_effect_shows_and_is_quiet),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
