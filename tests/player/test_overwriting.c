/* An output that is an input, or another output, is refused. Each test runs in a folder of its own.
 */
#include "player.h"

#include <signal.h>
#include <unistd.h>

#define KERNEL "kernel void lift(global float *position) { position[3 * get_global_id(0)] += 1; }\n"
#define TRIANGLE "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n"

static const char gltf[] =
    "{\"asset\": {\"version\": \"2.0\"}, \"scenes\": [{\"nodes\": [0]}], \"nodes\": [{\"mesh\": "
    "0}],"
    "\"meshes\": [{\"primitives\": [{\"attributes\": {\"POSITION\": 0}, \"material\": 0}]}],"
    "\"materials\": [{}, {\"normalTexture\": {\"index\": 0}}], \"textures\": [{\"source\": 0}],"
    "\"images\": [{\"uri\": \"my%20bumps.png\"}],"
    "\"accessors\": [{\"bufferView\": 0, \"componentType\": 5126, \"count\": 3, \"type\": "
    "\"VEC3\"}],"
    "\"bufferViews\": [{\"buffer\": 0, \"byteLength\": 36}],"
    "\"buffers\": [{\"uri\": \"flat.bin\", \"byteLength\": 36}]}";

static int make_inputs(void **state)
{
    (void)state;
    static const float corners[] = {0, 0, 0, 1, 0, 0, 0, 1, 0};
    if (chdir(test_folder()) != 0) return -1;
    test_write("w.cl", "#include \"near.h\"\n// @mesh art/cow.obj\n" KERNEL);
    test_write("near.h", "#include <far.h>\n");
    test_write("inc/far.h", "// nothing\n");
    test_write("art/cow.obj", "mtllib cow.mtl\nusemtl hide\n" TRIANGLE);
    test_write("art/cow.mtl",
               "newmtl hide\nmap_Kd C:\\old\\hide.png\nnewmtl unused\nmap_Ks shine.png\n");
    test_write("art/hide.png", "P6 1 1 255\nrgb");
    test_write("art/shine.png", "P6 1 1 255\nrgb");
    test_write("art/flat.gltf", gltf);
    test_write_bytes("art/flat.bin", corners, sizeof corners);
    test_write("art/my bumps.png", "P6 1 1 255\nrgb");
    return 0;
}

/* The run fails with a line that names the input, and no file is changed or made. */
static void assert_refused(const char *input, const char *const *words,
                           const char *const *environment)
{
    size_t size = 0, size_after = 0;
    const char *before = keep(test_read(input, &size));
    const size_t files = count_files(".") + count_files("art");
    const char *all[32] = {"--headless", "--frames", "1", "-I", "inc"};
    for (size_t i = 5; *words; i++) all[i] = *words++;
    const test_output output = finish_player(start_player(all, environment));
    assert_one_line(output, 1, "would overwrite", input);
    assert_string_equal(output.out, "");
    const char *after = keep(test_read(input, &size_after));
    assert_int_equal(size_after, size);
    assert_memory_equal(after, before, size);
    assert_int_equal(count_files(".") + count_files("art"), files);
}
#define refused(input, ...) assert_refused(input, WORDS(__VA_ARGS__), NULL)

static void every_kind_of_input_is_safe(void **state)
{
    (void)state;
    refused("w.cl", "run", "w.cl", "--stats", "w.cl");
    refused("near.h", "run", "w.cl", "--trace", "near.h", "--screenshot", "new.png");
    refused("inc/far.h", "run", "w.cl", "--stats", "inc/far.h", "--trace", "/dev/stdout");
    refused("art/cow.obj", "run", "w.cl", "--export", "art/cow.obj", "--trace", "new.json");
    refused("art/cow.mtl", "run", "w.cl", "--stats", "art/cow.mtl");
    refused("art/hide.png", "run", "w.cl", "--screenshot", "art/hide.png");
    refused("art/shine.png", "run", "w.cl", "--screenshot", "art/shine.png");
    refused("art/flat.bin", "run", "scale", "--mesh", "art/flat.gltf", "--trace", "art/flat.bin");
    refused("art/my bumps.png", "run", "scale", "--mesh", "art/flat.gltf", "--screenshot",
            "art/my bumps.png");
    refused("scene", "run", test_write("scene", KERNEL), "--stats", "scene");
    assert_refused(test_write("glsl/mesh.frag", "// mine\n"), WORDS("--stats", "glsl/mesh.frag"),
                   WORDS("KNEAD_SHADER_DIR=glsl"));
}

static void a_demo_in_c_keeps_its_model_safe_too(void **state)
{
    (void)state;
    refused("art/cow.obj", "run", "sculpt", "--mesh", "art/cow.obj", "--export", "art/cow.obj");
    refused("art/hide.png", "run", "deform", "--mesh", "art/cow.obj", "--screenshot",
            "art/hide.png");
}

static void an_input_is_known_under_any_name(void **state)
{
    (void)state;
    assert_false(symlink("near.h", "soft.gif") || link("art/hide.png", "hard.png") ||
                 symlink("art", "alias"));
    refused("near.h", "run", "w.cl", "--record", "soft.gif");
    refused("art/hide.png", "run", "w.cl", "--screenshot", "hard.png");
    refused("art/cow.obj", "run", "w.cl", "--export", "inc/../alias/./cow.obj");
    refused("near.h", "run", "w.cl", "--stats", keep(realpath("near.h", NULL)));
}

static void a_forgotten_name_costs_no_file(void **state)
{
    (void)state;
    refused("w.cl", "--trace", "w.cl");
    refused("art/cow.obj", "run", "scale", "--stats", "art/cow.obj");
    assert_one_line(run_scene("scale", "--frames", "1", "--trace", "--validate"), 2,
                    "--trace takes");
}

static void two_outputs_may_not_be_one_file(void **state)
{
    (void)state;
    assert_false(symlink("new.png", "dangling") || link(test_write("old", "mine"), "twin"));
    const size_t files = count_files(".");
    static const char *const pairs[][4] = {{"--stats", "new", "--trace", "art/../new"},
                                           {"--screenshot", "new.png", "--stats", "dangling"},
                                           {"--stats", "old", "--trace", "twin"},
                                           {"--stats", "/dev/stdout", "--trace", "/dev/fd/1"}};
    for (size_t i = 0; i < TEST_COUNT(pairs); i++)
        assert_one_line(
            run_scene("scale", "--frames", "1", pairs[i][0], pairs[i][1], pairs[i][2], pairs[i][3]),
            1, "same file", pairs[i][1], pairs[i][3]);
    assert_file_is("old", "mine");
    assert_int_equal(count_files("."), files);
}

static void a_pipe_may_take_two_outputs(void **state)
{
    (void)state;
    const char *script = "\"$0\" run scale --headless --size 64x48 --frames 1 "
                         "--stats /dev/stdout --trace /dev/stdout | cat";
    const test_output output = test_run(WORDS("sh", "-c", script, player_path()), NULL);
    assert_contains(keep(output.out), "\"traceEvents\"");
    assert_contains(output.out, "\"elements\"");
    assert_string_equal(keep(output.err), "");
}

static void files_that_only_look_like_inputs_are_written(void **state)
{
    (void)state;
    assert_quiet_success(run_scene("w.cl", "-I", "inc", "--frames", "1", "--export",
                                   test_write("cow.obj", "old"), "--stats", "/dev/null", "--trace",
                                   "/dev/null"));
    assert_int_equal(read_obj("cow.obj").vertex_count, 3);
    assert_quiet_success(
        run_scene("scale", "--frames", "1", "--stats", test_write("scale", "old")));
    assert_near(json_number(read_json("scale"), "frames"), 1, 0);
}

static void an_edit_that_reads_an_output_saves_it(void **state)
{
    (void)state;
    const test_process player = start_scene(
        test_write("live.cl", "// @mesh grid:3\n" KERNEL),
        WORDS("--export", "art/cow.obj", "--trace", "near.h", "--stats", "s.json"), NULL);
    await_frame("near.h");
    save_file("live.cl", "// @mesh art/cow.obj\n" KERNEL);
    await_message(player, "art/cow.obj, so it will not be written", 1);
    save_file("live.cl", "#include \"near.h\"\nthis does not compile\n");
    await_message(player, "near.h, so it will not be written", 1);
    save_file("live.cl", "// @mesh grid:4\n" KERNEL);
    await_message(player, "reloaded", 2);
    assert_int_equal(stop_player(player, SIGTERM).code, 1);
    assert_contains(keep(test_read("art/cow.obj", NULL)), "mtllib");
    assert_file_is("near.h", "#include <far.h>\n");
    assert_near(json_number(read_json("s.json"), "elements"), 16, 0);
}

static void a_scene_that_never_runs_replaces_nothing(void **state)
{
    (void)state;
    const test_process player =
        start_scene(test_write("broken.cl", "// @mesh art/cow.obj\noops\n"),
                    WORDS("--screenshot", "art/hide.png", "--trace", "t.json"), NULL);
    await_frame("t.json");
    const test_output output = stop_player(player, SIGINT);
    assert_int_equal(output.code, 1);
    assert_contains(output.err, "art/hide.png exists and the scene never ran");
    assert_file_is("art/hide.png", "P6 1 1 255\nrgb");
    assert_true(cJSON_GetArraySize(json_member(read_json("t.json"), "traceEvents")) > 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(every_kind_of_input_is_safe, make_inputs),
        cmocka_unit_test_setup(a_demo_in_c_keeps_its_model_safe_too, make_inputs),
        cmocka_unit_test_setup(an_input_is_known_under_any_name, make_inputs),
        cmocka_unit_test_setup(a_forgotten_name_costs_no_file, make_inputs),
        cmocka_unit_test_setup(two_outputs_may_not_be_one_file, make_inputs),
        cmocka_unit_test(a_pipe_may_take_two_outputs),
        cmocka_unit_test_setup(files_that_only_look_like_inputs_are_written, make_inputs),
        cmocka_unit_test_setup(an_edit_that_reads_an_output_saves_it, make_inputs),
        cmocka_unit_test_setup(a_scene_that_never_runs_replaces_nothing, make_inputs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
