/* Scenes that ask for more than the device or a frame can hold. */
#include "player.h"

#include <signal.h>

/* Each counts its launches in x, and shows its version in y. */
#define KERNEL(version, arguments)                                                                 \
    "kernel void k(" arguments "global float4 *position)\n"                                        \
    "{ position[get_global_id(0)].xy = (float2)(++position[get_global_id(0)].w, " version "); }\n"
#define POINT "// @points 1\n"
#define BUFFER(name) "global float *" name ", // @size 50 * 1024 * 1024\n" /* 200 MiB */
#define BUFFERS(name) BUFFER(name "1") BUFFER(name "2") BUFFER(name "3")

static const char *const small_device[] = {"POCL_MEMORY_LIMIT=1", NULL};

static void require_small_device(void)
{
    const test_process run = start_scene(
        test_write(test_path("huge.cl"), KERNEL("1", "global char *a, // @size 300000000\n")),
        WORDS("--frames", "1"), small_device);
    if (!strstr(finish_player(run).err, "at most 268435456 bytes"))
        skip_because("only PoCL's device can be cut down to 1 GiB");
}

static test_output run_source(const char *source)
{
    const char *scene = test_write(test_path("scene.cl"), source);
    return finish_player(start_scene(scene, WORDS("--frames", "1"), small_device));
}

static void buffers_and_images_must_fit_together(void **state)
{
    (void)state;
    require_small_device();
    assert_one_line(run_source(POINT KERNEL("1", BUFFERS("a") BUFFERS("b"))), 1,
                    "scene.cl:2:29: error:", "1200 MiB", "'a1' takes 200", "1024 MiB");
    assert_one_line(
        run_source(POINT KERNEL("1", BUFFERS("a") "global const float *rest_a2, global const float "
                                                  "*previous_a2, global const float *rest_a3, ")),
        1, "1200 MiB", "'a2' takes 600");
    assert_one_line(run_source("// @image 4096x4096 r8\n"
                               "kernel void k(write_only image2d_t a, write_only image2d_t b,\n"
                               "write_only image2d_t c, write_only image2d_t d) {}\n"),
                    1, "scene.cl:1:4: error:", "1040 MiB");
}

static void a_frame_has_a_limited_number_of_launches(void **state)
{
    (void)state;
    assert_one_line(run_source(POINT "// @substeps 4096\n// @repeat 4096\n" KERNEL("1", "")), 1,
                    "scene.cl:4:13: error:", "16777216", "@substeps (4096)", "'k' (4096)");
    assert_one_line(run_source(POINT "// @substeps 4096\n// @repeat 1024\n" KERNEL(
                        "1", "global const float4 *previous_position, ")),
                    1, "8388608");

    const char *once = POINT "// @substeps 4096\n// @once @repeat 4096\n" KERNEL("1", "");
    const mesh last = export_scene(test_write(test_path("once.cl"), once), "--frames", "1");
    assert_near(last.vertices[0].position[0], 1 + 4096, 0);
}

typedef struct session {
    const char *scene, *trace, *model;
    test_process player;
} session;

static session begin(const char *source)
{
    const char *folder = test_folder();
    session s = {.scene = test_write(test_join(folder, "live.cl"), source),
                 .trace = test_join(folder, "trace.json"),
                 .model = test_join(folder, "out.obj")};
    s.player = start_scene(s.scene, WORDS("--trace", s.trace, "--export", s.model), small_device);
    await_frame(s.trace);
    return s;
}

static void edit(const session *s, const char *source, const char *message)
{
    save_file(s->scene, source);
    await_message(s->player, message, 1);
    await_frame(s->trace);
}

static void end_on_version(const session *s, double version)
{
    assert_int_equal(stop_player(s->player, SIGTERM).code, 0);
    assert_near(read_obj(s->model).vertices[0].position[1], version, 0);
}

static void the_last_good_version_runs_on(void **state)
{
    (void)state;
    require_small_device();
    const session s = begin(POINT KERNEL("1", ""));
    edit(&s, POINT KERNEL("2", BUFFERS("a") BUFFERS("b")), "too large");
    edit(&s, POINT "// @substeps 4096\n// @repeat 4096\n" KERNEL("3", ""), "launches");
    end_on_version(&s, 1);
}

static void an_edit_need_not_fit_beside_the_running_version(void **state)
{
    (void)state;
    require_small_device();
    const session s = begin(POINT KERNEL("1", BUFFERS("a")));
    edit(&s, POINT KERNEL("2", BUFFERS("b")), "reloaded");
    /* The image is too wide for any device, which shows only once there is room to make it. */
    edit(&s, "// @image 65536x1 r8\nkernel void k(" BUFFERS("c") "float dt) {}\n", "error:");
    end_on_version(&s, 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(buffers_and_images_must_fit_together),
        cmocka_unit_test(a_frame_has_a_limited_number_of_launches),
        cmocka_unit_test(the_last_good_version_runs_on),
        cmocka_unit_test(an_edit_need_not_fit_beside_the_running_version),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
