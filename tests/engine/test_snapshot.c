/* A paused scene repeats its last frame from a copy. The reference is a scene that never paused. */
#include "fixture.h"

#include <knead/scene.h>

static const char source[] =
    "// @object sparks points 64  @object blob surface 8  @slider gain 1\n"
    "#include <knead/append.cl>\n"
    "// @over 1\n"
    "kernel void emit(global kn_counter *sparks_counter, global float *sparks_life, float gain)\n"
    "{ uint slot; if (kn_append(sparks_counter, &slot)) sparks_life[slot] = 3 * gain; }\n"
    "// @over sparks\n"
    "kernel void age(global float4 *sparks_position, global float *sparks_life, float time,\n"
    "                float frame, float gain)\n"
    "{ size_t i = get_global_id(0); sparks_position[i].xyz += (float3)(gain, time, frame);\n"
    "  sparks_life[i] -= gain; }\n"
    "// @over blob\n"
    "kernel void grow(global float *blob_field, float gain)\n"
    "{ size_t x = get_global_id(0), i = (get_global_id(2) * 8 + get_global_id(1)) * 8 + x;\n"
    "  blob_field[i] += x < 3 ? -gain : 1; }\n";

typedef struct run {
    kn_engine *engine;
    kn_context *kn;
    kn_scene *scene;
} run;

static void step(const run *on, kn_scene_step how)
{
    how.dt = 0.25;
    kn_begin(on->kn);
    kn_record_scene(on->scene, &how);
    assert_int_equal(kn_end(on->kn), KN_OK);
}

static void set_gain(const run *on, double gain)
{
    assert_int_equal(kn_adjust(on->kn, kn_kernel_at(on->kn, 0), "gain", &gain), KN_OK);
}

static void restart_and_play(const run *on, int frames)
{
    set_gain(on, 1);
    kn_reset_scene(on->scene);
    for (int i = 0; i < frames; i++) step(on, (kn_scene_step){0});
}

static char *export(const run *on)
{
    assert_true(kn_export_scene(on->scene, test_path("scene.obj"), NULL));
    return test_read(test_path("scene.obj"), NULL);
}

static void check_after(const run *on, int frames)
{
    restart_and_play(on, frames);
    set_gain(on, 2);
    step(on, (kn_scene_step){0});
    char *expected = export(on);

    restart_and_play(on, frames);
    step(on, (kn_scene_step){.keep = true});
    char *before = export(on);
    for (int gain = 4; gain >= 2; gain--) {
        set_gain(on, gain);
        step(on, (kn_scene_step){.paused = true});
        step(on, (kn_scene_step){.paused = true});
    }
    char *repeated = export(on);
    assert_string_equal(repeated, expected);
    assert_string_not_equal(before, expected);
    assert_true(kn_get_scene_info(on->scene)->time == 0.25 * (frames + 1));
    free(expected);
    free(before);
    free(repeated);
}

static void a_repeat_equals_the_frame_played_with_that_value(void **state)
{
    (void)state;
    run on = {.engine = open_engine(NULL, 0)};
    on.kn = kn_create(&(kn_desc){.gl_loader = kn_engine_loader(on.engine)});
    on.scene = kn_load_scene(on.engine, on.kn, &(kn_scene_desc){.source = source}, NULL);
    assert_non_null(on.scene);
    check_after(&on, 5);
    check_after(&on, 0);
    kn_free_scene(on.scene);
    kn_destroy(on.kn);
    kn_destroy_engine(on.engine);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_repeat_equals_the_frame_played_with_that_value)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
