/* Ten frames of a kernel that multiplies positions by 1.01 export a model at 1.01^10 times its
 * size. Each way to share matches the host's arithmetic to the bit, and so matches the others. */
#include "player.h"

typedef struct known_model {
    const char *file;
    size_t triangles;
    double width; /* along X, as its author gives it, or 0 */
} known_model;

static const char *scene;

static double width_of(mesh model)
{
    float least = INFINITY, most = -INFINITY;
    for (size_t i = 0; i < model.vertex_count; i++) {
        least = fminf(least, model.vertices[i].position[0]);
        most = fmaxf(most, model.vertices[i].position[0]);
    }
    return most - least;
}

static void check_growth(const char *path, known_model known)
{
    const mesh before = export_scene(scene, "--mesh", path, "--frames", "1", "--set", "factor=1",
                                     "--share", "copy");
    const mesh after = export_scene(scene, "--mesh", path, "--frames", "10");
    assert_int_equal(after.triangle_count, known.triangles);
    assert_int_equal(after.vertex_count, before.vertex_count);
    assert_memory_equal(after.triangles, before.triangles,
                        known.triangles * sizeof *after.triangles);
    assert_near(width_of(after) / (known.width > 0 ? known.width : width_of(before)), pow(1.01, 10),
                1e-3);
    for (size_t i = 0; i < after.vertex_count; i++)
        for (int axis = 0; axis < 3; axis++) {
            float expected = before.vertices[i].position[axis];
            for (int frame = 0; frame < 10; frame++) expected *= 1.01f;
            assert_near(after.vertices[i].position[axis], expected, 0);
        }
}

static void a_small_model_grows(void **state)
{
    (void)state;
    check_growth(
        test_write(test_path("quad.obj"), "v 1 0 0\nv 4 0 0\nv 4 2 1\nv 1 2 1\nf 1 2 3 4\n"),
        (known_model){.triangles = 2, .width = 3});
}

static void the_scale_scene_breathes_about_the_centre(void **state)
{
    (void)state;
    const char *model = test_write(test_path("a.obj"), "v 2 0 0\nv 6 0 0\nv 2 2 0\nf 1 2 3\n");
    const mesh grown = export_scene("scale", "--mesh", model, "--frames", "31");
    assert_near(grown.vertices[1].position[0], 4 + 2 * (1 + 0.2 * sin(1)), 1e-5);
}

static void real_models_grow(void **state)
{
    (void)state;
    static const known_model models[] = {
        {"spot.obj", 5856, 0.9432},       {"fish.obj", 21568, 1.4702},
        {"barrel/Barrel_A.gltf", 384, 1}, {"barrel/Barrel_A.obj", 384, 1},
        {"barrel/Barrel_A.fbx", 384, 0},  {"character/character.glb", 550, 1.2},
        {"knight.glb", 6952, 0},          {"morph/AnimatedMorphCube.gltf", 12, 2}};
    for (size_t i = 0; i < TEST_COUNT(models); i++)
        check_growth(test_real_model(models[i].file), models[i]);
}

int main(void)
{
    require_share();
    scene = test_write(test_path("grow.cl"),
                       "kernel void grow(global float *position, float factor) // @param 1.01\n"
                       "{\n"
                       "    size_t i = get_global_id(0);\n"
                       "    vstore3(vload3(i, position) * factor, i, position);\n"
                       "}\n");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_small_model_grows),
        cmocka_unit_test(the_scale_scene_breathes_about_the_centre),
        cmocka_unit_test(real_models_grow),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
