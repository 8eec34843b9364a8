/* --stats, --trace, --record, --validate, signals and knead tune. */
#include "player.h"

#include <signal.h>

static const char source[] =
    "// @points 4096\n"
    "#define WORK 2000 // @tune 2000 1 0\n"
    "kernel void slow(global float4 *position, global float *sink)\n"
    "{\n"
    "    float x = position[get_global_id(0)].x;\n"
    "    for (int i = 0; i < WORK; i++) x = floor(x) + (x > 1e9f);\n"
    "    sink[get_global_id(0)] = x;\n"
    "    position[get_global_id(0)].w = WORK > 0 ? x : 5;\n"
    "}\n"
    "kernel void spoil(global float4 *position, int frame) { if (frame == 2) "
    "position[get_global_id(0)].y = NAN; }\n"
    "kernel void overrun(global int *hits) { hits[get_global_id(0) + 1] = 1; }\n"
    "kernel void tell(global float4 *position) { position[get_global_id(0)].x = WORK; }\n";

static const char *scene;

static void stats_describe_the_run(void **state)
{
    (void)state;
    const char *path = test_path("stats.json");
    for (int run = 0; run < 2; run++)
        assert_quiet_success(
            run_scene("scale", "--mesh", "grid:9", "--frames", "30", "--stats", path));
    const cJSON *stats = read_json(path), *times = json_member(stats, "frame_ms");
    assert_true(*json_string(stats, "share") && *json_string(stats, "device") &&
                *json_string(stats, "gl_renderer"));
    assert_near(json_number(stats, "frames"), 30, 0);
    assert_near(json_number(stats, "elements"), 81, 0);
    assert_near(json_number(stats, "triangles"), 128, 0);
    assert_true(0 < json_number(times, "median") &&
                json_number(times, "median") <= json_number(times, "p99"));
    assert_true(json_number(times, "p99") <= json_number(times, "max"));
    const cJSON *kernel = cJSON_GetArrayItem(json_member(stats, "kernels"), 0);
    assert_string_equal(json_string(kernel, "name"), "scale");
    assert_true(json_number(kernel, "ms") > 0);
    assert_near(json_number(kernel, "launches"), 30, 0);
    assert_true(json_number(json_member(stats, "cache"), "hits") > 0);
    assert_near(json_number(json_member(stats, "cache"), "misses"), 0, 0);
    assert_near(json_number(json_member(stats, "reloads"), "ok"), 0, 0);
}

static size_t count_spans(const cJSON *trace, const char *track, const char *name)
{
    size_t count = 0;
    const cJSON *event = NULL;
    cJSON_ArrayForEach(event, json_member(trace, "traceEvents"))
    {
        if (strcmp(json_string(event, "ph"), "X") != 0) continue;
        assert_true(json_number(event, "ts") >= 0 && json_number(event, "dur") >= 0);
        count += strcmp(json_string(event, "cat"), track) == 0 &&
                 (!name || strcmp(json_string(event, "name"), name) == 0);
    }
    return count;
}

static void a_trace_has_host_and_device_spans_whatever_the_names(void **state)
{
    (void)state;
    const char *path = test_path("trace.json");
    const char *odd = test_write(test_path("a \"quoted\"\tnäme.cl"), source);
    assert_quiet_success(run_scene(odd, "--kernel", "tell", "--frames", "7", "--trace", path));
    const cJSON *trace = read_json(path);
    assert_int_equal(count_spans(trace, "player", "frame"), 7);
    assert_int_equal(count_spans(trace, "device", "tell"), 7);
    assert_true(count_spans(trace, "host", NULL) >= 7);
    assert_true(count_spans(trace, "build", NULL) >= 1);
}

static void a_signal_ends_the_run_with_its_files_written(void **state)
{
    (void)state;
    const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    signal(SIGHUP, SIG_DFL); /* the tests may run under nohup */
    for (size_t i = 0; i < TEST_COUNT(signals); i++) {
        const char *folder = test_folder(), *trace = test_join(folder, "trace.json");
        const char *shot = test_join(folder, "a.png"), *model = test_join(folder, "a.obj");
        const test_process player = start_scene(
            "scale",
            WORDS("--mesh", "grid:9", "--trace", trace, "--screenshot", shot, "--export", model),
            NULL);
        await_frame(trace);
        assert_quiet_success(stop_player(player, signals[i]));
        assert_true(count_spans(read_json(trace), "player", "frame") > 0);
        assert_int_equal(read_png(shot).width, 64);
        assert_int_equal(read_obj(model).vertex_count, 81);
    }
}

static void a_recording_holds_every_frame_and_ends_on_the_screenshot(void **state)
{
    (void)state;
    require_ffmpeg();
    for (const char *const *name = WORDS("-a; b$(c).gif", "d:e 'f'.MP4"); *name; name++) {
        const char *folder = test_folder(), *film = test_join(folder, *name),
                   *shot = test_join(folder, "shot.png");
        assert_quiet_success(run_scene("ripple", "--size", "65x49", "--frames", "5", "--dt", "0.1",
                                       "--record", film, "--screenshot", shot));
        assert_quiet_success(finish_player(test_start(
            WORDS("ffmpeg", "-v", "error", "-i", film, test_join(folder, "%d.png")), NULL)));
        assert_null(keep(test_read(test_join(folder, "6.png"), NULL)));
        const picture last = read_png(test_join(folder, "5.png")), expected = read_png(shot);
        double error = 0;
        for (int y = 0; y < 49; y++)
            for (int x = 0; x < 65; x++)
                error += abs(pixel_at(last, x, y)[1] - pixel_at(expected, x, y)[1]);
        assert_near(error / (65 * 49), 0, 5);
    }
}

static void validate_names_the_kernel_and_the_buffer(void **state)
{
    (void)state;
    assert_quiet_success(run_scene(scene, "--kernel", "spoil", "--frames", "2", "--validate"));
    assert_one_line(
        run_scene(scene, "--kernel", "spoil", "--kernel", "tell", "--frames", "5", "--validate"), 1,
        "'spoil'", "position", "NaN");
    assert_one_line(run_scene(scene, "--kernel", "overrun", "--frames", "5", "--validate"), 1,
                    "'overrun'", "hits", "end");
}

static void tune_prints_a_table_and_later_runs_use_the_winner(void **state)
{
    (void)state;
    char cache[4200];
    snprintf(cache, sizeof cache, "KNEAD_CACHE_DIR=%s", test_folder());
    const test_output table =
        finish_player(start_player(WORDS("tune", scene, "--kernel", "slow"), WORDS(cache)));
    assert_quiet_success(table);
    assert_contains(table.out, "best  slow");
    assert_int_equal(count_parts(table.out, "rejected"), 1);
    const char *best = strstr(table.out, "best  WORK");
    assert_non_null(best);
    const long winner = strtol(best + strlen("best  WORK"), NULL, 10);
    assert_true(winner == 1 || winner == 2000);

    const char *model = test_path("tuned.obj");
    assert_quiet_success(finish_player(start_scene(
        scene, WORDS("--kernel", "tell", "--frames", "1", "--export", model), WORDS(cache))));
    assert_near(read_obj(model).vertices[0].position[0], (double)winner, 0);
}

static picture draw_cube(const char *samples)
{
    const char *path = test_path("cube.png");
    assert_quiet_success(run_scene("scale", "--mesh", "cube", "--samples", samples, "--frames", "1",
                                   "--screenshot", path));
    return read_png(path);
}

static void more_samples_change_the_edges_alone(void **state)
{
    (void)state;
    const picture hard = draw_cube("1"), smooth = draw_cube("4");
    int changed = 0;
    for (int y = 0; y < hard.height; y++)
        for (int x = 0; x < hard.width; x++)
            changed += abs(*pixel_at(hard, x, y) - *pixel_at(smooth, x, y)) > 8;
    assert_in_range(changed, hard.height / 2, 4 * hard.height);
}

int main(void)
{
    scene = test_write(test_path("work.cl"), source);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stats_describe_the_run),
        cmocka_unit_test(a_trace_has_host_and_device_spans_whatever_the_names),
        cmocka_unit_test(a_signal_ends_the_run_with_its_files_written),
        cmocka_unit_test(a_recording_holds_every_frame_and_ends_on_the_screenshot),
        cmocka_unit_test(more_samples_change_the_edges_alone),
        cmocka_unit_test(validate_names_the_kernel_and_the_buffer),
        cmocka_unit_test(tune_prints_a_table_and_later_runs_use_the_winner),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
