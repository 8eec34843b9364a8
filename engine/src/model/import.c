/* Flattens an Assimp scene into one mesh. */
#include "importer.h"

#include <cglm/cglm.h>
#include <stdlib.h>
#include <string.h>

static size_t count_triangles(const struct aiMesh *mesh)
{
    size_t count = 0;
    for (size_t i = 0; mesh->mFaces && i < mesh->mNumFaces; i++)
        count += mesh->mFaces[i].mNumIndices == 3;
    return count;
}

/* Returns 0 if they nest too deeply. */
static size_t count_nodes(const struct aiNode *node, size_t depth, size_t *instances)
{
    if (depth == KN_DEEPEST_NODE) return 0;
    size_t count = 1;
    *instances += node->mNumMeshes;
    for (size_t i = 0; i < node->mNumChildren; i++) {
        const size_t below = count_nodes(node->mChildren[i], depth + 1, instances);
        if (!below) return 0;
        count += below;
    }
    return count;
}

static void list_nodes(kn_importer *in, const struct aiNode *node, size_t parent)
{
    const size_t index = in->node_count++;
    kn_placed_node *placed = &in->nodes[index];
    *placed = (kn_placed_node){.node = node, .parent = parent, .to_model = node->mTransformation};
    if (index) {
        placed->to_model = in->nodes[parent].to_model;
        aiMultiplyMatrix4(&placed->to_model, &node->mTransformation);
    }
    for (size_t i = 0; i < node->mNumChildren; i++) list_nodes(in, node->mChildren[i], index);
}

static bool is_too_large(const kn_draft *draft)
{
    return draft->vertex_count > KN_MOST_MODEL_VERTICES ||
           draft->index_count / 3 > KN_MOST_MODEL_TRIANGLES;
}

/* Also counts the draft's vertices and indices. */
static void list_instances(kn_importer *in)
{
    kn_draft *draft = &in->draft;
    for (size_t node = 0; node < in->node_count; node++) {
        const kn_placed_node *placed = &in->nodes[node];
        for (size_t i = 0; i < placed->node->mNumMeshes && !is_too_large(draft); i++) {
            const struct aiMesh *mesh = in->scene->mMeshes[placed->node->mMeshes[i]];
            const size_t triangles = count_triangles(mesh);
            if (!mesh->mVertices || (!in->points && !triangles)) continue;
            in->instances[in->instance_count++] =
                (kn_mesh_instance){.mesh = mesh,
                                   .node = node,
                                   .first_vertex = draft->vertex_count,
                                   .to_model = placed->to_model};
            draft->vertex_count += mesh->mNumVertices;
            draft->index_count += 3 * triangles;
            draft->has_uvs |= mesh->mTextureCoords[0] != NULL;
            draft->has_colors |= mesh->mColors[0] != NULL;
        }
    }
}

/* Adding zero turns -0 into 0, so that equal vertices have equal bytes. */
static void store(float to[3], struct aiVector3D from)
{
    to[0] = from.x + 0.0f;
    to[1] = from.y + 0.0f;
    to[2] = from.z + 0.0f;
}

void kn_place_position(const kn_mesh_instance *instance, struct aiVector3D position,
                       float placed[3])
{
    aiTransformVecByMatrix4(&position, &instance->to_model);
    store(placed, position);
}

void kn_place_normal(const kn_mesh_instance *instance, struct aiVector3D normal, float placed[3])
{
    aiTransformVecByMatrix3(&normal, &instance->turn);
    if (!isnormal(aiVector3SquareLength(&normal))) return;
    aiVector3Normalize(&normal);
    store(placed, normal);
}

static kn_vertex read_vertex(const kn_importer *in, const kn_mesh_instance *instance,
                             uint32_t index)
{
    const struct aiMesh *mesh = instance->mesh;
    kn_vertex vertex = {.color = {1, 1, 1, 1}};
    kn_place_position(instance, mesh->mVertices[index], vertex.position);
    if (mesh->mNormals && !in->format->flat_normals)
        kn_place_normal(instance, mesh->mNormals[index], vertex.normal);
    if (mesh->mNumAnimMeshes) {
        vertex.instance = (uint32_t)(instance - in->instances) + 1;
        vertex.source = index;
    }
    if (mesh->mTextureCoords[0])
        memcpy(vertex.uv, &mesh->mTextureCoords[0][index], sizeof vertex.uv);
    if (mesh->mColors[0]) {
        memcpy(vertex.color, &mesh->mColors[0][index], sizeof vertex.color);
        for (size_t i = 0; in->format->is_gltf && i < 3; i++)
            vertex.color[i] = kn_linear_to_srgb(vertex.color[i]);
    }
    return vertex;
}

static void add_part(kn_importer *in, const struct aiMesh *mesh, size_t first_index)
{
    kn_model_data *data = in->data;
    const kn_material_data *found =
        mesh->mMaterialIndex < data->material_count ? &data->materials[mesh->mMaterialIndex] : NULL;
    const kn_material *material = found && found->authored ? &found->material : NULL;
    size_t *count = &data->model.part_count;
    if (!*count || data->parts[*count - 1].material != material)
        data->parts[(*count)++] = (kn_part){.first_index = first_index, .material = material};
    data->parts[*count - 1].index_count += in->draft.index_count - first_index;
}

static void add_instance(kn_importer *in, kn_mesh_instance *instance)
{
    const struct aiMesh *mesh = instance->mesh;
    kn_draft *draft = &in->draft;
    aiMatrix3FromMatrix4(&instance->turn, &instance->to_model);
    const bool mirrored = aiMatrix3Determinant(&instance->turn) < 0;
    aiMatrix3Inverse(&instance->turn);
    aiTransposeMatrix3(&instance->turn);

    const size_t base = instance->first_vertex, first_index = draft->index_count;
    for (uint32_t i = 0; i < mesh->mNumVertices; i++)
        draft->vertices[base + i] = read_vertex(in, instance, i);
    if (in->points) return;
    for (size_t i = 0; i < mesh->mNumFaces; i++)
        for (size_t corner = 0; mesh->mFaces[i].mNumIndices == 3 && corner < 3; corner++)
            draft->indices[draft->index_count++] =
                (uint32_t)base + mesh->mFaces[i].mIndices[mirrored ? 2 - corner : corner];
    add_part(in, mesh, first_index);
}

/* Moves the draft's vertices and indices into the model. */
static bool unpack(kn_draft *draft, kn_model *model)
{
    model->vertex_count = draft->vertex_count;
    model->index_count = draft->index_count;
    model->indices = draft->indices;
    draft->indices = NULL;
    if (!kn_allocate_model(model, draft->has_uvs, draft->has_colors)) return false;
    for (size_t i = 0; i < draft->vertex_count; i++) {
        const kn_vertex *vertex = &draft->vertices[i];
        memcpy(&model->positions[3 * i], vertex->position, sizeof vertex->position);
        if (model->normals) memcpy(&model->normals[3 * i], vertex->normal, sizeof vertex->normal);
        if (model->uvs) memcpy(&model->uvs[2 * i], vertex->uv, sizeof vertex->uv);
        if (model->colors) memcpy(&model->colors[4 * i], vertex->color, sizeof vertex->color);
    }
    return true;
}

static bool survey(kn_importer *in, kn_error *error)
{
    size_t instances = 1;
    const size_t nodes = count_nodes(in->scene->mRootNode, 0, &instances);
    if (!nodes)
        return kn_set_error(error, "%s: the model is too large: its nodes nest over %d deep",
                            in->path, KN_DEEPEST_NODE);
    in->nodes = calloc(nodes, sizeof *in->nodes);
    in->instances = calloc(instances, sizeof *in->instances);
    in->data->parts = calloc(instances, sizeof *in->data->parts);
    if (!in->nodes || !in->instances || !in->data->parts)
        return kn_set_error(error, "%s: out of memory", in->path);
    list_nodes(in, in->scene->mRootNode, 0);
    list_instances(in);
    if (!in->instance_count) {
        in->points = true;
        list_instances(in);
    }
    if (!in->draft.vertex_count)
        return kn_set_error(error, "%s: the model has no vertices", in->path);
    return !is_too_large(&in->draft) ||
           kn_set_error(
               error, "%s: the model is too large: Knead reads up to %d vertices and %d triangles",
               in->path, KN_MOST_MODEL_VERTICES, KN_MOST_MODEL_TRIANGLES);
}

static bool gather(kn_importer *in, kn_error *error)
{
    kn_draft *draft = &in->draft;
    draft->vertices = calloc(draft->vertex_count + 1, sizeof *draft->vertices);
    if (draft->index_count) draft->indices = calloc(draft->index_count, sizeof *draft->indices);
    if (!draft->vertices || (draft->index_count && !draft->indices) ||
        !kn_import_materials(in->data, in->scene, in->path, in->format) || !kn_start_rig(in))
        return kn_set_error(error, "%s: out of memory", in->path);
    draft->index_count = 0;
    for (size_t i = 0; i < in->instance_count; i++) add_instance(in, &in->instances[i]);

    for (size_t i = 0; i < draft->vertex_count; i++)
        if (!glm_vec3_isvalid(draft->vertices[i].position))
            return kn_set_error(error, "%s: the model is damaged: a position is not a number",
                                in->path);
    return kn_bind_joints(in, error);
}

static bool finish(kn_importer *in, kn_error *error)
{
    const bool weld = in->format->repeats_vertices && !in->points;
    if ((weld && !kn_weld(&in->draft)) || !kn_make_normals(&in->draft) ||
        !unpack(&in->draft, &in->data->model))
        return kn_set_error(error, "%s: out of memory", in->path);
    return kn_finish_rig(in, error);
}

bool kn_import_model(kn_model_data *data, const kn_model_source *source, kn_error *error)
{
    kn_importer in = {.scene = kn_read_scene_file(data, source, error),
                      .path = source->path,
                      .format = source->format,
                      .data = data};
    const bool imported =
        in.scene && survey(&in, error) && gather(&in, error) && finish(&in, error);
    free(in.nodes);
    free((void *)in.by_name);
    free(in.instances);
    free(in.draft.vertices);
    free(in.draft.indices);
    return imported;
}
