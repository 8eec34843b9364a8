/* Skins, rigid parts and morph targets, all in the space of the model's positions. */
#include "importer.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_JOINTS = UINT16_MAX + 1 };

static bool can_move(const kn_importer *in)
{
    for (size_t i = 0; i < in->instance_count; i++)
        if (in->instances[i].mesh->mNumBones || in->instances[i].mesh->mNumAnimMeshes) return true;
    return in->scene->mNumAnimations > 0;
}

static const char *name_at(const void *entry)
{
    return (*(const kn_placed_node *const *)entry)->node->mName.data;
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(name_at(a), name_at(b));
}

static int compare_with_name(const void *name, const void *entry)
{
    return strcmp(name, name_at(entry));
}

const kn_placed_node *kn_find_node(const kn_importer *in, const char *name)
{
    const kn_placed_node **found =
        bsearch(name, in->by_name, in->node_count, sizeof *in->by_name, compare_with_name);
    if (!found) return NULL;
    /* Assimp keeps only the name of the node that a bone or a clip means. */
    if ((found > in->by_name && !compare_names(found, found - 1)) ||
        (found + 1 < in->by_name + in->node_count && !compare_names(found, found + 1)))
        kn_set_error(&in->data->warning,
                     "%s: several nodes are named '%s', so the wrong one may move: rename them",
                     in->path, name);
    return *found;
}

static void store_columns(struct aiMatrix4x4 matrix, float columns[16])
{
    aiTransposeMatrix4(&matrix);
    memcpy(columns, &matrix, sizeof matrix);
}

static kn_node read_node(const struct aiNode *from)
{
    struct aiVector3D scaling, position;
    struct aiQuaternion turn;
    aiDecomposeMatrix(&from->mTransformation, &scaling, &turn, &position);
    kn_node node = {.properties = {[KN_TRANSLATION] = {position.x, position.y, position.z},
                                   [KN_ROTATION] = {turn.x, turn.y, turn.z, turn.w},
                                   [KN_SCALING] = {scaling.x, scaling.y, scaling.z}}};
    store_columns(from->mTransformation, node.matrix);
    return node;
}

/* A skinned mesh stands where its topmost bone puts it, whatever its own node says. */
static void place_skin(const kn_importer *in, kn_mesh_instance *instance)
{
    const kn_placed_node *top = NULL;
    for (size_t i = 0; i < instance->mesh->mNumBones; i++) {
        const struct aiBone *bone = instance->mesh->mBones[i];
        const kn_placed_node *node = kn_find_node(in, bone->mName.data);
        if (!node || (top && node > top)) continue;
        top = node;
        instance->to_model = node->to_model;
        aiMultiplyMatrix4(&instance->to_model, &bone->mOffsetMatrix);
    }
}

bool kn_start_rig(kn_importer *in)
{
    if (!can_move(in)) return true;
    kn_rig *rig = &in->data->rig;
    rig->nodes = calloc(in->node_count, sizeof *rig->nodes);
    rig->joints = calloc(MOST_JOINTS, sizeof *rig->joints);
    in->by_name = calloc(in->node_count, sizeof *in->by_name);
    if (!rig->nodes || !rig->joints || !in->by_name) return false;
    rig->node_count = in->node_count;
    for (size_t i = 0; i < in->node_count; i++) {
        rig->nodes[i] = read_node(in->nodes[i].node);
        if (i) rig->nodes[i].depth = rig->nodes[in->nodes[i].parent].depth + 1;
        in->by_name[i] = &in->nodes[i];
    }
    qsort((void *)in->by_name, in->node_count, sizeof *in->by_name, compare_names);
    for (size_t i = 0; i < in->instance_count; i++) place_skin(in, &in->instances[i]);
    return true;
}

static bool all_finite(const float *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!isfinite(values[i])) return false;
    return true;
}

/* `offset` leads from the mesh's own space to the node's. False if there are too many joints. */
static bool find_joint(const kn_importer *in, const kn_mesh_instance *instance, size_t node,
                       struct aiMatrix4x4 offset, uint16_t *found)
{
    struct aiMatrix4x4 to_mesh = instance->to_model;
    aiMatrix4Inverse(&to_mesh);
    if (!isfinite(to_mesh.a1)) {
        kn_set_error(&in->data->warning, "%s: '%s' starts with no size, and cannot grow", in->path,
                     in->nodes[instance->node].node->mName.data);
        aiIdentityMatrix4(&to_mesh);
    }
    aiMultiplyMatrix4(&offset, &to_mesh);
    kn_rig *rig = &in->data->rig;
    kn_joint joint = {.next = rig->nodes[node].joint};
    store_columns(offset, joint.offset);

    const void *bytes = joint.offset;
    uint32_t number = joint.next;
    while (number &&
           memcmp((const void *)rig->joints[number - 1].offset, bytes, sizeof offset) != 0)
        number = rig->joints[number - 1].next;
    if (!number) {
        if (in->data->model.joint_count == MOST_JOINTS) return false;
        rig->nodes[node].joint = number = (uint32_t)++in->data->model.joint_count;
        rig->joints[number - 1] = joint;
        for (; !rig->nodes[node].matters; node = in->nodes[node].parent)
            rig->nodes[node].matters = true;
    }
    *found = (uint16_t)(number - 1);
    return true;
}

/* Keeps the four largest, in order. */
static void add_influence(kn_vertex *vertex, uint16_t joint, float weight)
{
    for (size_t i = 4; i-- > 0 && vertex->joint_weights[i] < weight;) {
        if (i < 3) {
            vertex->joint_weights[i + 1] = vertex->joint_weights[i];
            vertex->joints[i + 1] = vertex->joints[i];
        }
        vertex->joint_weights[i] = weight;
        vertex->joints[i] = joint;
    }
}

static bool bind_bone(const kn_importer *in, const kn_mesh_instance *instance,
                      const struct aiBone *bone)
{
    const kn_placed_node *node = kn_find_node(in, bone->mName.data);
    bool used = false;
    uint16_t joint = 0;
    for (size_t i = 0; node && i < bone->mNumWeights; i++) {
        const struct aiVertexWeight *influence = &bone->mWeights[i];
        if (!isnormal(influence->mWeight) || influence->mWeight < 0 ||
            influence->mVertexId >= instance->mesh->mNumVertices)
            continue;
        if (!used &&
            !find_joint(in, instance, (size_t)(node - in->nodes), bone->mOffsetMatrix, &joint))
            return false;
        used = true;
        add_influence(&in->draft.vertices[instance->first_vertex + influence->mVertexId], joint,
                      influence->mWeight);
    }
    return true;
}

/* A vertex that no bone moves follows its mesh's node. */
static bool bind_instance(const kn_importer *in, const kn_mesh_instance *instance)
{
    for (size_t i = 0; i < instance->mesh->mNumBones; i++)
        if (!bind_bone(in, instance, instance->mesh->mBones[i])) return false;
    struct aiMatrix4x4 identity;
    aiIdentityMatrix4(&identity);
    bool has_own = false;
    uint16_t own = 0;
    for (size_t i = 0; i < instance->mesh->mNumVertices; i++) {
        kn_vertex *vertex = &in->draft.vertices[instance->first_vertex + i];
        float *weights = vertex->joint_weights;
        if (weights[0] == 0) {
            if (!has_own && !find_joint(in, instance, instance->node, identity, &own)) return false;
            has_own = true;
            add_influence(vertex, own, 1);
        }
        const double sum = (double)weights[0] + weights[1] + weights[2] + weights[3];
        for (size_t k = 0; k < 4; k++) weights[k] = (float)(weights[k] / sum);
    }
    return true;
}

bool kn_bind_joints(kn_importer *in, kn_error *error)
{
    const kn_rig *rig = &in->data->rig;
    if (!rig->nodes) return true;
    for (size_t i = 0; i < in->instance_count; i++)
        if (!bind_instance(in, &in->instances[i]))
            return kn_set_error(error, "%s: the model is too large: it has over %d joints",
                                in->path, MOST_JOINTS);
    bool finite = true;
    for (size_t i = 0; i < in->data->model.joint_count; i++)
        finite = finite && all_finite(rig->joints[i].offset, 16);
    for (size_t i = 0; i < rig->node_count; i++)
        finite = finite && (!rig->nodes[i].matters || all_finite(rig->nodes[i].matrix, 16));
    return finite ||
           kn_set_error(error, "%s: the model is damaged: a joint is not a number", in->path);
}

static size_t number_targets(const kn_importer *in)
{
    for (size_t i = 0; i < in->instance_count; i++) {
        kn_range *targets = &in->nodes[in->instances[i].node].targets;
        if (targets->count < in->instances[i].mesh->mNumAnimMeshes)
            targets->count = in->instances[i].mesh->mNumAnimMeshes;
    }
    size_t count = 0;
    for (size_t i = 0; i < in->node_count; i++) {
        in->nodes[i].targets.first = count;
        count += in->nodes[i].targets.count;
    }
    return count;
}

/* Returns whether a target turns its normal. */
static bool read_targets(const kn_importer *in, size_t index)
{
    const kn_vertex *vertex = &in->draft.vertices[index];
    const kn_mesh_instance *instance = &in->instances[vertex->instance - 1];
    kn_model *model = &in->data->model;
    bool turns = false;
    for (size_t i = 0; i < instance->mesh->mNumAnimMeshes; i++) {
        const struct aiAnimMesh *shape = instance->mesh->mAnimMeshes[i];
        const size_t target = in->nodes[instance->node].targets.first + i;
        /* Assimp gives an FBX target a weight of 1, whatever the file says. */
        if (in->format->is_gltf) in->data->rig.target_weights[target] = shape->mWeight;
        if (vertex->source >= shape->mNumVertices) continue;
        kn_vertex moved = *vertex;
        if (shape->mVertices)
            kn_place_position(instance, shape->mVertices[vertex->source], moved.position);
        if (shape->mNormals)
            kn_place_normal(instance, shape->mNormals[vertex->source], moved.normal);
        const size_t at = 3 * (target * model->vertex_count + index);
        for (size_t x = 0; x < 3; x++) {
            model->target_positions[at + x] = moved.position[x] - vertex->position[x];
            model->target_normals[at + x] = moved.normal[x] - vertex->normal[x];
            turns |= fabsf(model->target_normals[at + x]) > 1e-5f;
        }
    }
    return turns;
}

static bool import_targets(const kn_importer *in, kn_error *error)
{
    kn_model *model = &in->data->model;
    model->target_count = number_targets(in);
    if (!model->target_count) return true;
    if (model->target_count > KN_MOST_MODEL_VERTICES / model->vertex_count)
        return kn_set_error(error,
                            "%s: the model is too large: its morph targets hold over %d vertices",
                            in->path, KN_MOST_MODEL_VERTICES);
    const size_t floats = 3 * model->target_count * model->vertex_count;
    model->target_positions = calloc(floats, sizeof(float));
    model->target_normals = calloc(floats, sizeof(float));
    in->data->rig.target_weights = calloc(model->target_count, sizeof(float));
    if (!model->target_positions || !model->target_normals || !in->data->rig.target_weights)
        return kn_set_error(error, "%s: out of memory", in->path);
    bool turns = false;
    for (size_t i = 0; i < model->vertex_count; i++)
        if (in->draft.vertices[i].instance) turns |= read_targets(in, i);
    if (!turns) {
        free(model->target_normals);
        model->target_normals = NULL;
    }
    return (all_finite(model->target_positions, floats) &&
            all_finite(in->data->rig.target_weights, model->target_count)) ||
           kn_set_error(error, "%s: the model is damaged: a morph target is not a number",
                        in->path);
}

bool kn_finish_rig(kn_importer *in, kn_error *error)
{
    kn_model *model = &in->data->model;
    if (!model->joint_count) return true;
    model->joints = calloc(4 * model->vertex_count, sizeof *model->joints);
    model->joint_weights = calloc(4 * model->vertex_count, sizeof *model->joint_weights);
    if (!model->joints || !model->joint_weights)
        return kn_set_error(error, "%s: out of memory", in->path);
    for (size_t i = 0; i < model->vertex_count; i++) {
        const kn_vertex *vertex = &in->draft.vertices[i];
        memcpy(&model->joints[4 * i], vertex->joints, sizeof vertex->joints);
        memcpy(&model->joint_weights[4 * i], vertex->joint_weights, sizeof vertex->joint_weights);
    }
    return import_targets(in, error) && kn_import_clips(in, error);
}
