/* Every output is written in one way: whole or not at all, and through links and pipes. Each test
 * runs in a folder of its own. */
#include "player.h"

#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#define OUTPUTS                                                                                    \
    "--screenshot", "a.png", "--export", "a.obj", "--stats", "stats.json", "--trace", "trace.json"

static const char *const names[] = {"a.png", "a.obj", "stats.json", "trace.json", "a.gif"};

static int enter_folder(void **state)
{
    (void)state;
    return chdir(test_folder());
}

static test_output run_with_outputs(const char *film)
{
    return run_scene("scale", "--mesh", "grid:9", "--frames", "3", "--dt", "0.1", OUTPUTS,
                     "--record", film);
}

static size_t count_frames(const char *film)
{
    const char *folder = test_folder();
    assert_quiet_success(finish_player(
        test_start(WORDS("ffmpeg", "-v", "error", "-i", film, test_join(folder, "%d.png")), NULL)));
    return count_files(folder);
}

static void assert_outputs_in(const char *folder, const char *film)
{
    assert_int_equal(read_png(test_join(folder, "a.png")).width, 64);
    assert_int_equal(read_obj(test_join(folder, "a.obj")).vertex_count, 81);
    assert_near(json_number(read_json(test_join(folder, "stats.json")), "frames"), 3, 0);
    assert_true(
        cJSON_IsArray(json_member(read_json(test_join(folder, "trace.json")), "traceEvents")));
    assert_int_equal(count_frames(test_join(folder, film)), 3);
}

static struct stat facts_of(const char *path)
{
    struct stat facts;
    assert_int_equal(lstat(path, &facts), 0);
    return facts;
}

static void links_and_modes_survive(void **state)
{
    (void)state;
    require_ffmpeg();
    enum { DANGLING, SYMBOLIC, HARD };
    for (int kind = DANGLING; kind <= HARD; kind++) {
        const char *elsewhere = test_folder();
        for (size_t i = 0; i < TEST_COUNT(names); i++) {
            const char *real = test_join(elsewhere, names[i]);
            if (kind != DANGLING) assert_int_equal(chmod(test_write(real, "old"), 0604), 0);
            assert_int_equal(kind == HARD ? link(real, names[i]) : symlink(real, names[i]), 0);
        }
        assert_quiet_success(run_with_outputs("a.gif"));
        assert_outputs_in(elsewhere, "a.gif");
        for (size_t i = 0; i < TEST_COUNT(names); i++) {
            assert_int_equal(S_ISLNK(facts_of(names[i]).st_mode), kind != HARD);
            if (kind != DANGLING)
                assert_int_equal(facts_of(test_join(elsewhere, names[i])).st_mode & 07777, 0604);
            unlink(names[i]);
        }
        assert_int_equal(count_files(".") + count_files(elsewhere), TEST_COUNT(names));
    }
}

static void pipes_are_written_to(void **state)
{
    (void)state;
    require_ffmpeg();
    for (const char *const *film = WORDS("a.gif", "a.mp4"); *film; film++) {
        const char *copies = test_folder();
        const char *const pipes[] = {names[0], names[1], names[2], names[3], *film};
        test_process readers[TEST_COUNT(pipes)];
        for (size_t i = 0; i < TEST_COUNT(pipes); i++) {
            assert_int_equal(mkfifo(pipes[i], 0600), 0);
            readers[i] = test_start(WORDS("cp", pipes[i], copies), NULL);
        }
        assert_quiet_success(run_with_outputs(*film));
        for (size_t i = 0; i < TEST_COUNT(pipes); i++) {
            assert_true(S_ISFIFO(facts_of(pipes[i]).st_mode));
            assert_quiet_success(finish_player(readers[i]));
            unlink(pipes[i]);
        }
        assert_outputs_in(copies, *film);
    }
    const test_output output = run_scene("scale", "--frames", "2", "--stats", "/dev/stdout");
    assert_near(json_number(parse_json(output.out), "frames"), 2, 0);
}

static void a_device_with_no_room_fails_each_output(void **state)
{
    (void)state;
    require_ffmpeg();
    static const char *const outputs[][2] = {{"--screenshot", "a.png"},
                                             {"--export", "a.ply"},
                                             {"--record", "a.gif"},
                                             {"--record", "a.mp4"},
                                             {"--trace", "a.json"}};
    for (size_t i = 0; i < TEST_COUNT(outputs); i++) {
        assert_int_equal(symlink("/dev/full", outputs[i][1]), 0);
        assert_one_line(run_scene("scale", "--frames", "3", outputs[i][0], outputs[i][1]), 1,
                        outputs[i][1], "No space");
    }
}

/* Lets the player open everything first, as a driver's cache needs room too. */
static void a_disk_that_fills_up_leaves_every_old_file(void **state)
{
    (void)state;
    for (size_t i = 0; i < TEST_COUNT(names); i++) test_write(names[i], "old");
    const test_process player = start_scene("scale", WORDS(OUTPUTS), NULL);
    await_frame("trace.json");
    assert_file_is("trace.json", "old");
    assert_int_equal(prlimit(find_worker(player), RLIMIT_FSIZE, &(struct rlimit){300, 300}, NULL),
                     0);
    const test_output output = stop_player(player, SIGTERM);
    assert_int_equal(output.code, 1);
    assert_int_equal(count_parts(output.err, "File too large"), 4);
    for (size_t i = 0; i < TEST_COUNT(names); i++) assert_file_is(names[i], "old");
    assert_int_equal(count_files("."), TEST_COUNT(names));
}

/* The real ffmpeg, behind a script that lets it write one block. */
static void a_film_that_does_not_fit_leaves_the_old_one(void **state)
{
    (void)state;
    require_ffmpeg();
    const char *bin = test_folder();
    const char *script =
        test_write(test_join(bin, "ffmpeg"),
                   "#!/bin/sh\ntrap '' XFSZ\nulimit -f 1\nPATH=$REAL_PATH exec ffmpeg \"$@\"\n");
    assert_int_equal(chmod(script, 0700), 0);
    for (const char *const *film = WORDS("a.gif", "a.mp4"); *film; film++) {
        const test_process player =
            start_scene("ripple", WORDS("--frames", "5", "--record", test_write(*film, "old")),
                        WORDS(setting("PATH", bin), setting("REAL_PATH", getenv("PATH"))));
        const test_output output = finish_player(player);
        assert_one_line(output, 1, *film, "File too large");
        assert_file_is(*film, "old");
    }
    assert_int_equal(count_files("."), 2);
}

static void a_starter_that_does_not_fit_leaves_nothing(void **state)
{
    (void)state;
    const test_output output = finish_player(
        test_start(WORDS("sh", "-c", "ulimit -f 1; exec \"$0\" new w.cl", player_path()), NULL));
    assert_one_line(output, 1, "w.cl", "File too large");
    assert_int_equal(count_files("."), 0);
}

static void a_run_that_never_starts_writes_nothing(void **state)
{
    (void)state;
    for (size_t i = 0; i < TEST_COUNT(names); i++) test_write(names[i], "old");
    assert_one_line(run_scene("scale", "--kernel", "grow", OUTPUTS, "--record", "a.gif"), 1,
                    "grow");
    assert_one_line(finish_player(start_scene("scale", WORDS(OUTPUTS, "--record", "a.gif"),
                                              WORDS(setting("PATH", test_folder())))),
                    1, "install ffmpeg");
    for (size_t i = 0; i < TEST_COUNT(names); i++) assert_file_is(names[i], "old");
    assert_int_equal(count_files("."), TEST_COUNT(names));
}

static void the_shortest_film_has_a_frame(void **state)
{
    (void)state;
    require_ffmpeg();
    for (const char *const *film = WORDS("a.gif", "a.mp4"); *film; film++) {
        assert_quiet_success(
            run_scene("scale", "--record", *film, "--dt", "1/240", "--frames", "2"));
        /* A GIF has fewer frames a second, and versions of ffmpeg round their number differently.
         */
        assert_in_range(count_frames(*film), strstr(*film, ".gif") ? 1 : 2, 2);
    }
}

static void a_film_in_real_time_ends_with_a_signal(void **state)
{
    (void)state;
    require_ffmpeg();
    for (const char *const *film = WORDS("a.gif", "a.mp4"); *film; film++) {
        const test_process player =
            start_scene("scale", WORDS("--record", *film, "--trace", "t"), NULL);
        await_frame("t");
        assert_quiet_success(stop_player(player, SIGINT));
        assert_true(count_frames(*film) > 0);
    }
}

static void exporting_positions_that_are_no_numbers_warns(void **state)
{
    (void)state;
    test_write("nan.cl",
               "// @points 9\n"
               "kernel void k(global float4 *position)\n"
               "{ position[2].xy = NAN; position[5].z = INFINITY; position[7].w = NAN; }\n");
    for (const char *const *name = WORDS("a.ply", "a.obj"); *name; name++)
        assert_one_line(run_scene("nan.cl", "--frames", "1", "--export", *name), 0, *name,
                        "warning: 2 of its 9 positions are NaN");
    assert_true(isnan(read_obj("a.obj").vertices[2].position[0]));
}

static void a_latin_1_name_leaves_the_json_valid(void **state)
{
    (void)state;
    const char *scene =
        test_write("caf\xE9 \xC3\xA4.cl", "kernel void k(global float *position) {}\n");
    assert_quiet_success(run_scene(scene, "--frames", "1", "--trace", "trace.json"));
    assert_quiet_success(finish_player(
        test_start(WORDS("iconv", "-f", "UTF-8", "-t", "UTF-16", "trace.json"), NULL)));
    assert_contains(keep(cJSON_Print(read_json("trace.json"))), "caf\xEF\xBF\xBD \xC3\xA4.cl");
}

/* The other choice changes the result, so there is no new winner to store. */
static void tune_fails_if_it_cannot_keep_its_results(void **state)
{
    (void)state;
    test_write("w.cl",
               "// @points 64\n"
               "#define STEP 1 // @tune 1 2\n"
               "kernel __attribute__((reqd_work_group_size(64, 1, 1)))\n"
               "void k(global float4 *position) { position[get_global_id(0)].x += STEP; }\n");
    const test_output output = finish_player(
        start_player(WORDS("tune", "w.cl", "--headless"), WORDS("KNEAD_CACHE_DIR=w.cl/cache")));
    assert_one_line(output, 1, "w.cl/cache", "Not a directory");
    assert_null(strstr(output.out, "Later runs"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(links_and_modes_survive, enter_folder),
        cmocka_unit_test_setup(pipes_are_written_to, enter_folder),
        cmocka_unit_test_setup(a_device_with_no_room_fails_each_output, enter_folder),
        cmocka_unit_test_setup(a_disk_that_fills_up_leaves_every_old_file, enter_folder),
        cmocka_unit_test_setup(a_film_that_does_not_fit_leaves_the_old_one, enter_folder),
        cmocka_unit_test_setup(a_starter_that_does_not_fit_leaves_nothing, enter_folder),
        cmocka_unit_test_setup(a_run_that_never_starts_writes_nothing, enter_folder),
        cmocka_unit_test_setup(the_shortest_film_has_a_frame, enter_folder),
        cmocka_unit_test_setup(a_film_in_real_time_ends_with_a_signal, enter_folder),
        cmocka_unit_test_setup(exporting_positions_that_are_no_numbers_warns, enter_folder),
        cmocka_unit_test_setup(a_latin_1_name_leaves_the_json_valid, enter_folder),
        cmocka_unit_test_setup(tune_fails_if_it_cannot_keep_its_results, enter_folder),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
