#include "importer.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct format {
    const char *extension;
    kn_model_reader *reader; /* NULL for Assimp */
} format;

static const format formats[] = {{".obj", kn_read_obj},  {".gltf", kn_read_gltf},
                                 {".glb", kn_read_gltf}, {".fbx", NULL},
                                 {".ply", kn_read_ply},  {".stl", kn_read_stl}};

static const format *find_format(const char *path)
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

static void attach_textures(kn_model_data *data)
{
    for (size_t i = 0; i < data->material_count; i++) {
        const size_t number = data->materials[i].maps[KN_COLOR_MAP].image;
        if (!number) continue;
        kn_material *material = &data->materials[i].material;
        material->texture = data->images[number - 1].pixels;
        material->texture_width = data->images[number - 1].width;
        material->texture_height = data->images[number - 1].height;
    }
}

static bool list_parts(kn_model_data *data)
{
    if (!data->model.part_count) return true;
    const kn_part **list = calloc(data->model.part_count, sizeof *list);
    for (size_t i = 0; list && i < data->model.part_count; i++) {
        kn_part_data *part = &data->parts[i];
        if (part->material) part->part.material = &data->materials[part->material - 1].material;
        list[i] = &part->part;
    }
    data->model.parts = list;
    return list;
}

static bool list_clips(kn_model_data *data)
{
    if (!data->model.clip_count) return true;
    const kn_clip **list = calloc(data->model.clip_count, sizeof *list);
    for (size_t i = 0; list && i < data->model.clip_count; i++) {
        kn_clip_data *clip = &data->rig.clips[i];
        clip->clip.name = clip->name;
        list[i] = &clip->clip;
    }
    data->model.clips = list;
    return list;
}

bool kn_add_model_file(kn_model_data *data, const char *path)
{
    for (size_t at = 0; at < data->file_names_size; at += strlen(data->file_names + at) + 1)
        if (strcmp(data->file_names + at, path) == 0) return true;
    const size_t size = strlen(path) + 1;
    char *names = realloc(data->file_names, data->file_names_size + size);
    if (!names) return false;
    memcpy(names + data->file_names_size, path, size);
    data->file_names = names;
    data->file_names_size += size;
    return true;
}

const char *kn_model_file(const kn_model *model, size_t index)
{
    const kn_model_data *data = (const kn_model_data *)model;
    for (size_t at = 0; data && at < data->file_names_size; at += strlen(data->file_names + at) + 1)
        if (index-- == 0) return data->file_names + at;
    return NULL;
}

static bool load(kn_model_data *data, const kn_model_source *source, kn_error *error)
{
    const char *name = source->path;
    const format *found = find_format(name);
    if (!found && (source->bytes || !kn_is_builtin_model(name)))
        return kn_set_error(error,
                            "%s: not a model that Knead reads: give cube, sphere, grid:N, or an "
                            ".obj, .gltf, .glb, .fbx, .ply or .stl file",
                            name);
    if (found ? !kn_import_model(data, source, found->reader, error)
              : !kn_make_builtin_model(data, name, error))
        return false;
    find_bounds(&data->model);
    data->model.warning = data->warning;
    attach_textures(data);
    kn_make_tangents(&data->model);
    return (list_parts(data) && list_clips(data)) || kn_set_error(error, "%s: out of memory", name);
}

static kn_model *make_model(const char *name, const void *bytes, size_t size, kn_error *error)
{
    kn_model_data *data = calloc(1, sizeof *data);
    if (!data) {
        kn_set_error(error, "out of memory");
        return NULL;
    }
    if (!name) name = "";
    if (load(data, &(kn_model_source){name, bytes, size}, error)) return &data->model;
    kn_free_model(&data->model);
    return NULL;
}

kn_model *kn_load_model(const char *name, kn_error *error)
{
    return make_model(name, NULL, 0, error);
}

kn_model *kn_parse_model(const char *name, const void *bytes, size_t size, kn_error *error)
{
    return bytes ? make_model(name, bytes, size, error) : make_model(name, "", 0, error);
}

/* Only a model that was loaded holds its own warning, and that field is as old as the struct. */
const kn_model_data *kn_loaded_model(const kn_model *model)
{
    const bool loaded =
        (uintptr_t)model->warning == (uintptr_t)model + offsetof(kn_model_data, warning);
    return loaded ? (const kn_model_data *)model : NULL;
}

const kn_material_data *kn_loaded_material(const kn_model_data *data, const kn_material *material)
{
    if (!data) return NULL;
    const size_t index =
        ((uintptr_t)material - (uintptr_t)data->materials) / sizeof *data->materials;
    return index < data->material_count ? &data->materials[index] : NULL;
}

void kn_list_model_blocks(kn_model_data *data, kn_model_block blocks[KN_MODEL_BLOCKS])
{
    kn_model *model = &data->model;
    kn_rig *rig = &data->rig;
    const size_t count = model->vertex_count;
#define BLOCK(array, elements)                                                                     \
    {                                                                                              \
        &(array), (elements) * sizeof *(array)                                                     \
    }
    const kn_model_block all[] = {
        BLOCK(model->positions, 3 * count),
        BLOCK(model->normals, 3 * count),
        BLOCK(model->tangents, 4 * count),
        BLOCK(model->uvs, 2 * count),
        BLOCK(model->colors, 4 * count),
        BLOCK(model->indices, model->index_count),
        BLOCK(model->joints, 4 * count),
        BLOCK(model->joint_weights, 4 * count),
        BLOCK(model->target_positions, 3 * count * model->target_count),
        BLOCK(model->target_normals, 3 * count * model->target_count),
        BLOCK(data->parts, model->part_count),
        BLOCK(data->materials, data->material_count),
        BLOCK(data->images, data->image_count),
        BLOCK(data->material_vertices, count),
        BLOCK(rig->nodes, rig->node_count),
        BLOCK(rig->joints, model->joint_count),
        BLOCK(rig->target_weights, model->target_count),
        BLOCK(rig->clips, model->clip_count),
        BLOCK(rig->channels, rig->channel_count),
        BLOCK(rig->keys, rig->key_count),
        BLOCK(data->file_names, data->file_names_size),
    };
#undef BLOCK
    _Static_assert(sizeof all == KN_MODEL_BLOCKS * sizeof *all, "KN_MODEL_BLOCKS counts these");
    memcpy(blocks, all, sizeof all);
}

void kn_free_model(kn_model *model)
{
    if (!model) return;
    kn_model_data *data = (kn_model_data *)model;
    for (size_t i = 0; data->images && i < data->image_count; i++) free(data->images[i].pixels);
    kn_model_block blocks[KN_MODEL_BLOCKS];
    kn_list_model_blocks(data, blocks);
    for (size_t i = 0; i < KN_MODEL_BLOCKS; i++) {
        void *block;
        memcpy(&block, blocks[i].pointer, sizeof block);
        free(block);
    }
    free((void *)model->parts);
    free((void *)model->clips);
    free(data);
}
