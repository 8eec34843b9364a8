/* An Assimp scene's nodes and meshes. */
#include "assimp.h"
#include "common/srgb.h"

#include <math.h>
#include <stdlib.h>

static const char *name_at(const void *entry)
{
    return (*(const kn_assimp_node *const *)entry)->node->mName.data;
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(name_at(a), name_at(b));
}

static int compare_with_name(const void *name, const void *entry)
{
    return strcmp(name, name_at(entry));
}

const kn_assimp_node *kn_find_assimp_node(const kn_assimp_reader *from, const char *name)
{
    kn_assimp_node **all = from->by_name;
    kn_assimp_node **found = bsearch(name, all, from->nodes.count, sizeof *all, compare_with_name);
    if (!found) return NULL;
    /* Assimp keeps only the name of the node that a bone or a clip means. */
    if ((found > all && !compare_names(found, found - 1)) ||
        (found + 1 < all + from->nodes.count && !compare_names(found, found + 1)))
        kn_warn_of(from->in, "several nodes are named '%s', so the wrong one may move: rename them",
                   name);
    return *found;
}

static void store_columns(struct aiMatrix4x4 matrix, float columns[16])
{
    aiTransposeMatrix4(&matrix);
    memcpy(columns, &matrix, sizeof matrix);
}

static double setting(const struct aiMetadata *settings, const char *name, double absent)
{
    for (size_t i = 0; settings && i < settings->mNumProperties; i++) {
        const struct aiMetadataEntry *entry = &settings->mValues[i];
        if (strcmp(settings->mKeys[i].data, name) != 0) continue;
        if (entry->mType == AI_INT32) return *(const int32_t *)entry->mData;
        if (entry->mType == AI_FLOAT) return *(const float *)entry->mData;
        if (entry->mType == AI_DOUBLE) return *(const double *)entry->mData;
    }
    return absent;
}

/* Turns an FBX file's axes to Y up, and its units into metres. This takes the place of the root's
 * matrix, where only some versions of Assimp put some of it. */
static void find_fbx_root(const struct aiMetadata *settings, float matrix[16])
{
    static const char *const names[3][2] = {
        {"CoordAxis", "CoordAxisSign"}, {"UpAxis", "UpAxisSign"}, {"FrontAxis", "FrontAxisSign"}};
    double axes[3];
    unsigned seen = 0;
    for (size_t row = 0; row < 3; row++) {
        axes[row] = setting(settings, names[row][0], (double)row);
        if (axes[row] >= 0 && axes[row] < 3) seen |= 1u << (unsigned)axes[row];
    }
    memset(matrix, 0, sizeof(float[16]));
    matrix[15] = 1;
    const float metres = (float)(setting(settings, "UnitScaleFactor", 1) / 100);
    for (size_t row = 0; row < 3; row++)
        if (seen == 7)
            matrix[4 * (size_t)axes[row] + row] =
                setting(settings, names[row][1], 1) < 0 ? -metres : metres;
        else
            matrix[5 * row] = metres;
}

/* The importer limits the depth. */
static bool add_nodes(kn_assimp_reader *from, const struct aiNode *node, size_t parent)
{
    const size_t number = from->in->nodes.count;
    float matrix[16];
    store_columns(node->mTransformation, matrix);
    if (from->is_fbx && !parent) find_fbx_root(from->scene->mMetaData, matrix);
    kn_assimp_node *added = KN_APPEND(from->in, from->nodes, 1);
    if (!added || !kn_add_node(from->in, parent, NULL, matrix)) return false;
    *added = (kn_assimp_node){node, .number = number};
    for (size_t i = 0; i < node->mNumChildren; i++)
        if (!add_nodes(from, node->mChildren[i], number)) return false;
    return true;
}

static bool sort_nodes(kn_assimp_reader *from)
{
    from->by_name = calloc(from->nodes.count, sizeof *from->by_name);
    if (!from->by_name) return kn_refuse(from->in, "out of memory");
    for (size_t i = 0; i < from->nodes.count; i++) from->by_name[i] = &from->nodes.items[i];
    qsort((void *)from->by_name, from->nodes.count, sizeof *from->by_name, compare_names);
    return true;
}

static void read_vertex(const kn_assimp_reader *from, const struct aiMesh *mesh, size_t index,
                        kn_vertex *vertex)
{
    memcpy(vertex->position, &mesh->mVertices[index], sizeof vertex->position);
    if (mesh->mNormals) memcpy(vertex->normal, &mesh->mNormals[index], sizeof vertex->normal);
    if (mesh->mTextureCoords[0])
        memcpy(vertex->uv, &mesh->mTextureCoords[0][index], sizeof vertex->uv);
    if (!mesh->mColors[0]) return;
    memcpy(vertex->color, &mesh->mColors[0][index], sizeof vertex->color);
    for (size_t i = 0; !from->is_fbx && i < 3; i++)
        vertex->color[i] = kn_linear_to_srgb(vertex->color[i]);
}

static bool read_bones(const kn_assimp_reader *from, const struct aiMesh *given, kn_mesh *mesh)
{
    kn_importer *in = from->in;
    mesh->bones.first = in->bones.count;
    for (size_t i = 0; i < given->mNumBones && i <= UINT16_MAX; i++) {
        const struct aiBone *bone = given->mBones[i];
        const kn_assimp_node *node = kn_find_assimp_node(from, bone->mName.data);
        if (!node) continue;
        kn_bone *added = KN_APPEND(in, in->bones, 1);
        if (!added) return false;
        added->node = node->number;
        store_columns(bone->mOffsetMatrix, added->offset);
        for (size_t k = 0; k < bone->mNumWeights; k++) {
            const struct aiVertexWeight *each = &bone->mWeights[k];
            if (each->mVertexId < mesh->vertices.count)
                kn_add_influence(in, &in->vertices.items[mesh->vertices.first + each->mVertexId],
                                 (uint16_t)mesh->bones.count, each->mWeight);
        }
        mesh->bones.count++;
    }
    return true;
}

/* Some versions of Assimp add a dot and more to a shape's name. */
static float weight_of(const kn_assimp_reader *from, const struct aiNode *node, const char *name)
{
    for (size_t i = 0; i < from->facts.shapes.count; i++) {
        const kn_fbx_shape *shape = &from->facts.shapes.items[i];
        if (shape->node.size == node->mName.length &&
            memcmp(shape->node.text, node->mName.data, shape->node.size) == 0 &&
            strncmp(shape->name.text, name, shape->name.size) == 0 &&
            (!name[shape->name.size] || name[shape->name.size] == '.'))
            return shape->weight;
    }
    return 0;
}

static void subtract(const struct aiVector3D *moved, const struct aiVector3D *rest, size_t index,
                     float offset[3])
{
    if (!moved || !rest) return;
    struct aiVector3D change = moved[index];
    aiVector3Subtract(&change, &rest[index]);
    memcpy(offset, &change, sizeof change);
}

static bool read_targets(const kn_assimp_reader *from, const kn_assimp_node *node,
                         const struct aiMesh *mesh)
{
    kn_morph_offset *offsets =
        kn_add_targets(from->in, (kn_range){node->targets.first, mesh->mNumAnimMeshes});
    for (size_t i = 0; offsets && i < mesh->mNumAnimMeshes; i++) {
        const struct aiAnimMesh *shape = mesh->mAnimMeshes[i];
        from->in->target_weights.items[node->targets.first + i] =
            weight_of(from, node->node, shape->mName.data);
        for (size_t k = 0; k < mesh->mNumVertices && k < shape->mNumVertices; k++) {
            kn_morph_offset *offset = &offsets[i * mesh->mNumVertices + k];
            subtract(shape->mVertices, mesh->mVertices, k, offset->position);
            subtract(shape->mNormals, mesh->mNormals, k, offset->normal);
        }
    }
    return offsets;
}

static bool read_mesh(const kn_assimp_reader *from, const kn_assimp_node *node,
                      const struct aiMesh *given, size_t material)
{
    kn_mesh *mesh = kn_add_mesh(from->in, node->number, material);
    kn_vertex *vertices = mesh ? kn_add_vertices(from->in, given->mNumVertices) : NULL;
    if (!vertices) return false;
    mesh->has_uvs = given->mTextureCoords[0];
    mesh->has_colors = given->mColors[0];
    mesh->has_lines = given->mPrimitiveTypes & aiPrimitiveType_LINE;
    for (size_t i = 0; i < given->mNumVertices; i++) read_vertex(from, given, i, &vertices[i]);
    for (size_t i = 0; i < given->mNumFaces; i++) {
        const unsigned *corners = given->mFaces[i].mIndices;
        if (given->mFaces[i].mNumIndices == 3 &&
            !kn_add_triangle(from->in, corners[0], corners[1], corners[2]))
            return false;
    }
    return read_bones(from, given, mesh) &&
           (!given->mNumAnimMeshes || read_targets(from, node, given));
}

static bool read_meshes(const kn_assimp_reader *from, kn_assimp_node *node, const size_t *materials)
{
    struct aiMesh *const *meshes = from->scene->mMeshes;
    node->targets.first = from->in->target_weights.count;
    for (size_t i = 0; i < node->node->mNumMeshes; i++)
        if (node->targets.count < meshes[node->node->mMeshes[i]]->mNumAnimMeshes)
            node->targets.count = meshes[node->node->mMeshes[i]]->mNumAnimMeshes;
    if (!KN_APPEND(from->in, from->in->target_weights, node->targets.count)) return false;
    for (size_t i = 0; i < node->node->mNumMeshes; i++) {
        const struct aiMesh *mesh = meshes[node->node->mMeshes[i]];
        if (!read_mesh(from, node, mesh, materials[mesh->mMaterialIndex])) return false;
    }
    return true;
}

static void warn_of_the_rest(const kn_assimp_reader *from)
{
    if (from->scene->mNumCameras) kn_warn_of(from->in, "its cameras are left out");
    if (from->scene->mNumLights) kn_warn_of(from->in, "its lights are left out");
    if (from->facts.has_curves) kn_warn_of(from->in, "its cubic curves play as straight lines");
    if (from->facts.has_steps) kn_warn_of(from->in, "its stepped curves play as straight lines");
}

bool kn_read_with_assimp(kn_importer *in)
{
    kn_assimp_reader from = {in, kn_run_assimp(in), .is_fbx = kn_has_extension(in->path, ".fbx")};
    if (!from.scene) return false;
    in->repeats_vertices = from.is_fbx;
    size_t *materials = calloc(from.scene->mNumMaterials + 1, sizeof *materials);
    if (!materials) return kn_refuse(in, "out of memory");
    bool read = (!from.is_fbx || kn_read_fbx_facts(in, &from.facts)) &&
                kn_read_assimp_materials(&from, materials) &&
                add_nodes(&from, from.scene->mRootNode, 0) && sort_nodes(&from);
    for (size_t i = 0; read && i < from.nodes.count; i++)
        read = read_meshes(&from, &from.nodes.items[i], materials);
    read = read && kn_read_assimp_clips(&from);
    warn_of_the_rest(&from);
    free(materials);
    free(from.facts.shapes.items);
    free(from.nodes.items);
    free((void *)from.by_name);
    return read;
}
