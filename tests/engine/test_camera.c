#include "fixture.h"

static const float low[3] = {100, -3, 7}, high[3] = {104, 9, 8};

/* How far the ray passes from a point. */
static double miss(const kn_camera *camera, const kn_input *input, const float point[3])
{
    float origin[3], direction[3];
    kn_mouse_ray(camera, input, origin, direction);
    double along = 0, squared = 0;
    for (size_t i = 0; i < 3; i++) along += (double)(point[i] - origin[i]) * direction[i];
    for (size_t i = 0; i < 3; i++) squared += pow(origin[i] + along * direction[i] - point[i], 2);
    return along > 0 ? sqrt(squared) : INFINITY;
}

static void the_frame_s_edges_clear_the_bounds_in_any_shape_of_window(void **state)
{
    (void)state;
    const kn_camera camera = kn_frame_bounds(low, high);
    const float centre[3] = {102, 3, 7.5f};
    const double radius = sqrt(4 + 36 + 0.25);
    kn_input wide = {.width = 900, .height = 300, .mouse = {0.5f, 0.5f}};
    assert_near(miss(&camera, &wide, centre), 0, 1e-4);
    wide.mouse[1] = 1;
    assert_near(miss(&camera, &wide, centre), radius, 1e-3);
    const kn_input tall = {.width = 300, .height = 900, .mouse = {0, 0.5f}};
    assert_near(miss(&camera, &tall, centre), radius, 1e-3);
}

static void empty_and_endless_bounds_give_a_usable_camera(void **state)
{
    (void)state;
    const float endless[3] = {INFINITY, NAN, 1};
    const kn_camera cameras[] = {kn_frame_bounds(low, low), kn_frame_bounds(low, endless)};
    const kn_input input = {.width = 4, .height = 3, .mouse = {0.5f, 0.5f}};
    for (size_t i = 0; i < 2; i++)
        assert_near(miss(&cameras[i], &input, cameras[i].target), 0, 1e-3);
}

static void sliding_keeps_the_target_under_the_mouse(void **state)
{
    (void)state;
    kn_camera camera = kn_frame_bounds(low, high);
    const kn_camera before = camera;
    const kn_input input = {.width = 640,
                            .height = 480,
                            .mouse = {0.8f, 0.3f},
                            .mouse_motion = {0.3f, -0.2f},
                            .right = true};
    kn_orbit(&camera, &input);
    assert_near(miss(&camera, &input, before.target), 0, 1e-3);
}

static void turning_and_zooming_stop_at_their_limits(void **state)
{
    (void)state;
    kn_camera camera = kn_frame_bounds(low, high);
    const kn_camera before = camera;
    kn_input input = {.width = 640, .height = 480, .mouse_motion = {0.1f, -5}};
    kn_orbit(&camera, &input);
    assert_memory_equal(&camera, &before, sizeof camera);

    input.left = true;
    input.scroll = 10000;
    kn_orbit(&camera, &input);
    assert_true(camera.yaw < before.yaw);
    assert_near(camera.pitch, M_PI / 2, 1e-6);
    assert_true(camera.distance > 0 && camera.distance < before.distance);
}

static void a_point_on_the_mouse_ray_is_drawn_under_the_mouse(void **state)
{
    (void)state;
    kn_engine *engine = open_engine(NULL, 0);
    const kn_camera camera = kn_frame_bounds(low, high);
    kn_input input = *kn_poll_input(engine);
    input.mouse[0] = 130.5f / FRAME_WIDTH;
    input.mouse[1] = 1 - 20.5f / FRAME_HEIGHT;
    float point[3], direction[3];
    kn_mouse_ray(&camera, &input, point, direction);
    for (size_t i = 0; i < 3; i++) point[i] += camera.distance * direction[i];

    const kn_geometry dot = {.vertex_count = 1, .position = upload_floats(point, 1, 3)};
    const frame picture = render(engine, &camera, &dot, 1);
    assert_true(picture.pixels[20][130][0] > 128);
    assert_true(picture.pixels[20][133][0] < 64 && picture.pixels[23][130][0] < 64);
    kn_destroy_engine(engine);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_frame_s_edges_clear_the_bounds_in_any_shape_of_window),
        cmocka_unit_test(empty_and_endless_bounds_give_a_usable_camera),
        cmocka_unit_test(sliding_keeps_the_target_under_the_mouse),
        cmocka_unit_test(turning_and_zooming_stop_at_their_limits),
        cmocka_unit_test(a_point_on_the_mouse_ray_is_drawn_under_the_mouse),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
