/* Other people's models, against the triangles and bounds that came with them. */
#include "fixture.h"

typedef struct facts {
    const char *file;
    size_t triangles;
    bool textured;
    float min[3], max[3]; /* zeros if they are not known */
} facts;

static const facts models[] = {
    {"spot.obj", 5856, false, {-0.4716f, -0.7368f, -0.6689f}, {0.4716f, 0.9536f, 1.0490f}},
    {"fish.obj", 21568, false, {2.6622f, -0.6363f, -1.7560f}, {4.1324f, 1.0368f, 1.0446f}},
    {"barrel/Barrel_A.gltf", 384, true, {-0.5f, -0.5f, -0.5f}, {0.5f, 0.5f, 0.5f}},
    {"barrel/Barrel_A.obj", 384, true, {-0.5f, -0.5f, -0.5f}, {0.5f, 0.5f, 0.5f}},
    {"barrel/Barrel_A.fbx", 384, true, {-0.5f, -0.5f, -0.5f}, {0.5f, 0.5f, 0.5f}},
    {"character/character.glb", 550, true, {-0.6f, 0, -0.3238f}, {0.6f, 1.1f, 0.3113f}},
    {"knight.glb", 6952, true, {0}, {0}},
    {"morph/AnimatedMorphCube.gltf", 12, false, {-1, -1, -1}, {1, 1, 1}},
};

static void it_matches_its_facts(void **state)
{
    const facts *known = *state;
    kn_model *model = load_model(test_real_model(known->file));
    assert_int_equal(model->index_count, 3 * known->triangles);
    assert_string_equal(model->warning, "");
    for (size_t axis = 0; known->max[0] != 0 && axis < 3; axis++) {
        assert_near(model->bounds_min[axis], known->min[axis], 1e-3);
        assert_near(model->bounds_max[axis], known->max[axis], 1e-3);
    }
    size_t covered = 0;
    for (size_t i = 0; i < model->part_count; i++) {
        const kn_part *part = model->parts[i];
        assert_int_equal(part->first_index, covered);
        assert_int_equal(part->material && part->material->texture, known->textured);
        covered += part->index_count;
    }
    assert_int_equal(covered, model->index_count);
    for (size_t i = 0; i < model->vertex_count; i++) {
        const float *n = &model->normals[3 * i];
        assert_near(n[0] * n[0] + n[1] * n[1] + n[2] * n[2], 1, 1e-5);
    }
    kn_free_model(model);
}

static void binary_files_cut_short_are_refused(void **state)
{
    (void)state;
    static const char *const files[] = {"barrel/Barrel_A.fbx", "character/character.glb"};
    for (size_t f = 0; f < TEST_COUNT(files); f++) {
        size_t size = 0;
        char *bytes = test_read(test_real_model(files[f]), &size);
        const char *cut = test_path("cut%s", strrchr(files[f], '.'));
        for (size_t sixteenths = 1; sixteenths < 16; sixteenths++) {
            kn_error error;
            test_write_bytes(cut, bytes, size * sixteenths / 16);
            assert_null(kn_load_model(cut, &error));
            assert_contains(error.text, "damaged");
        }
        free(bytes);
    }
}

int main(void)
{
    struct CMUnitTest tests[TEST_COUNT(models) + 1] = {
        cmocka_unit_test(binary_files_cut_short_are_refused)};
    for (size_t i = 0; i < TEST_COUNT(models); i++)
        tests[i + 1] = (struct CMUnitTest){.name = models[i].file,
                                           .test_func = it_matches_its_facts,
                                           .initial_state = (void *)&models[i]};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
