/* Scenes with several objects, checked against the host's own arithmetic on what they export. */
#include "player.h"

static double distance(const float a[3], const float b[3])
{
    return hypot(hypot((double)a[0] - b[0], (double)a[1] - b[1]), (double)a[2] - b[2]);
}

static void assert_at(const float *place, double x, double y, double z)
{
    assert_near(place[0], x, 1e-5);
    assert_near(place[1], y, 1e-5);
    assert_near(place[2], z, 1e-5);
}

static void a_field_becomes_a_closed_ball(void **state)
{
    (void)state;
    const mesh ball = export_scene(SCENE("ball"), "--frames", "1");
    assert_closed(ball);
    for (const vertex *v = ball.vertices; v < ball.vertices + ball.vertex_count; v++) {
        const float rim[3] = {v->normal[0] / 2, v->normal[1] / 2, v->normal[2] / 2};
        assert_near(distance(v->position, rim), 0, 0.01);
    }
}

static void a_surface_outgrows_its_first_room(void **state)
{
    (void)state;
    const mesh folded = export_scene(SCENE("swell"), "--frames", "16", "--validate");
    assert_closed(folded);
    assert_true(folded.vertex_count > 12 * 32 * 32);
    for (const vertex *v = folded.vertices; v < folded.vertices + folded.vertex_count; v++)
        assert_at(v->color, fabsf(v->position[0]), fabsf(v->position[1]), fabsf(v->position[2]));
}

static void kernels_run_over_triangles_state_and_sizes(void **state)
{
    (void)state;
    const mesh all = export_scene(SCENE("launches"), "--frames", "3", "--validate");
    assert_int_equal(all.vertex_count, 9 + 2);
    assert_at(all.vertices[9].position, 6 * 8, 6 * 2 * 3 * (1 + 2 + 3), 3 * 5 * 7);
    assert_at(all.vertices[10].position, 5 * 7, 9, 8);
}

static void check_seams(const char *model)
{
    const mesh before =
        export_scene(SCENE("smooth"), "--mesh", model, "--frames", "1", "--set", "pull=0");
    const mesh after = export_scene(SCENE("smooth"), "--mesh", model, "--frames", "2");
    size_t pairs = 0, moved = 0;
    for (size_t i = 0; i < before.vertex_count; i++) {
        moved += distance(before.vertices[i].position, after.vertices[i].position) > 0;
        for (size_t j = 0; j < i; j++) {
            if (distance(before.vertices[i].position, before.vertices[j].position) > 0) continue;
            assert_near(distance(after.vertices[i].position, after.vertices[j].position), 0, 0);
            pairs++;
        }
    }
    print_message("%zu pairs of vertices stay together\n", pairs);
    assert_true(pairs > 0 && moved > before.vertex_count / 2);
}

static void smoothing_keeps_a_cubes_edges_shut(void **state)
{
    (void)state;
    check_seams("cube:5");
}

static void smoothing_keeps_a_real_models_seams_shut(void **state)
{
    (void)state;
    check_seams(test_real_model("spot.obj"));
}

static void a_grid_and_a_tree_follow_what_kernels_wrote(void **state)
{
    (void)state;
    enum { DOTS = 500 };
    const vertex *dots = export_scene(SCENE("nearby"), "--frames", "3").vertices;
    for (size_t i = 0; i < DOTS; i++) {
        double count = 0, sum = 0;
        for (size_t j = 0; j < DOTS; j++) {
            const bool is_near = distance(dots[i].position, dots[j].position) <= 0.3;
            count += is_near;
            sum += is_near ? (double)j : 0;
        }
        assert_at(dots[i].color, count, sum, dots[i].position[1] + 4.0);
    }
}

static void sort_scan_and_reduce_run_before_their_kernel(void **state)
{
    (void)state;
    const mesh all = export_scene(SCENE("algorithms"), "--frames", "1", "--validate");
    const vertex *v = all.vertices;
    float lowest = INFINITY;
    for (size_t i = 0; i < all.vertex_count; i++) {
        lowest = fminf(lowest, v[i].position[1]);
        assert_near(v[i].color[0], v[(size_t)v[i].color[1]].position[0], 0);
        if (i > 0) assert_true(v[i - 1].color[0] < v[i].color[0]);
        if (i > 1) assert_near(v[i].color[2], (double)(i * (i - 1)) / 2, 0);
    }
    assert_near(v[0].color[2], v[all.vertex_count - 1].color[0], 0);
    assert_near(v[1].color[2], lowest, 0);
}

static void points_are_born_and_die_with_their_state(void **state)
{
    (void)state;
    const mesh alive = export_scene(SCENE("births"), "--frames", "9");
    assert_int_equal(alive.vertex_count, 5 * 2 + 5 * 5);
    for (size_t i = 0; i < alive.vertex_count; i++) {
        const float *p = alive.vertices[i].position;
        assert_near(p[2], ((int)p[0] % 2 ? 2.5 : 5.5) - (9.0 - p[1]), 0);
        if (i > 0) assert_true(alive.vertices[i - 1].position[1] <= p[1]);
    }
    assert_in_range(export_scene(SCENE("births"), "--frames", "9", "--points", "7").vertex_count, 1,
                    7);
}

static void a_newborn_points_rest_and_previous_are_as_it_was_born(void **state)
{
    (void)state;
    const mesh alive = export_scene(SCENE("newborn"), "--frames", "4");
    assert_int_equal(alive.vertex_count, 4);
    for (size_t i = 0; i < 4; i++) assert_at(alive.vertices[i].position, 4, 4, (double)i);
}

static void a_mesh_is_exported_at_each_of_its_points(void **state)
{
    (void)state;
    const mesh tiles = export_scene(SCENE("copies"), "--frames", "1");
    assert_int_equal(tiles.vertex_count, 8);
    assert_int_equal(tiles.triangle_count, 4);
    assert_at(tiles.vertices[0].position, -1.5, 0, -0.5);
    assert_at(tiles.vertices[4].position, 0.75, 0, 0.25);
    assert_at(tiles.vertices[4].color, 0, 1, 0);
}

static void a_clip_poses_a_mesh_before_its_kernels(void **state)
{
    (void)state;
    const char *model = KNEAD_SOURCE_DIR "/assets/baker.glb";
    const char *scene =
        test_write(test_path("lift.cl"), "// @clip\nkernel void lift(global float *position)\n"
                                         "{ position[3 * get_global_id(0) + 1] += 2; }\n");
    /* A scene's frame shows the time at which it began, and the demo's the time at which it ends.
     */
    const mesh lifted = export_scene(scene, "--mesh", model, "--frames", "8");
    const mesh posed = export_scene("character", "--mesh", model, "--frames", "8");
    assert_int_equal(lifted.vertex_count, posed.vertex_count);
    for (size_t i = 0; i < posed.vertex_count; i++) {
        const float *p = posed.vertices[i].position;
        assert_at(lifted.vertices[i].position, p[0], p[1] + 2.0, p[2]);
    }
}

int main(void)
{
    require_share();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_field_becomes_a_closed_ball),
        cmocka_unit_test(a_surface_outgrows_its_first_room),
        cmocka_unit_test(kernels_run_over_triangles_state_and_sizes),
        cmocka_unit_test(smoothing_keeps_a_cubes_edges_shut),
        cmocka_unit_test(smoothing_keeps_a_real_models_seams_shut),
        cmocka_unit_test(a_grid_and_a_tree_follow_what_kernels_wrote),
        cmocka_unit_test(sort_scan_and_reduce_run_before_their_kernel),
        cmocka_unit_test(points_are_born_and_die_with_their_state),
        cmocka_unit_test(a_newborn_points_rest_and_previous_are_as_it_was_born),
        cmocka_unit_test(a_mesh_is_exported_at_each_of_its_points),
        cmocka_unit_test(a_clip_poses_a_mesh_before_its_kernels),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
