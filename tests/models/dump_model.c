/* Loads a model for the Python tests.
 *
 *     dump_model FILE [SECONDS...]
 *
 * It prints a line of JSON, the indices, the positions, and then the positions of each clip at each
 * of those times. A refusal goes to stderr. */
#include <knead/engine.h>

#include <cJSON.h>
#include <stdio.h>
#include <stdlib.h>

static void pose_vertex(const kn_model *model, const float *matrices, const float *weights,
                        size_t vertex, float posed[3])
{
    float morphed[4] = {0, 0, 0, 1};
    for (size_t axis = 0; axis < 3; axis++) {
        morphed[axis] = model->positions[3 * vertex + axis];
        for (size_t i = 0; i < model->target_count; i++)
            morphed[axis] +=
                weights[i] * model->target_positions[3 * (i * model->vertex_count + vertex) + axis];
    }
    for (size_t i = 4 * vertex; i < 4 * vertex + 4; i++)
        for (size_t cell = 0; cell < 12; cell++)
            posed[cell % 3] += model->joint_weights[i] * morphed[cell / 3] *
                               matrices[16 * (size_t)model->joints[i] + cell / 3 * 4 + cell % 3];
}

static void write_pose(const kn_model *model, const kn_clip *clip, double seconds)
{
    float *matrices = calloc(16 * model->joint_count + model->target_count, sizeof(float));
    if (!matrices) abort();
    float *weights = matrices + 16 * model->joint_count;
    kn_pose_model(model, clip, seconds, matrices, weights);
    for (size_t i = 0; i < model->vertex_count; i++) {
        float posed[3] = {0};
        pose_vertex(model, matrices, weights, i, posed);
        fwrite(posed, sizeof posed, 1, stdout);
    }
    free(matrices);
}

static void write_facts(const kn_model *model)
{
    cJSON *facts = cJSON_CreateObject(), *durations = cJSON_AddArrayToObject(facts, "durations");
    cJSON_AddNumberToObject(facts, "indices", (double)model->index_count);
    cJSON_AddNumberToObject(facts, "vertices", (double)model->vertex_count);
    cJSON_AddStringToObject(facts, "warning", model->warning);
    for (size_t i = 0; i < model->clip_count; i++)
        cJSON_AddItemToArray(durations, cJSON_CreateNumber(model->clips[i]->duration));
    char *text = cJSON_PrintUnformatted(facts);
    puts(text);
    free(text);
    cJSON_Delete(facts);
}

int main(int argc, char **argv)
{
    kn_error error = {"give a file"};
    kn_model *model = argc > 1 ? kn_load_model(argv[1], &error) : NULL;
    if (!model) {
        fputs(error.text, stderr);
        return 3;
    }
    write_facts(model);
    if (model->index_count) fwrite(model->indices, sizeof(uint32_t), model->index_count, stdout);
    if (model->joint_count)
        write_pose(model, NULL, 0);
    else
        fwrite(model->positions, sizeof(float[3]), model->vertex_count, stdout);
    for (size_t clip = 0; clip < model->clip_count; clip++)
        for (int i = 2; i < argc; i++) write_pose(model, model->clips[clip], strtod(argv[i], NULL));
    kn_free_model(model);
    return 0;
}
