/* Puts a file's meshes where their nodes say, and makes one mesh of them. */
#include "importer.h"

#include <cglm/cglm.h>
#include <stdlib.h>
#include <string.h>

/* A model is triangles or points, not both. */
static void drop_meshes_without_triangles(kn_importer *in)
{
    size_t meshes = 0, vertices = 0;
    for (size_t i = 0; i < in->meshes.count; i++) {
        kn_mesh mesh = in->meshes.items[i];
        if (!mesh.indices.count) {
            if (mesh.vertices.count) kn_warn_of(in, "its points and lines are left out");
            continue;
        }
        if (vertices != mesh.vertices.first)
            memmove(&in->vertices.items[vertices], &in->vertices.items[mesh.vertices.first],
                    mesh.vertices.count * sizeof(kn_vertex));
        mesh.vertices.first = vertices;
        vertices += mesh.vertices.count;
        in->meshes.items[meshes++] = mesh;
    }
    in->meshes.count = meshes;
    in->vertices.count = vertices;
}

typedef struct mesh_matrices {
    mat3 stretch; /* for offsets */
    mat3 turn;    /* for normals */
    vec3 shift;
    bool mirrors;
} mesh_matrices;

static void find_cofactors(mat3 matrix, float factor, mat3 cofactors)
{
    for (size_t i = 0; i < 3; i++)
        glm_vec3_cross(matrix[(i + 1) % 3], matrix[(i + 2) % 3], cofactors[i]);
    glm_mat3_scale(cofactors, factor);
}

/* Normals take the transposed inverse, or else the cofactors, which even a matrix that flattens
 * has. Welding compares bits, so any other rounding here would renumber some models' vertices. */
static mesh_matrices split_matrix(const float matrix[16])
{
    mesh_matrices split;
    float largest = FLT_MIN;
    for (size_t i = 0; i < 9; i++) {
        split.stretch[i / 3][i % 3] = matrix[i / 3 * 4 + i % 3];
        largest = fmaxf(largest, fabsf(split.stretch[i / 3][i % 3]));
    }
    memcpy(split.shift, &matrix[12], sizeof split.shift);
    mat3 unit;
    glm_mat3_copy(split.stretch, unit);
    glm_mat3_scale(unit, 1 / largest);
    split.mirrors = glm_mat3_det(unit) < 0;
    const float volume = glm_mat3_det(split.stretch);
    if (isnormal(volume))
        find_cofactors(split.stretch, 1 / volume, split.turn);
    else
        find_cofactors(unit, split.mirrors ? -1 : 1, split.turn);
    return split;
}

/* Adding zero turns -0 into 0, so that equal vertices have equal bytes. */
static void place_position(mesh_matrices *matrices, vec3 position)
{
    vec3 stretched;
    glm_mat3_mulv(matrices->stretch, position, stretched);
    for (size_t i = 0; i < 3; i++) position[i] = stretched[i] + matrices->shift[i] + 0.0f;
}

/* One with no direction becomes zero. */
static bool place_normal(mesh_matrices *matrices, vec3 normal)
{
    vec3 turned;
    glm_mat3_mulv(matrices->turn, normal, turned);
    const bool is_plain = isnormal(glm_vec3_norm2(turned));
    if (is_plain) glm_vec3_scale(turned, 1 / glm_vec3_norm(turned), turned);
    const bool has_direction = is_plain || kn_make_unit(turned);
    for (size_t i = 0; i < 3; i++) normal[i] = has_direction ? turned[i] + 0.0f : 0;
    return has_direction;
}

static void place_offset(mesh_matrices *matrices, vec3 normal, kn_morph_offset *offset)
{
    vec3 moved, before, after;
    glm_mat3_mulv(matrices->stretch, offset->position, moved);
    glm_vec3_copy(moved, offset->position);
    glm_vec3_copy(normal, before);
    glm_vec3_add(normal, offset->normal, after);
    glm_vec3_zero(offset->normal);
    if (place_normal(matrices, before) && place_normal(matrices, after))
        glm_vec3_sub(after, before, offset->normal);
}

static bool place_mesh(kn_importer *in, size_t number, const kn_node_placement *placement)
{
    const kn_mesh *mesh = &in->meshes.items[number];
    mesh_matrices matrices = split_matrix(placement->to_model);
    for (size_t i = 0; i < mesh->vertices.count; i++) {
        kn_vertex *vertex = &in->vertices.items[mesh->vertices.first + i];
        for (size_t target = 0; target < mesh->targets.count; target++) {
            place_offset(
                &matrices, vertex->normal,
                &in->offsets.items[mesh->first_offset + target * mesh->vertices.count + i]);
            vertex->mesh = (uint32_t)number + 1;
            vertex->source = (uint32_t)i;
        }
        place_position(&matrices, vertex->position);
        place_normal(&matrices, vertex->normal);
        if (!glm_vec3_isvalid(vertex->position))
            return kn_refuse_damaged(in, "a position is infinite or not a number");
    }
    for (size_t i = 0; i < mesh->indices.count; i += 3) {
        uint32_t *corners = &in->indices.items[mesh->indices.first + i];
        const uint32_t given[3] = {corners[0], corners[1], corners[2]};
        for (size_t k = 0; k < 3; k++)
            corners[k] = (uint32_t)mesh->vertices.first + given[matrices.mirrors ? 2 - k : k];
    }
    return true;
}

static bool place_meshes(kn_importer *in)
{
    kn_node_placement *placements = calloc(in->meshes.count, sizeof *placements);
    if (!placements) return kn_refuse(in, "out of memory");
    bool placed = kn_find_placements(in, placements);
    for (size_t i = 0; placed && i < in->meshes.count; i++)
        placed = place_mesh(in, i, &placements[i]);
    placed = placed && kn_bind_joints(in, placements);
    free(placements);
    return placed;
}

/* Neighbours with one material are one part. */
static bool make_parts(kn_importer *in)
{
    kn_model_data *data = in->data;
    data->materials = in->materials.items;
    data->material_count = in->materials.count;
    data->images = in->images.items;
    data->image_count = in->images.count;
    in->materials.items = NULL;
    in->images.items = NULL;
    if (!in->indices.count) return true;

    data->parts = calloc(in->meshes.count, sizeof *data->parts);
    size_t *count = &data->model.part_count;
    for (size_t i = 0; data->parts && i < in->meshes.count; i++) {
        const kn_mesh *mesh = &in->meshes.items[i];
        if (!*count || data->parts[*count - 1].material != mesh->material)
            data->parts[(*count)++] =
                (kn_part_data){{.first_index = mesh->indices.first}, mesh->material};
        data->parts[*count - 1].part.index_count += mesh->indices.count;
    }
    return data->parts;
}

static bool needs_material_vertices(const kn_model_data *data, bool has_colors)
{
    for (size_t i = 0; i < data->material_count; i++) {
        const kn_material_data *each = &data->materials[i];
        if (has_colors && (each->blended || each->material.alpha_cutoff > 0)) return true;
        for (size_t map = 0; map < KN_MAP_COUNT; map++)
            if (each->maps[map].second_uvs) return true;
    }
    return false;
}

/* Copies the draft's vertices into the model's arrays. */
static bool unpack(const kn_importer *in, const kn_draft *draft)
{
    kn_model_data *data = in->data;
    kn_model *model = &data->model;
    bool has_uvs = false, has_colors = false;
    for (size_t i = 0; i < in->meshes.count; i++) {
        has_uvs |= in->meshes.items[i].has_uvs;
        has_colors |= in->meshes.items[i].has_colors;
    }
    model->vertex_count = draft->vertex_count;
    if (!kn_allocate_model(model, has_uvs, has_colors)) return false;
    if (needs_material_vertices(data, has_colors)) {
        data->material_vertices = calloc(draft->vertex_count, sizeof *data->material_vertices);
        if (!data->material_vertices) return false;
    }
    for (size_t i = 0; i < draft->vertex_count; i++) {
        const kn_vertex *vertex = &draft->vertices[i];
        memcpy(&model->positions[3 * i], vertex->position, sizeof vertex->position);
        if (model->normals) memcpy(&model->normals[3 * i], vertex->normal, sizeof vertex->normal);
        if (model->uvs) memcpy(&model->uvs[2 * i], vertex->uv, sizeof vertex->uv);
        if (model->colors) memcpy(&model->colors[4 * i], vertex->color, sizeof vertex->color);
        if (data->material_vertices)
            data->material_vertices[i] = (kn_material_vertex){
                {vertex->second_uv[0], vertex->second_uv[1]}, vertex->color[3]};
    }
    return true;
}

bool kn_flatten(kn_importer *in)
{
    if (in->indices.count) drop_meshes_without_triangles(in);
    for (size_t i = 0; i < in->meshes.count; i++)
        if (in->meshes.items[i].has_lines)
            kn_warn_of(in, in->indices.count ? "its points and lines are left out"
                                             : "its lines are drawn as points");
    if (!in->meshes.count || !in->vertices.count) return kn_refuse(in, "the model has no vertices");
    if (!place_meshes(in)) return false;

    kn_draft draft = {in->vertices.items, in->indices.items, in->vertices.count, in->indices.count};
    in->data->model.indices = draft.indices;
    in->data->model.index_count = draft.index_count;
    in->indices.items = NULL;
    const bool welds = in->repeats_vertices && draft.index_count;
    const bool made = make_parts(in) && (!welds || kn_weld(&draft)) && kn_make_normals(&draft) &&
                      unpack(in, &draft);
    in->vertices.items = draft.vertices;
    return made ? kn_finish_rig(in, draft.vertices) : kn_refuse(in, "out of memory");
}
