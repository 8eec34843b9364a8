/* Flattens an Assimp scene into one mesh. */
#include "model.h"

#include <assimp/cimport.h>
#include <assimp/scene.h>
#include <cglm/cglm.h>
#include <stdlib.h>
#include <string.h>

typedef struct importer {
    const struct aiScene *scene;
    const kn_model_format *format;
    kn_model_data *data;
    kn_draft draft;
    bool points; /* no mesh has a triangle; otherwise those without one are left out */
} importer;

static size_t count_triangles(const struct aiMesh *mesh)
{
    size_t count = 0;
    for (size_t i = 0; mesh->mFaces && i < mesh->mNumFaces; i++)
        count += mesh->mFaces[i].mNumIndices == 3;
    return count;
}

typedef void (*visitor)(importer *in, const struct aiMesh *mesh,
                        const struct aiMatrix4x4 *to_model);

static void visit(importer *in, const struct aiNode *node, struct aiMatrix4x4 to_model,
                  visitor call)
{
    aiMultiplyMatrix4(&to_model, &node->mTransformation);
    for (size_t i = 0; i < node->mNumMeshes; i++) {
        const struct aiMesh *mesh = in->scene->mMeshes[node->mMeshes[i]];
        if (mesh->mVertices && (in->points || count_triangles(mesh))) call(in, mesh, &to_model);
    }
    for (size_t i = 0; i < node->mNumChildren; i++) visit(in, node->mChildren[i], to_model, call);
}

static void visit_meshes(importer *in, visitor call)
{
    struct aiMatrix4x4 identity;
    aiIdentityMatrix4(&identity);
    in->draft.vertex_count = in->draft.index_count = in->data->model.part_count = 0;
    visit(in, in->scene->mRootNode, identity, call);
}

static void count_mesh(importer *in, const struct aiMesh *mesh, const struct aiMatrix4x4 *to_model)
{
    (void)to_model;
    in->draft.vertex_count += mesh->mNumVertices;
    in->draft.index_count += 3 * count_triangles(mesh);
    in->draft.has_uvs |= mesh->mTextureCoords[0] != NULL;
    in->draft.has_colors |= mesh->mColors[0] != NULL;
    in->data->model.part_count++;
}

/* Adding zero turns -0 into 0, so that equal vertices have equal bytes. */
static void store(float to[3], struct aiVector3D from)
{
    to[0] = from.x + 0.0f;
    to[1] = from.y + 0.0f;
    to[2] = from.z + 0.0f;
}

static kn_vertex read_vertex(const importer *in, const struct aiMesh *mesh, size_t index,
                             const struct aiMatrix4x4 *to_model, const struct aiMatrix3x3 *turn)
{
    kn_vertex vertex = {.color = {1, 1, 1, 1}};
    struct aiVector3D position = mesh->mVertices[index];
    aiTransformVecByMatrix4(&position, to_model);
    store(vertex.position, position);
    if (mesh->mNormals && !in->format->flat_normals) {
        struct aiVector3D normal = mesh->mNormals[index];
        aiTransformVecByMatrix3(&normal, turn);
        if (isnormal(aiVector3SquareLength(&normal))) {
            aiVector3Normalize(&normal);
            store(vertex.normal, normal);
        }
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

static void add_part(importer *in, const struct aiMesh *mesh, size_t first_index)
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

static void add_mesh(importer *in, const struct aiMesh *mesh, const struct aiMatrix4x4 *to_model)
{
    kn_draft *draft = &in->draft;
    struct aiMatrix3x3 turn;
    aiMatrix3FromMatrix4(&turn, to_model);
    const bool mirrored = aiMatrix3Determinant(&turn) < 0;
    aiMatrix3Inverse(&turn);
    aiTransposeMatrix3(&turn);

    const size_t base = draft->vertex_count, first_index = draft->index_count;
    for (size_t i = 0; i < mesh->mNumVertices; i++)
        draft->vertices[draft->vertex_count++] = read_vertex(in, mesh, i, to_model, &turn);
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

static bool gather(importer *in, const char *path, kn_error *error)
{
    kn_draft *draft = &in->draft;
    visit_meshes(in, count_mesh);
    if (!draft->index_count) {
        in->points = true;
        visit_meshes(in, count_mesh);
    }
    if (!draft->vertex_count) return kn_set_error(error, "%s: the model has no vertices", path);
    if (draft->vertex_count > INT32_MAX || draft->index_count > INT32_MAX)
        return kn_set_error(error, "%s: the model is too large for one draw call", path);

    draft->vertices = calloc(draft->vertex_count, sizeof *draft->vertices);
    if (draft->index_count) draft->indices = calloc(draft->index_count, sizeof *draft->indices);
    in->data->parts = calloc(in->data->model.part_count, sizeof *in->data->parts);
    if (!draft->vertices || (draft->index_count && !draft->indices) || !in->data->parts ||
        !kn_import_materials(in->data, in->scene, path, in->format))
        return kn_set_error(error, "%s: out of memory", path);
    visit_meshes(in, add_mesh);

    for (size_t i = 0; i < draft->vertex_count; i++)
        if (!glm_vec3_isvalid(draft->vertices[i].position))
            return kn_set_error(error, "%s: the model is damaged: a position is not a number",
                                path);
    return true;
}

bool kn_import_model(kn_model_data *data, const char *path, const kn_model_format *format,
                     kn_error *error)
{
    importer in = {
        .scene = kn_read_scene_file(path, format, error), .format = format, .data = data};
    if (!in.scene) return false;
    bool imported = gather(&in, path, error);
    aiReleaseImport(in.scene);
    if (imported) {
        const bool weld = format->repeats_vertices && !in.points;
        imported = (!weld || kn_weld(&in.draft)) && kn_make_normals(&in.draft) &&
                   unpack(&in.draft, &data->model);
        if (!imported) kn_set_error(error, "%s: out of memory", path);
    }
    free(in.draft.vertices);
    free(in.draft.indices);
    return imported;
}
