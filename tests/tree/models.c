/* Other people's models against brute force, before and after a refit. */
#include "world.h"

#include <knead/engine.h>

static void it_matches_brute_force(void **state)
{
    kn_error error;
    kn_model *model = kn_load_model(test_real_model(*state), &error);
    if (!model) test_die("%s cannot be loaded", (const char *)*state);
    mesh shape = new_mesh(model->vertex_count, model->index_count / 3);
    memcpy(shape.now, model->positions, model->vertex_count * sizeof *shape.now);
    memcpy(shape.indices, model->indices, model->index_count * sizeof *shape.indices);
    const float height = model->bounds_max[1] - model->bounds_min[1];
    kn_free_model(model);

    plant(&shape);
    check_mesh(&shape, 80, height / 8);
    refit(&shape, height / 8);
    check_mesh(&shape, 80, height / 8);
    free_mesh(&shape);
}

#define MODEL(file)                                                                                \
    {                                                                                              \
        file, it_matches_brute_force, start_test, end_test, file                                   \
    }

int main(void)
{
    const struct CMUnitTest tests[] = {MODEL("spot.obj"), MODEL("fish.obj"), MODEL("knight.glb"),
                                       MODEL("barrel/Barrel_A.gltf"),
                                       MODEL("character/character.glb")};
    return RUN_WITHOUT_GL(tests);
}
