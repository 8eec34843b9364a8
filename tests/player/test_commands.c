/* The commands other than run and tune, and bad usage. */
#include "player.h"

static void help_and_version_need_no_device(void **state)
{
    (void)state;
    const char *const *no_driver = WORDS("OCL_ICD_VENDORS=/nonexistent", "DISPLAY");
    const test_output help = finish_player(start_player(WORDS("run", "--help"), no_driver));
    assert_quiet_success(help);
    assert_contains(help.out, "knead run SCENE");
    const test_output version = finish_player(start_player(WORDS("--version"), no_driver));
    assert_quiet_success(version);
    assert_string_equal(version.out, "knead " KN_VERSION "\n");
}

static void bad_usage_exits_with_2_and_names_the_word(void **state)
{
    (void)state;
    assert_one_line(knead("fly"), 2, "unknown command 'fly'");
    assert_one_line(knead("run"), 2, "run needs");
    assert_one_line(knead("check"), 2, "check needs");
    assert_one_line(knead("run", "ripple", "water"), 2, "unexpected 'water'");
    assert_one_line(knead("run", "ripple", "--fast"), 2, "'--fast'");
    assert_one_line(knead("run", "ripple", "-xy"), 2, "'-x'");
    assert_one_line(knead("run", "ripple", "--frames"), 2, "--frames takes");
    assert_one_line(knead("list", "--json"), 2, "--json is not an option of 'knead list'");
    assert_one_line(knead("run", "ripple", "--image", "--points", "4"), 2, "only one of");

    static const char *const wrong[][2] = {{"--frames", "0"},
                                           {"--frames", "-1"},
                                           {"--frames", "1.5"},
                                           {"--points", "1M"},
                                           {"--points", "99999999999999999999999"},
                                           {"--size", "64"},
                                           {"--size", "0x64"},
                                           {"--size", "4294967360x64"},
                                           {"--samples", "0"},
                                           {"--samples", "33"},
                                           {"--dt", "0"},
                                           {"--dt", "0,5"},
                                           {"--dt", "nan"},
                                           {"--dt", "1/0"},
                                           {"--share", "none"},
                                           {"--set", "height"},
                                           {"--bind", "=position"},
                                           {"--draw", "lines"},
                                           {"--screenshot", "a.jpg"},
                                           {"--export", "a.fbx"},
                                           {"--record", "a.avi"},
                                           {"--mesh", ""}};
    for (size_t i = 0; i < TEST_COUNT(wrong); i++)
        assert_one_line(knead("run", "ripple", wrong[i][0], wrong[i][1]), 2, wrong[i][0],
                        wrong[i][1]);
}

static void new_writes_a_scene_that_runs_and_overwrites_nothing(void **state)
{
    (void)state;
    const char *path = test_path("my première scene.cl");
    assert_quiet_success(knead("new", path));
    assert_quiet_success(knead("check", path));
    assert_true(export_scene(path, "--frames", "2").triangle_count > 0);

    test_write(path, "my work");
    assert_one_line(knead("new", path), 1, "already exists");
    assert_string_equal(keep(test_read(path, NULL)), "my work");
    assert_one_line(knead("new", test_path("absent/a.cl")), 1, "cannot write");
}

static void new_tells_clangd_where_the_kernel_headers_are(void **state)
{
    (void)state;
    assert_contains(knead("new", test_path("hint.cl")).out, "knead new .clangd");
    assert_quiet_success(knead("new", test_path(".clangd")));
    char *settings = keep(test_read(test_path(".clangd"), NULL));
    assert_contains(strsep(&settings, "\""), "-xcl");
    assert_non_null(keep(test_read(test_join(strsep(&settings, "\""), "knead/noise.cl"), NULL)));
}

static void check_reports_every_file_with_true_places(void **state)
{
    (void)state;
    test_write(test_path("headers/gain.h"), "\n#if GAIN != 2\n  wrong_gain x;\n#endif\n");
    const char *good = test_write(test_path("good.cl"),
                                  "#include \"gain.h\"\n"
                                  "kernel void k(global float *a, float f) { a[0] = f * GAIN; }\n");
    const char *bad = test_write(test_path("bad.cl"), "kernel void k(global float *a)\n{\n"
                                                      "    a[0] = missing;\n}\n");
    assert_quiet_success(knead("check", good, "-I", test_path("headers"), "-D", "GAIN=2"));

    const test_output output = knead("check", bad, good, "-I", test_path("headers"), "-DGAIN=3");
    assert_int_equal(output.code, 1);
    assert_int_equal(count_parts(output.err, "bad.cl:3:12: error: "), 1);
    assert_int_equal(count_parts(output.err, "gain.h:3:3: error: "), 1);
    assert_one_line(knead("check", test_path("absent.cl")), 1, "absent.cl");
}

/* What info says of each way is what asking for it then does. */
static void info_tries_each_way_to_share(void **state)
{
    (void)state;
    const test_output text = knead("info"), json = knead("info", "--json", "--headless");
    assert_quiet_success(text);
    assert_quiet_success(json);
    const cJSON *info = parse_json(json.out), *way = NULL;
    assert_contains(text.out, json_string(info, "device"));
    assert_string_equal(json_string(info, "gl_binding"), "EGL");
    assert_int_equal(cJSON_GetArraySize(json_member(info, "devices")), kn_list_devices(NULL, 0));
    assert_int_equal(cJSON_GetArraySize(json_member(info, "ways")), 4);
    cJSON_ArrayForEach(way, json_member(info, "ways"))
    {
        const test_output run =
            run_scene("scale", "--headless", "--frames", "1", "--share", json_string(way, "name"));
        assert_true(*json_string(way, "reason"));
        if (cJSON_IsTrue(json_member(way, "works")))
            assert_quiet_success(run);
        else
            assert_one_line(run, 1, json_string(way, "reason"));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(help_and_version_need_no_device),
        cmocka_unit_test(bad_usage_exits_with_2_and_names_the_word),
        cmocka_unit_test(new_writes_a_scene_that_runs_and_overwrites_nothing),
        cmocka_unit_test(new_tells_clangd_where_the_kernel_headers_are),
        cmocka_unit_test(check_reports_every_file_with_true_places),
        cmocka_unit_test(info_tries_each_way_to_share),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
