/* The input is a model, in each format that is read in the game's own process. What is accepted has
 * finite positions and indices within bounds, and can be posed. */
#include "fuzz.h"

#include <knead/engine.h>

#include <math.h>

static void check_model(const kn_model *model)
{
    for (size_t i = 0; i < 3 * model->vertex_count; i++) REQUIRE(isfinite(model->positions[i]));
    for (size_t i = 0; i < model->index_count; i++)
        REQUIRE(model->indices[i] < model->vertex_count);
    for (size_t i = 0; model->joint_count && i < 4 * model->vertex_count; i++)
        REQUIRE(model->joints[i] < model->joint_count);
    float *pose = calloc(16 * model->joint_count + model->target_count + 1, sizeof *pose);
    REQUIRE(pose);
    for (size_t i = 0; i < model->clip_count; i++)
        kn_pose_model(model, model->clips[i], 0.3, pose, pose + 16 * model->joint_count);
    free(pose);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const names[] = {"a.gltf", "a.obj", "a.ply", "a.stl"};
    for (size_t i = 0; i < KN_COUNT(names); i++) {
        kn_error error = {""};
        kn_model *model = kn_parse_model(names[i], data, size, &error);
        REQUIRE(model || *error.text);
        if (model) check_model(model);
        kn_free_model(model);
    }
    return 0;
}
