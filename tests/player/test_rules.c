/* How names and comments wire a scene to a mesh or points. The kernels put what they were given
 * into `position`, and share one file so that the driver builds once; --kernel picks among them. */
#include "player.h"

static const char source[] =
    "// @mesh grid:5\n"
    "// @substeps 2\n"
    "#define I get_global_id(0)\n"
    "#define PUT(x, y, z) vstore3((float3)(x, y, z), I, position)\n"
    "kernel void idle(global float4 *position, global float *color) {}\n"
    "kernel void clock(global float *position, float time, float dt, int frame) { PUT(time, dt, "
    "frame); }\n"
    "kernel void sizes(global float *position, ulong count, int2 resolution)\n"
    "{ PUT(count, resolution.x, get_global_size(0)); }\n"
    "// @2d\n"
    "kernel void rows(global float *position, int2 resolution)\n"
    "{ position[3 * (get_global_id(1) * resolution.x + I) + 1] = 10 * get_global_id(1) + I; }\n"
    "kernel void view(global float *position, float3 bounds_min, float3 bounds_max, float4 mouse,\n"
    "                 float3 ray_origin, float3 ray_direction)\n"
    "{ float3 all[] = {bounds_min, bounds_max, ray_origin, ray_direction, mouse.xyz};\n"
    "  vstore3(all[I % 5], I, position); }\n"
    "kernel void knobs(global float *position, float a, // @param 2 [0, 9]\n"
    "                  float2 b, // @param 3,4\n"
    "                  float time) // @param 7\n"
    "{ PUT(a, b.x + 10 * b.y, time); }\n"
    "// @once\n"
    "kernel void lift(global float *position, global int *starts) { position[3 * I + 1] += "
    "position[3 * I]; starts[I]++; }\n"
    "kernel void rested(global float *position, global const float *rest_position,\n"
    "                   global const float *rest_normal, global int *starts, global const int "
    "*rest_starts)\n"
    "{ PUT(rest_normal[3 * I], rest_position[3 * I + 1], ++starts[I] + 100 * rest_starts[I]); }\n"
    "kernel void bump(global int *total) { total[I] += 1 + I % 3; }\n"
    "// @repeat 3\n"
    "kernel void blur(global int *total, global const int *previous_total, uint count)\n"
    "{ total[I] = (previous_total[I] + previous_total[(I + 1) % count]) % 1000; }\n"
    "kernel void show(global float *position, global const int *total, global const int "
    "*previous_total)\n"
    "{ PUT(total[I], previous_total[I], 0); }\n"
    "#define BINS 100\n"
    "kernel void table(global float *position, uint count,\n"
    "                  global int *bins, // @size count * BINS\n"
    "                  local int *mirror)\n"
    "{ mirror[get_local_id(0)] = I; barrier(CLK_LOCAL_MEM_FENCE);\n"
    "  int n = get_local_size(0);\n"
    "  PUT(++bins[count * BINS - 1 - I], mirror[n - 1 - get_local_id(0)] + I, (2 * get_group_id(0) "
    "+ 1) * n - 1); }\n"
    "kernel void attributes(global float4 *position, global float2 *uv, global const float4 "
    "*tangent,\n"
    "                       global float4 *color, global float *normal, global uint *index)\n"
    "{ position[I] = (float4)(tangent[I].x, position[I].w, color[I].w, 9); uv[I] = I;\n"
    "  color[I].xy = 0.5f; vstore3((float3)(0, 0, 1), I, normal); if (I < 3) index[I] = 7 + I; }\n"
    "kernel void foreign(global float *out, global float *in, float t, float gain)\n"
    "{ vstore3(vload3(I, in) * gain + t, I, out); }\n";

static const char *scene;

static void assert_vector(const float *found, double x, double y, double z)
{
    assert_near(found[0], x, 1e-5);
    assert_near(found[1], y, 1e-5);
    assert_near(found[2], z, 1e-5);
}

/* On grid:5, of a column or a row. */
static double coordinate(size_t step)
{
    return (double)step / 2 - 1;
}

static void a_grid_runs_row_by_row_from_minus_one_to_one(void **state)
{
    (void)state;
    const mesh grid = export_scene(scene, "--kernel", "rows", "--frames", "1");
    assert_int_equal(grid.vertex_count, 25);
    assert_int_equal(grid.triangle_count, 32);
    for (size_t row = 0; row < 5; row++)
        for (size_t column = 0; column < 5; column++) {
            const vertex *at = &grid.vertices[5 * row + column];
            assert_vector(at->position, coordinate(column), (double)(10 * row + column),
                          coordinate(row));
            /* The normals followed the plane y = 2x + 20z. */
            assert_vector(at->normal, -2 / sqrt(405), 1 / sqrt(405), -20 / sqrt(405));
        }
}

static void time_starts_at_zero_and_substeps_divide_it(void **state)
{
    (void)state;
    assert_vector(export_scene(scene, "--kernel", "clock", "--frames", "1").vertices[3].position,
                  1.0 / 120, 1.0 / 120, 0);
    assert_vector(export_scene(scene, "--kernel", "clock", "--frames", "4", "--dt", "0.5")
                      .vertices[3]
                      .position,
                  1.75, 0.25, 3);
}

static void flags_override_comments(void **state)
{
    (void)state;
    assert_vector(export_scene(scene, "--kernel", "sizes", "--frames", "1", "--mesh", "grid:7")
                      .vertices[48]
                      .position,
                  49, 7, 49);
    assert_near(
        export_scene(scene, "--kernel", "sizes", "--frames", "1", "--2d").vertices[0].position[2],
        5, 0);
    assert_int_equal(
        export_scene(scene, "--kernel", "idle", "--frames", "1", "--draw", "points").triangle_count,
        0);
}

static void params_have_defaults_and_claim_names(void **state)
{
    (void)state;
    assert_vector(export_scene(scene, "--kernel", "knobs", "--frames", "1").vertices[0].position, 2,
                  43, 7);
    const mesh set = export_scene(scene, "--kernel", "knobs", "--frames", "1", "--set", "a=1",
                                  "--set", "a=-0.5", "--set", "b = 1, 2");
    assert_vector(set.vertices[0].position, -0.5, 21, 7);
}

static void the_ray_of_a_resting_mouse_passes_through_the_model(void **state)
{
    (void)state;
    const char *model =
        test_write(test_path("far.obj"), "v 2 1 5\nv 4 1 5\nv 2 3 5\n"
                                         "v 2 1 9\nv 4 1 9\nv 2 3 9\nf 1 2 3\nf 4 5 6\n");
    const vertex *seen =
        export_scene(scene, "--kernel", "view", "--frames", "1", "--mesh", model).vertices;
    assert_vector(seen[0].position, 2, 1, 5);
    assert_vector(seen[1].position, 4, 3, 9);
    if (getenv("KNEAD_TEST_GL")) skip_because("in a window, the mouse may be anywhere");
    const float *origin = seen[2].position;
    const double way[] = {3 - origin[0], 2 - origin[1], 7 - origin[2]};
    const double length = hypot(way[0], hypot(way[1], way[2]));
    assert_vector(seen[3].position, way[0] / length, way[1] / length, way[2] / length);
    assert_vector(seen[4].position, 0.5, 0.5, 0);
}

static void once_runs_once_and_rest_forms_are_taken_after_it(void **state)
{
    (void)state;
    const mesh grid =
        export_scene(scene, "--kernel", "lift", "--kernel", "rested", "--frames", "3");
    for (size_t i = 0; i < grid.vertex_count; i++)
        assert_vector(grid.vertices[i].position, -sqrt(0.5), coordinate(i % 5), 107);
}

static void state_is_shared_by_name_and_previous_lags_a_pass_or_repeat(void **state)
{
    (void)state;
    enum { COUNT = 11, PASSES = 4 };
    int total[COUNT] = {0}, last_pass[COUNT], last_repeat[COUNT];
    for (int pass = 0; pass < PASSES; pass++) {
        memcpy(last_pass, total, sizeof total);
        for (int i = 0; i < COUNT; i++) total[i] += 1 + i % 3;
        for (int repeat = 0; repeat < 3; repeat++) {
            memcpy(last_repeat, total, sizeof total);
            for (int i = 0; i < COUNT; i++)
                total[i] = (last_repeat[i] + last_repeat[(i + 1) % COUNT]) % 1000;
        }
    }
    /* They run in the file's order, not the flags'. */
    const mesh points = export_scene(scene, "--kernel", "show", "--kernel", "blur", "--kernel",
                                     "bump", "--points", "11", "--frames", "2");
    for (int i = 0; i < COUNT; i++)
        assert_vector(points.vertices[i].position, total[i], last_pass[i], 0);
}

static void size_and_local_memory_follow_the_launch(void **state)
{
    (void)state;
    const mesh points =
        export_scene(scene, "--kernel", "table", "--points", "192", "--frames", "2", "--validate");
    for (size_t i = 0; i < points.vertex_count; i++) {
        assert_near(points.vertices[i].position[0], 4, 0);
        assert_near(points.vertices[i].position[1], points.vertices[i].position[2], 0);
    }
}

static void every_drawn_buffer_can_be_written(void **state)
{
    (void)state;
    const mesh grid = export_scene(scene, "--kernel", "attributes", "--frames", "1");
    assert_vector(grid.vertices[6].position, 1, 9, 1);
    assert_vector(grid.vertices[6].color, 0.5, 0.5, 1);
    assert_vector(grid.vertices[6].normal, 0, 0, 1);
    assert_near(grid.vertices[6].uv[1], 6, 0);
    assert_int_equal(grid.triangles[0][2], 9);
}

static void points_start_white_and_fill_the_unit_ball_the_same_each_time(void **state)
{
    (void)state;
    const mesh points =
        export_scene(scene, "--kernel", "idle", "--points", "10007", "--frames", "1");
    const mesh again =
        export_scene(scene, "--kernel", "idle", "--points", "10007", "--frames", "1");
    assert_int_equal(points.vertex_count, 10007);
    assert_memory_equal(points.vertices, again.vertices, 10007 * sizeof(vertex));
    double inner = 0, octants[8] = {0};
    for (size_t i = 0; i < points.vertex_count; i++) {
        const float *p = points.vertices[i].position;
        const float radius = hypotf(p[0], hypotf(p[1], p[2]));
        assert_true(radius <= 1.00001f);
        assert_vector(points.vertices[i].color, 1, 1, 1);
        inner += radius < 0.5f;
        octants[(p[0] > 0) + 2 * (p[1] > 0) + 4 * (p[2] > 0)]++;
    }
    assert_near(inner / 10007, 0.125, 0.015);
    for (int i = 0; i < 8; i++) assert_near(octants[i] / 10007, 0.125, 0.015);
}

static void bind_and_set_wire_a_foreign_kernel(void **state)
{
    (void)state;
    const mesh by_flags = export_scene(scene, "--kernel", "foreign", "--frames", "2", "--dt", "1",
                                       "--bind", "out=position", "--bind", "in=rest_position",
                                       "--bind", "t=time", "--set", "gain=3");
    assert_vector(by_flags.vertices[0].position, -1.5, 1.5, -1.5);

    /* As Windows saves it, and with a model that is named from the scene's folder. */
    test_write(test_path("wrap/a b.obj"), "v 1 2 3\nv 4 5 6\nv 7 8 0\nf 1 2 3\n");
    const char *wrapper =
        test_write(test_path("wrap/wrapper.CL"),
                   "\xef\xbb\xbf// @mesh a b.obj\r\n// @bind out=position\r\n"
                   "// @bind in = rest_position\r\n// @set t=1\r\n// @set gain=5\r\n"
                   "#include \"../rules.cl\"");
    const mesh wrapped =
        export_scene(wrapper, "--kernel", "foreign", "--frames", "2", "--set", "gain=2");
    assert_vector(wrapped.vertices[0].position, 3, 5, 7);
}

static void a_frame_is_one_hand_over(void **state)
{
    (void)state;
    const char *stats = test_path("stats.json");
    double hand_overs[2], fetched[2];
    for (int i = 0; i < 2; i++) {
        assert_quiet_success(
            run_scene(scene, "--kernel", "clock", "--frames", i ? "12" : "2", "--stats", stats));
        const cJSON *json = read_json(stats);
        hand_overs[i] = json_number(json, "hand_overs");
        fetched[i] = json_number(json_member(json, "bytes"), "fetched");
        if (test_share())
            assert_string_equal(json_string(json, "share"), kn_share_name(test_share()));
    }
    assert_near(hand_overs[1] - hand_overs[0], 10, 0);
    assert_near(fetched[1], fetched[0], 0);
}

static void kernels_from_macros_run_in_order_with_their_comments(void **state)
{
    (void)state;
    const char *digits =
        test_write(test_path("digits.cl"),
                   "#define DIGIT(name, n) kernel void put_##name(global float4 *position) "
                   "{ position->y = position->w = 10 * position->w + n; }\n"
                   "#define TWO(first, second) DIGIT(first, 2) DIGIT(second, 3)\n"
                   "// @points 1\n// @once\nTWO(z, y)\n// @repeat 2\nDIGIT(a, 4)\n");
    assert_near(export_scene(digits, "--frames", "1").vertices[0].position[1], 12344, 0);
}

int main(void)
{
    require_share();
    scene = test_write(test_path("rules.cl"), source);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_grid_runs_row_by_row_from_minus_one_to_one),
        cmocka_unit_test(time_starts_at_zero_and_substeps_divide_it),
        cmocka_unit_test(flags_override_comments),
        cmocka_unit_test(params_have_defaults_and_claim_names),
        cmocka_unit_test(the_ray_of_a_resting_mouse_passes_through_the_model),
        cmocka_unit_test(once_runs_once_and_rest_forms_are_taken_after_it),
        cmocka_unit_test(state_is_shared_by_name_and_previous_lags_a_pass_or_repeat),
        cmocka_unit_test(size_and_local_memory_follow_the_launch),
        cmocka_unit_test(every_drawn_buffer_can_be_written),
        cmocka_unit_test(points_start_white_and_fill_the_unit_ball_the_same_each_time),
        cmocka_unit_test(bind_and_set_wire_a_foreign_kernel),
        cmocka_unit_test(kernels_from_macros_run_in_order_with_their_comments),
        cmocka_unit_test(a_frame_is_one_hand_over),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
