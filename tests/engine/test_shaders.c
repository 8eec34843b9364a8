/* Saving one of the engine's shaders. */
#include "fixture.h"

#include <render/shader_log.h>
#include <unistd.h>

#define PLAIN(red) "#version 330 core\nout vec4 pixel;\nvoid main() { pixel = vec4(" red "); }\n"
#define BROKEN "#version 330 core\nout vec4 pixel;\n\nvoid main() { pixel = nothing; }\n"

static int corner(kn_engine *engine)
{
    return render(engine, NULL, NULL, 0).pixels[0][0][0];
}

static void each_way_of_saving_shows_in_the_next_frame(void **state)
{
    (void)state;
    const char *folder = test_folder(), *path = test_join(folder, "background.frag");
    kn_engine *engine = open_engine(folder, 0);
    assert_true(corner(engine) < 40);

    /* These have one size, and fall within one second. */
    test_write(path, PLAIN("0.2"));
    assert_int_equal(corner(engine), 51);
    test_write(path, PLAIN("0.4"));
    assert_int_equal(corner(engine), 102);

    assert_int_equal(rename(test_write(test_join(folder, "new"), PLAIN("0.6")), path), 0);
    assert_int_equal(corner(engine), 153);

    test_remove(path);
    assert_int_equal(corner(engine), 153);
    const char *target = test_write(test_join(folder, "target"), "\xEF\xBB\xBF" PLAIN("0.8"));
    assert_int_equal(symlink(target, path), 0);
    assert_int_equal(corner(engine), 204);
    test_write(target, PLAIN("1.0"));
    assert_int_equal(corner(engine), 255);
    assert_string_equal(kn_shader_error(engine), "");
    kn_destroy_engine(engine);
}

static void a_broken_shader_keeps_the_last_good_one_until_it_is_mended(void **state)
{
    (void)state;
    const char *folder = test_folder();
    const char *path = test_write(test_join(folder, "background.frag"), PLAIN("0.2"));
    kn_engine *engine = open_engine(folder, 0);
    assert_int_equal(corner(engine), 51);
    static const char *const faults[][2] = {{BROKEN, "background.frag:4:"},
                                            {"", "background.frag:1:1: error: "},
                                            {"#version 330 core\nvoid ma", "background.frag:2:"}};
    for (size_t i = 0; i < TEST_COUNT(faults); i++) {
        test_write(path, faults[i][0]);
        assert_int_equal(corner(engine), 51);
        assert_contains(kn_shader_error(engine), faults[i][1]);
    }
    test_write(path, PLAIN("0.4"));
    assert_int_equal(corner(engine), 102);
    assert_string_equal(kn_shader_error(engine), "");
    kn_destroy_engine(engine);
}

static void a_shader_broken_at_the_start_leaves_the_built_in_one(void **state)
{
    (void)state;
    const char *folder = test_folder();
    test_write(test_join(folder, "background.frag"), BROKEN);
    kn_engine *engine = open_engine(folder, 0);
    assert_in_range(corner(engine), 5, 40);
    assert_contains(kn_shader_error(engine), "nothing");
    kn_destroy_engine(engine);
}

static void every_driver_s_log_is_worded_alike(void **state)
{
    (void)state;
    static const char *const logs[][2] = {
        {"0:3(1): warning: unused\n0:12(5): error: no such name\n", "a:12:5: error: no such name"},
        {"0(12) : error C1503: no such name\n", "a:12:1: error: no such name"},
        {"ERROR: 0:12: no such name\r\n", "a:12:1: error: no such name"},
        {"error: the stages disagree\n", "a:1:1: error: the stages disagree"}};
    for (size_t i = 0; i < TEST_COUNT(logs); i++) {
        kn_error error;
        kn_word_shader_error("a", logs[i][0], &error);
        assert_string_equal(error.text, logs[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_way_of_saving_shows_in_the_next_frame),
        cmocka_unit_test(a_broken_shader_keeps_the_last_good_one_until_it_is_mended),
        cmocka_unit_test(a_shader_broken_at_the_start_leaves_the_built_in_one),
        cmocka_unit_test(every_driver_s_log_is_worded_alike),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
