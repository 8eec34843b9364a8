#include "fixture.h"

static const float places[] = {100.25f, -1e-7f, 3, 9, 1.5f, 2e12f, 0.1f, 9, -4, 5, 6, 9};
static const uint32_t triangle[] = {2, 0, 1};

static kn_geometry geometry(void)
{
    return (kn_geometry){.vertex_count = 3,
                         .position = upload_floats(places, 3, 4),
                         .gl_indices = upload(triangle, sizeof triangle),
                         .index_count = 3};
}

static char *export_text(kn_engine *engine, const kn_geometry *mesh, const char *name)
{
    kn_error error;
    if (!kn_export(engine, mesh, test_path("%s", name), &error)) fail_msg("%s", error.text);
    return test_read(test_path("%s", name), NULL);
}

static void every_float_comes_back_exactly_and_in_order(void **state)
{
    const kn_geometry mesh = geometry();
    char *obj = export_text(*state, &mesh, "a.obj"), *ply = export_text(*state, &mesh, "a.PLY");
    char *in_obj = obj, *in_ply = strstr(ply, "end_header\n") + 11;
    for (size_t vertex = 0; vertex < 3; vertex++) {
        in_obj = strstr(in_obj, "v ") + 2;
        for (size_t lane = 0; lane < 3; lane++) {
            assert_near(strtof(in_obj, &in_obj), places[4 * vertex + lane], 0);
            assert_near(strtof(in_ply, &in_ply), places[4 * vertex + lane], 0);
        }
    }
    assert_string_equal(in_obj, "\nf 3 1 2\n");
    assert_string_equal(in_ply, "\n3 2 0 1\n");
    free(obj);
    free(ply);
}

static void every_instance_is_written(void **state)
{
    static const float two[] = {0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 5, 1, 0, 5, 0, 1, 5};
    kn_geometry mesh = geometry();
    mesh.position = upload_floats(two, 6, 3);
    mesh.instances = 2;
    char *obj = export_text(*state, &mesh, "two.obj");
    assert_string_equal(obj, "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 5\nv 1 0 5\nv 0 1 5\n"
                             "f 3 1 2\nf 6 4 5\n");
    free(obj);
}

static void check_reloaded(const char *path, const kn_model *original)
{
    kn_model *copy = load_model(path);
    assert_int_equal(copy->index_count, original->index_count);
    for (size_t i = 0; i < copy->index_count; i++) {
        const size_t here = copy->indices[i], there = original->indices[i];
        for (size_t lane = 0; lane < 3; lane++) {
            assert_near(copy->positions[3 * here + lane], original->positions[3 * there + lane],
                        1e-6);
            assert_near(copy->normals[3 * here + lane], original->normals[3 * there + lane], 1e-6);
        }
        assert_near(copy->uvs[2 * here + 1], original->uvs[2 * there + 1], 1e-6);
    }
    kn_free_model(copy);
}

static void a_model_survives_the_round_trip(void **state)
{
    kn_model *model = load_model("sphere");
    const kn_geometry mesh = upload_model(*state, model);
    static const char *const names[] = {"ball.obj", "ball.ply"};
    for (size_t i = 0; i < 2; i++) {
        free(export_text(*state, &mesh, names[i]));
        check_reloaded(test_path("%s", names[i]), model);
    }
    kn_free_materials(*state, (kn_materials *)mesh.materials);
    kn_free_model(model);
}

static void points_keep_their_colours(void **state)
{
    kn_geometry points = geometry();
    points.index_count = 0;
    points.color = upload_floats((const float[]){1, 0, 0, 0, 1, 0, 0, 0.2f, 1}, 3, 3);
    static const char *const names[] = {"dots.obj", "dots.ply"};
    for (size_t i = 0; i < 2; i++) {
        free(export_text(*state, &points, names[i]));
        kn_model *copy = load_model(test_path("%s", names[i]));
        assert_int_equal(copy->vertex_count, 3);
        assert_int_equal(copy->index_count, 0);
        assert_near(copy->colors[9], 0.2, 1e-6);
        kn_free_model(copy);
    }
}

static void a_failure_says_why_and_keeps_the_old_file(void **state)
{
    kn_geometry mesh = geometry();
    kn_error error;
    assert_false(kn_export(*state, &mesh, test_path("a.fbx"), &error));
    assert_contains(error.text, ".obj or .ply");
    assert_false(kn_export(*state, &mesh, test_path("nowhere/a.obj"), &error));
    assert_contains(error.text, "No such file");

    const char *path = write_model("old.obj", "precious");
    mesh.vertex_count = 4;
    assert_false(kn_export(*state, &mesh, path, &error));
    assert_contains(error.text, "positions: their GL buffer is too small");
    char *kept = test_read(path, NULL);
    assert_string_equal(kept, "precious");
    free(kept);
}

int main(void)
{
    kn_engine *engine = open_engine(NULL, 0);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(every_float_comes_back_exactly_and_in_order, engine),
        cmocka_unit_test_prestate(every_instance_is_written, engine),
        cmocka_unit_test_prestate(a_model_survives_the_round_trip, engine),
        cmocka_unit_test_prestate(points_keep_their_colours, engine),
        cmocka_unit_test_prestate(a_failure_says_why_and_keeps_the_old_file, engine),
    };
    const int failed = cmocka_run_group_tests(tests, NULL, NULL);
    kn_destroy_engine(engine);
    return failed;
}
