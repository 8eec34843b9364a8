/* The panel's logic, and its drawing on a headless engine. */
#include "fixture.h"

#include <geometry.h>
#include <inspect.h>
#include <panel.h>
#include <programs.h>

#define SCENE(gain)                                                                                \
    "kernel void k(global float3 *spread, global half *small, global const short *whole,\n"        \
    "              float gain,  // @param " gain " [0, 1]\n"                                       \
    "              float3 tint, // @param 1,0.5,0 color\n"                                         \
    "              int flag,    // @param 1 [0, 1]\n"                                              \
    "              float2 open) // @param 3\n"                                                     \
    "{ spread[0] = tint * gain; }\n"

typedef struct setting {
    kn_engine *engine;
    kn_context *kn;
    const char *path;
    kn_kernel kernel;
    test_hooks hooks;
} setting;

static void bind(const setting *in, const char *arg, const void *data, size_t size)
{
    const kn_buffer buffer =
        kn_create_buffer(in->kn, &(kn_buffer_desc){.size = size, .data = data, .shared = true});
    assert_int_equal(kn_set_buffer(in->kn, in->kernel, arg, buffer), KN_OK);
}

static panel_summary inspect(const setting *in, const panel_buffer *buffer, const char *name)
{
    panel_summary summary;
    assert_string_equal(buffer->name, name);
    assert_int_equal(panel_inspect(in->kn, buffer, &summary), KN_OK);
    return summary;
}

static void a_summary_reads_each_type_and_skips_padding(void **state)
{
    const setting *in = *state;
    bind(in, "spread", (const float[]){1, NAN, -3, 1000, 4, 5, NAN, NAN}, 32);
    bind(in, "small", (const uint16_t[]){0x3c00, 0xc100, 0x7e00, 0x0001}, 8);
    bind(in, "whole", (const int16_t[]){-300, 7}, 4);
    panel_buffer buffers[PANEL_MOST_BUFFERS];
    assert_int_equal(panel_list_buffers(in->kn, buffers), 3);

    panel_summary found = inspect(in, &buffers[0], "spread");
    assert_true(buffers[0].elements == 2 && buffers[0].columns == 3 && found.nans == 2);
    assert_true(found.min == -3 && found.max == 5);
    found = inspect(in, &buffers[1], "small");
    assert_true(found.min == -2.5 && found.max == 1 && found.nans == 1 && found.first_nan == 2);
    double last = 0;
    assert_int_equal(panel_read_elements(in->kn, &buffers[1], 3, 1, &last), KN_OK);
    assert_true(last == 0x1p-24);
    found = inspect(in, &buffers[2], "whole");
    assert_true(found.min == -300 && found.max == 7);
}

static void packed_elements_get_columns_and_colours(void **state)
{
    const setting *in = *state;
    bind(in, "whole", (const int16_t[]){0, 0, 3, 4, 6, 8}, 12);
    panel_buffer buffers[PANEL_MOST_BUFFERS];
    assert_int_equal(panel_list_buffers(in->kn, buffers), 1);
    assert_false(panel_regroup(buffers, 4));
    assert_true(panel_regroup(buffers, 3) && buffers->columns == 2);
    float colors[3][3];
    double range[2];
    assert_int_equal(panel_color_elements(in->kn, buffers, 2, *colors, range), KN_OK);
    assert_true(range[0] == 0 && range[1] == 10);
    assert_true(colors[0][1] < colors[1][1] && colors[1][1] < colors[2][1]);
}

static void the_geometry_is_framed_and_picked_as_it_is_now(void **state)
{
    const setting *in = *state;
    static const float places[] = {0, 0, -1, NAN, 0, 0, 0, 0, 1, 7, 2, 0};
    const kn_buffer buffer = kn_create_buffer(
        in->kn, &(kn_buffer_desc){.size = sizeof places, .data = places, .shared = true});
    const kn_geometry points = {4, .position = {kn_gl_buffer(in->kn, buffer), 3}};
    float box[2][3];
    assert_true(
        panel_find_bounds(in->engine, (const kn_geometry *[]){&points, NULL}, box[0], box[1]));
    assert_memory_equal(box, ((const float[]){0, 0, -1, 7, 2, 1}), sizeof box);

    const kn_camera front = {.distance = 5, .fov = 0.6f, .radius = 1};
    kn_input input = {100, 100, .mouse = {0.5f, 0.5f}};
    size_t vertex = 0;
    assert_true(panel_find_vertex(in->engine, &points, &front, &input, &vertex));
    assert_int_equal(vertex, 2);
    input.mouse[1] = 0;
    assert_false(panel_find_vertex(in->engine, &points, &front, &input, &vertex));
}

static void check_file(const char *path, const char *expected)
{
    char *text = test_read(path, NULL);
    assert_string_equal(text, expected);
    free(text);
}

static void only_what_has_not_been_reverted_is_saved(void **state)
{
    const setting *in = *state;
    kn_adjust(in->kn, in->kernel, "flag", (const double[]){0});
    panel_revert_params(in->kn);
    kn_adjust(in->kn, in->kernel, "gain", (const double[]){0.75});
    assert_int_equal(panel_save_params(in->kn), KN_OK);
    check_file(in->path, SCENE("0.75"));
}

static frame draw(const setting *in, panel *shown, panel_controls *controls)
{
    frame picture;
    for (int i = 0; i < 3; i++) { /* ImGui measures a new window before it shows it */
        render(in->engine, NULL, NULL, 0);
        panel_draw(shown, in->kn, kn_poll_input(in->engine), controls);
    }
    assert_true(kn_read_frame(in->engine, sizeof picture, (uint8_t *)&picture, NULL));
    return picture;
}

static bool is_broken(void *user)
{
    char errors[256] = "";
    kn_poll(user);
    panel_add_build_errors(user, errors, sizeof errors);
    return strstr(errors, "scene.cl:2:");
}

static void a_hidden_panel_draws_nothing_but_errors(void **state)
{
    const setting *in = *state;
    panel *shown = panel_create(in->engine);
    const frame bare = render(in->engine, NULL, NULL, 0);
    panel_controls controls = {.time_scale = 1};
    frame picture = draw(in, shown, &controls);
    assert_memory_not_equal(&picture, &bare, sizeof bare);
    controls.hidden = true;
    picture = draw(in, shown, &controls);
    assert_memory_equal(&picture, &bare, sizeof bare);
    assert_int_equal(in->hooks.log.errors, 0);

    test_write(in->path, "kernel void k()\n{ oops; }\n");
    assert_true(test_wait_until(is_broken, in->kn));
    picture = draw(in, shown, &controls);
    const uint8_t *pixel = picture.pixels[FRAME_HEIGHT - 18][FRAME_WIDTH / 2];
    assert_true(pixel[0] > 2 * pixel[2]);
    panel_destroy(shown);
}

static int start(void **state)
{
    setting *in = *state = calloc(1, sizeof *in);
    in->engine = open_engine(NULL, 0);
    in->kn = kn_create(&(kn_desc){.gl_loader = kn_engine_loader(in->engine),
                                  .hot_reload = true,
                                  .user = &in->hooks,
                                  .log = test_capture_log});
    in->path = write_model("scene.cl", SCENE("0.25"));
    in->kernel = kn_load_kernel(in->kn, in->path, "k");
    return in->kernel.id ? 0 : -1;
}

static int stop(void **state)
{
    setting *in = *state;
    kn_destroy(in->kn);
    kn_destroy_engine(in->engine);
    free(in);
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(a_summary_reads_each_type_and_skips_padding, start, stop),
        cmocka_unit_test_setup_teardown(packed_elements_get_columns_and_colours, start, stop),
        cmocka_unit_test_setup_teardown(the_geometry_is_framed_and_picked_as_it_is_now, start,
                                        stop),
        cmocka_unit_test_setup_teardown(only_what_has_not_been_reverted_is_saved, start, stop),
        cmocka_unit_test_setup_teardown(a_hidden_panel_draws_nothing_but_errors, start, stop),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
