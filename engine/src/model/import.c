/* Runs a reader, and keeps what it reads. */
#include "importer.h"

#include <cglm/cglm.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

/* A joined line ends in a vertical tab. */
static size_t line_number(const kn_importer *in)
{
    size_t number = 1;
    for (const char *at = in->file.data; at < in->place; at++)
        number += *at == '\n' || *at == '\v' || (*at == '\r' && at[1] != '\n');
    return number;
}

static bool refuse(kn_importer *in, const char *kind, const char *format, va_list values)
    KN_PRINTF(3, 0);

static bool refuse(kn_importer *in, const char *kind, const char *format, va_list values)
{
    char cause[sizeof(kn_error)], line[24] = "";
    vsnprintf(cause, sizeof cause, format, values);
    if (in->place) snprintf(line, sizeof line, ":%zu", line_number(in));
    return kn_set_error(in->error, "%s%s: %s%s", in->path, line, kind, cause);
}

bool kn_refuse(kn_importer *in, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    refuse(in, "", format, values);
    va_end(values);
    return false;
}

bool kn_refuse_damaged(kn_importer *in, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    refuse(in, "the model is damaged: ", format, values);
    va_end(values);
    return false;
}

void kn_warn_of(kn_importer *in, const char *format, ...)
{
    char text[sizeof(kn_error)];
    va_list values;
    va_start(values, format);
    vsnprintf(text, sizeof text, format, values);
    va_end(values);
    kn_error line;
    kn_set_error(&line, "%s", text);

    char *warning = in->data->warning;
    const size_t used = strlen(warning), room = sizeof in->data->warning - used;
    if (strstr(warning, line.text)) return;
    const int size = snprintf(warning + used, room, "%s%s %s", used ? "" : in->path,
                              used ? ";" : ":", line.text);
    if ((size_t)size >= room) memcpy(warning + sizeof in->data->warning - 4, "...", 4);
}

void *kn_append(kn_importer *in, void *array, size_t added, size_t item_size)
{
    KN_ARRAY(char) grown;
    memcpy(&grown, array, sizeof grown);
    if (!grown.items || added > grown.capacity - grown.count) {
        grown.capacity = grown.count + (added > grown.count ? added : grown.count) + 1;
        const bool fits = added < SIZE_MAX / 4 / item_size;
        grown.items = fits ? realloc(grown.items, grown.capacity * item_size) : NULL;
        if (!grown.items) {
            kn_refuse(in, "out of memory");
            return NULL;
        }
    }
    void *first = memset(grown.items + grown.count * item_size, 0, added * item_size);
    grown.count += added;
    memcpy(array, &grown, sizeof grown);
    return first;
}

bool kn_check_model_size(kn_importer *in, uint64_t vertices, uint64_t triangles)
{
    return (vertices <= KN_MOST_MODEL_VERTICES && triangles <= KN_MOST_MODEL_TRIANGLES) ||
           kn_refuse(in, "the model is too large: Knead reads up to %d vertices and %d triangles",
                     KN_MOST_MODEL_VERTICES, KN_MOST_MODEL_TRIANGLES);
}

static kn_mesh *latest_mesh(const kn_importer *in)
{
    return &in->meshes.items[in->meshes.count - 1];
}

kn_mesh *kn_add_mesh(kn_importer *in, size_t node, size_t material)
{
    kn_mesh *mesh = KN_APPEND(in, in->meshes, 1);
    if (mesh)
        *mesh = (kn_mesh){.node = node,
                          .material = material,
                          .vertices.first = in->vertices.count,
                          .indices.first = in->indices.count};
    return mesh;
}

kn_vertex *kn_add_vertices(kn_importer *in, size_t count)
{
    if (!kn_check_model_size(in, (uint64_t)in->vertices.count + count, 0)) return NULL;
    kn_vertex *vertices = KN_APPEND(in, in->vertices, count);
    if (!vertices) return NULL;
    for (size_t i = 0; i < count; i++)
        for (size_t channel = 0; channel < 4; channel++) vertices[i].color[channel] = 1;
    latest_mesh(in)->vertices.count += count;
    return vertices;
}

bool kn_add_triangle(kn_importer *in, uint32_t a, uint32_t b, uint32_t c)
{
    kn_mesh *mesh = latest_mesh(in);
    if (a >= mesh->vertices.count || b >= mesh->vertices.count || c >= mesh->vertices.count)
        return kn_refuse_damaged(in, "a face uses a vertex that is not there");
    if (!kn_check_model_size(in, 0, in->indices.count / 3 + 1)) return false;
    uint32_t *corners = KN_APPEND(in, in->indices, 3);
    if (!corners) return false;
    memcpy(corners, (const uint32_t[]){a, b, c}, sizeof(uint32_t[3]));
    mesh->indices.count += 3;
    return true;
}

kn_morph_offset *kn_add_targets(kn_importer *in, kn_range targets)
{
    kn_mesh *mesh = latest_mesh(in);
    if ((uint64_t)in->target_weights.count * mesh->vertices.count + in->offsets.count >
        2 * (uint64_t)KN_MOST_MODEL_VERTICES) {
        kn_refuse(in, "the model is too large: its morph targets hold over %d vertices",
                  KN_MOST_MODEL_VERTICES);
        return NULL;
    }
    mesh->targets = targets;
    mesh->first_offset = in->offsets.count;
    return KN_APPEND(in, in->offsets, targets.count * mesh->vertices.count);
}

void kn_add_influence(kn_importer *in, kn_vertex *vertex, uint16_t bone, float weight)
{
    static const char lost[] = "a vertex has over four joints, and follows only the strongest four";
    if (!isnormal(weight) || weight < 0) return;
    if (vertex->joint_weights[3] > 0 && !strstr(in->data->warning, lost))
        kn_warn_of(in, "%s", lost);
    for (size_t i = 4; i-- > 0 && vertex->joint_weights[i] < weight;) {
        if (i < 3) {
            vertex->joint_weights[i + 1] = vertex->joint_weights[i];
            vertex->joints[i + 1] = vertex->joints[i];
        }
        vertex->joint_weights[i] = weight;
        vertex->joints[i] = bone;
    }
}

static kn_transform decompose(const float matrix[16])
{
    mat4 turn;
    vec4 now[KN_MORPH_WEIGHT] = {{0}};
    memcpy(turn, matrix, sizeof turn);
    glm_vec3_copy(turn[3], now[KN_TRANSLATION]);
    const float sign = glm_mat4_det(turn) < 0 ? -1 : 1;
    for (size_t axis = 0; axis < 3; axis++) {
        now[KN_SCALING][axis] = sign * glm_vec3_norm(turn[axis]);
        glm_vec3_scale_as(turn[axis], sign, turn[axis]);
    }
    glm_mat4_quat(turn, now[KN_ROTATION]);
    kn_transform transform;
    memcpy(transform.properties, now, sizeof now);
    return transform;
}

bool kn_add_node(kn_importer *in, size_t parent, const kn_transform *transform,
                 const float matrix[16])
{
    const uint32_t depth = in->nodes.count ? in->nodes.items[parent].depth + 1 : 0;
    if (depth > KN_DEEPEST_NODE)
        return kn_refuse(in, "the model is too large: its nodes nest over %d deep",
                         KN_DEEPEST_NODE);
    kn_node *node = KN_APPEND(in, in->nodes, 1);
    if (!node) return false;
    *node = (kn_node){parent, depth, .transform = transform ? *transform : decompose(matrix)};
    if (matrix)
        memcpy(node->matrix, matrix, sizeof node->matrix);
    else
        kn_transform_matrix(transform, node->matrix);
    return true;
}

kn_material_data *kn_add_material(kn_importer *in)
{
    kn_material_data *added = KN_APPEND(in, in->materials, 1);
    if (added) *added = (kn_material_data){.material.color = {1, 1, 1, 1}, .normal_scale = 1};
    return added;
}

static bool open_source(kn_importer *in, const kn_model_source *source)
{
    if (source->bytes
            ? !kn_copy_whole_file(in->path, source->bytes, source->size, &in->file, in->error)
            : !kn_read_whole_file(in->path, false, &in->file, in->error))
        return false;
    if (!in->file.size) return kn_refuse(in, "the file is empty");
    if (!source->bytes && !kn_add_model_file(in->data, in->path))
        return kn_refuse(in, "out of memory");
    return kn_add_node(in, 0, &(kn_transform){{{0}, {0, 0, 0, 1}, {1, 1, 1}}}, NULL);
}

/* What has moved into the model is NULL here. */
static void free_importer(kn_importer *in)
{
    for (size_t i = 0; in->images.items && i < in->images.count; i++)
        free(in->images.items[i].pixels);
    for (size_t i = 0; i < in->image_paths.count; i++) free(in->image_paths.items[i]);
    void *const arrays[] = {in->meshes.items,    in->vertices.items, in->indices.items,
                            in->materials.items, in->images.items,   (void *)in->image_paths.items,
                            in->nodes.items,     in->bones.items,    in->target_weights.items,
                            in->offsets.items,   in->clips.items,    in->channels.items,
                            in->keys.items};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++) free(arrays[i]);
}

bool kn_import_model(kn_model_data *data, const kn_model_source *source, kn_model_reader *reader,
                     kn_error *error)
{
    if (!reader) return kn_import_with_assimp(data, source, error);
    kn_importer in = {.path = source->path, .data = data, .error = error};
    bool imported = open_source(&in, source) && reader(&in);
    free(in.file.data);
    in.place = NULL;
    imported = imported && kn_flatten(&in);
    free_importer(&in);
    return in.needs_assimp ? kn_import_with_assimp(data, source, error) : imported;
}
