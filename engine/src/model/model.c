#include "model.h"

#include <math.h>
#include <stb_image.h>
#include <stdlib.h>

static const kn_model_format formats[] = {
    {".obj", kn_check_obj, .repeats_vertices = true, .has_materials = true},
    {".gltf", .has_materials = true, .is_gltf = true},
    {".glb", .has_materials = true, .is_gltf = true},
    {".fbx", .repeats_vertices = true, .has_materials = true},
    {".ply", .check = kn_check_ply},
    {".stl", kn_check_stl, .repeats_vertices = true, .flat_normals = true},
};

static const kn_model_format *find_format(const char *path)
{
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++)
        if (kn_has_extension(path, formats[i].extension)) return &formats[i];
    return NULL;
}

bool kn_is_model_file(const char *path)
{
    return path && find_format(path);
}

static bool allocate_floats(float **floats, size_t count, bool wanted)
{
    if (wanted) *floats = calloc(count, sizeof(float));
    return !wanted || *floats;
}

bool kn_allocate_model(kn_model *model, bool uvs, bool colors)
{
    const size_t count = model->vertex_count;
    const bool surface = model->index_count > 0;
    if (surface && !model->indices) model->indices = calloc(model->index_count, sizeof(uint32_t));
    return (!surface || model->indices) && allocate_floats(&model->positions, 3 * count, true) &&
           allocate_floats(&model->normals, 3 * count, surface) &&
           allocate_floats(&model->tangents, 4 * count, surface) &&
           allocate_floats(&model->uvs, 2 * count, uvs) &&
           allocate_floats(&model->colors, 4 * count, colors);
}

static void find_bounds(kn_model *model)
{
    for (size_t axis = 0; axis < 3; axis++) {
        float low = INFINITY, high = -INFINITY;
        for (size_t i = 0; i < model->vertex_count; i++) {
            const float value = model->positions[3 * i + axis];
            low = value < low ? value : low;
            high = value > high ? value : high;
        }
        model->bounds_min[axis] = low;
        model->bounds_max[axis] = high;
    }
}

static bool list_parts(kn_model_data *data)
{
    if (!data->model.part_count) return true;
    const kn_part **list = calloc(data->model.part_count, sizeof *list);
    for (size_t i = 0; list && i < data->model.part_count; i++) list[i] = &data->parts[i];
    data->model.parts = list;
    return list;
}

static bool load(kn_model_data *data, const char *name, kn_error *error)
{
    const kn_model_format *format = find_format(name);
    if (!format && !kn_is_builtin_model(name))
        return kn_set_error(error,
                            "%s: not a model that Knead reads: give cube, sphere, grid:N, or an "
                            ".obj, .gltf, .glb, .fbx, .ply or .stl file",
                            name);
    if (format ? !kn_import_model(data, name, format, error)
               : !kn_make_builtin_model(data, name, error))
        return false;
    find_bounds(&data->model);
    data->model.warning = data->warning.text;
    kn_make_tangents(&data->model);
    return list_parts(data) || kn_set_error(error, "%s: out of memory", name);
}

kn_model *kn_load_model(const char *name, kn_error *error)
{
    kn_model_data *data = calloc(1, sizeof *data);
    if (!data) {
        kn_set_error(error, "out of memory");
        return NULL;
    }
    if (load(data, name ? name : "", error)) return &data->model;
    kn_free_model(&data->model);
    return NULL;
}

void kn_free_model(kn_model *model)
{
    if (!model) return;
    kn_model_data *data = (kn_model_data *)model;
    for (size_t i = 0; i < data->material_count; i++) stbi_image_free(data->materials[i].pixels);
    free(data->materials);
    free(data->parts);
    free((void *)model->parts);
    free(model->positions);
    free(model->normals);
    free(model->tangents);
    free(model->uvs);
    free(model->colors);
    free(model->indices);
    free(data);
}
