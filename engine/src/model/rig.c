/* Skins, rigid parts and morph targets, all in the space of the model's positions. */
#include "importer.h"

#include <cglm/cglm.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_JOINTS = UINT16_MAX + 1 };

static const float identity[16] = {[0] = 1, [5] = 1, [10] = 1, [15] = 1};

static void multiply(const float left[16], const float right[16], float product[16])
{
    mat4 a, b, both;
    memcpy(a, left, sizeof a);
    memcpy(b, right, sizeof b);
    glm_mat4_mul(a, b, both);
    memcpy(product, both, sizeof both);
}

static bool all_finite(const float *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!isfinite(values[i])) return false;
    return true;
}

/* False if the matrix flattens, to within rounding. */
static bool invert(const float matrix[16], float inverse[16])
{
    mat4 given, inverted;
    memcpy(given, matrix, sizeof given);
    const float box = glm_vec3_norm(given[0]) * glm_vec3_norm(given[1]) * glm_vec3_norm(given[2]);
    if (!(fabsf(glm_mat4_det(given)) > 1e-6f * box)) return false;
    glm_mat4_inv(given, inverted);
    memcpy(inverse, inverted, sizeof inverted);
    return all_finite(inverse, 16);
}

typedef struct placed_node {
    float at_rest[16];
    float unflattened[16];  /* the same, with a size along every axis that can have one */
    float largest_scale[3]; /* in any clip */
    bool moves;             /* it or a node above it, in any clip */
} placed_node;

static void find_motion(const kn_importer *in, placed_node *nodes)
{
    for (size_t i = 0; i < in->channels.count; i++) {
        const kn_channel *channel = &in->channels.items[i];
        if (channel->property == KN_MORPH_WEIGHT) continue;
        placed_node *node = &nodes[channel->subject];
        node->moves = true;
        const size_t step = channel->interpolation == KN_CUBIC_KEYS ? 3 : 1;
        for (size_t k = step / 2; channel->property == KN_SCALING && k < channel->keys.count;
             k += step)
            for (size_t axis = 0; axis < 3; axis++)
                node->largest_scale[axis] =
                    fmaxf(node->largest_scale[axis],
                          fabsf(in->keys.items[channel->keys.first + k].value[axis]));
    }
}

/* No joint could give a shape back to vertices that were stored with none. So a part that grows
 * from nothing, or from nearly nothing, is stored at its largest, and a flat one with depth. */
static void unflatten(const kn_node *node, const float largest[3], float matrix[16])
{
    kn_transform transform = node->transform;
    float *scale = transform.properties[KN_SCALING];
    bool changed = false;
    for (size_t axis = 0; axis < 3; axis++)
        if (fabsf(scale[axis]) < 1e-3f * largest[axis]) {
            scale[axis] = largest[axis];
            changed = true;
        }
    const float size = fmaxf(fabsf(scale[0]), fmaxf(fabsf(scale[1]), fabsf(scale[2])));
    for (size_t axis = 0; axis < 3; axis++)
        if (fabsf(scale[axis]) < 1e-5f * size) {
            scale[axis] = size;
            changed = true;
        }
    memcpy(matrix, node->matrix, sizeof node->matrix);
    if (changed) kn_transform_matrix(&transform, matrix);
}

static void place_nodes(const kn_importer *in, placed_node *nodes)
{
    find_motion(in, nodes);
    memcpy(nodes[0].at_rest, identity, sizeof identity);
    memcpy(nodes[0].unflattened, identity, sizeof identity);
    for (size_t i = 1; i < in->nodes.count; i++) {
        const kn_node *node = &in->nodes.items[i];
        const placed_node *parent = &nodes[node->parent];
        float local[16];
        unflatten(node, nodes[i].largest_scale, local);
        multiply(parent->unflattened, local, nodes[i].unflattened);
        multiply(parent->at_rest, node->matrix, nodes[i].at_rest);
        nodes[i].moves |= parent->moves;
    }
}

/* A skinned mesh stands where its topmost bone puts it, whatever its own node says. */
static kn_node_placement place_skin(const kn_importer *in, const kn_mesh *mesh,
                                    const placed_node *nodes)
{
    const kn_bone *bones = &in->bones.items[mesh->bones.first], *top = bones;
    for (size_t i = 1; i < mesh->bones.count; i++)
        if (bones[i].node <= top->node) top = &bones[i];
    kn_node_placement placement = {0};
    float inverse[16];
    multiply(nodes[top->node].unflattened, top->offset, placement.to_model);
    if (!invert(placement.to_model, inverse)) memcpy(placement.to_model, identity, sizeof identity);
    return placement;
}

bool kn_find_placements(kn_importer *in, kn_node_placement *placements)
{
    placed_node *nodes = calloc(in->nodes.count, sizeof *nodes);
    if (!nodes) return kn_refuse(in, "out of memory");
    place_nodes(in, nodes);
    for (size_t i = 0; i < in->meshes.count; i++) {
        const kn_mesh *mesh = &in->meshes.items[i];
        const placed_node *node = &nodes[mesh->node];
        placements[i].is_fixed = !node->moves;
        memcpy(placements[i].to_model, node->moves ? node->unflattened : node->at_rest,
               sizeof identity);
        if (mesh->bones.count) placements[i] = place_skin(in, mesh, nodes);
    }
    free(nodes);
    return true;
}

/* Meshes share a joint that has the same node and offset. */
static bool find_joint(kn_importer *in, const kn_bone *bone, const float to_mesh[16],
                       uint32_t *number)
{
    kn_node *nodes = in->nodes.items;
    kn_joint *joints = in->data->rig.joints, joint = {.next = nodes[bone->node].joint};
    multiply(bone->offset, to_mesh, joint.offset);
    const void *bytes = joint.offset;
    for (*number = joint.next; *number; *number = joints[*number - 1].next)
        if (memcmp((const void *)joints[*number - 1].offset, bytes, sizeof joint.offset) == 0)
            return true;
    if (in->data->model.joint_count == MOST_JOINTS)
        return kn_refuse(in, "the model is too large: it has over %d joints", MOST_JOINTS);
    nodes[bone->node].joint = *number = (uint32_t)++in->data->model.joint_count;
    joints[*number - 1] = joint;
    bool finite = all_finite(joint.offset, 16);
    for (size_t node = bone->node; !nodes[node].matters; node = nodes[node].parent) {
        nodes[node].matters = true;
        finite = finite && all_finite(nodes[node].matrix, 16);
    }
    return finite || kn_refuse_damaged(in, "a joint is not a number");
}

/* `numbers` becomes each used bone's joint, plus one. The mesh's node is the bone after the last,
 * and moves the vertices that no other does. */
static bool number_joints(kn_importer *in, const kn_mesh *mesh, const kn_node_placement *placement,
                          uint32_t *numbers)
{
    const kn_vertex *vertices = &in->vertices.items[mesh->vertices.first];
    for (size_t i = 0; i < mesh->vertices.count; i++) {
        numbers[mesh->bones.count] |= vertices[i].joint_weights[0] == 0;
        for (size_t k = 0; k < 4 && vertices[i].joint_weights[k] > 0; k++)
            numbers[vertices[i].joints[k]] = 1;
    }
    kn_bone own = {.node = mesh->node};
    float to_mesh[16];
    memcpy(own.offset, identity, sizeof identity);
    if (!invert(placement->to_model, to_mesh)) {
        /* It stays as it was placed, or else it is a point that follows its node. */
        memcpy(to_mesh, identity, sizeof identity);
        if (placement->is_fixed) own.node = 0;
    }
    for (size_t i = 0; i <= mesh->bones.count; i++) {
        const kn_bone *bone =
            i < mesh->bones.count ? &in->bones.items[mesh->bones.first + i] : &own;
        if (numbers[i] && !find_joint(in, bone, to_mesh, &numbers[i])) return false;
    }
    return true;
}

static bool bind_mesh(kn_importer *in, const kn_mesh *mesh, const kn_node_placement *placement)
{
    uint32_t *numbers = calloc(mesh->bones.count + 1, sizeof *numbers);
    const bool numbered =
        numbers ? number_joints(in, mesh, placement, numbers) : kn_refuse(in, "out of memory");
    for (size_t i = 0; numbers && numbered && i < mesh->vertices.count; i++) {
        kn_vertex *vertex = &in->vertices.items[mesh->vertices.first + i];
        float *weights = vertex->joint_weights;
        const double sum = (double)weights[0] + weights[1] + weights[2] + weights[3];
        for (size_t k = 0; k < 4 && weights[k] > 0; k++) {
            vertex->joints[k] = (uint16_t)(numbers[vertex->joints[k]] - 1);
            weights[k] = (float)(weights[k] / sum);
        }
        if (sum > 0) continue;
        vertex->joints[0] = (uint16_t)(numbers[mesh->bones.count] - 1);
        weights[0] = 1;
    }
    free(numbers);
    return numbered;
}

bool kn_bind_joints(kn_importer *in, const kn_node_placement *placements)
{
    if (!in->bones.count && !in->target_weights.count && !in->clips.count) return true;
    in->data->rig.joints = calloc(MOST_JOINTS, sizeof(kn_joint));
    if (!in->data->rig.joints) return kn_refuse(in, "out of memory");
    for (size_t i = 0; i < in->meshes.count; i++)
        if (!bind_mesh(in, &in->meshes.items[i], &placements[i])) return false;
    return true;
}

/* Returns whether a target turns the vertex's normal. */
static bool copy_offsets(const kn_importer *in, const kn_vertex *vertex, size_t index)
{
    const kn_mesh *mesh = &in->meshes.items[vertex->mesh - 1];
    kn_model *model = &in->data->model;
    bool turns = false;
    for (size_t i = 0; i < mesh->targets.count; i++) {
        kn_morph_offset *offset =
            &in->offsets.items[mesh->first_offset + i * mesh->vertices.count + vertex->source];
        const size_t at = 3 * ((mesh->targets.first + i) * model->vertex_count + index);
        glm_vec3_copy(offset->position, &model->target_positions[at]);
        glm_vec3_copy(offset->normal, &model->target_normals[at]);
        turns |= glm_vec3_norm_inf(offset->normal) > 1e-5f;
    }
    return turns;
}

static bool finish_targets(kn_importer *in, const kn_vertex *vertices)
{
    kn_model *model = &in->data->model;
    if (!in->target_weights.count) return true;
    if (in->target_weights.count > KN_MOST_MODEL_VERTICES / model->vertex_count)
        return kn_refuse(in, "the model is too large: its morph targets hold over %d vertices",
                         KN_MOST_MODEL_VERTICES);
    model->target_count = in->target_weights.count;
    in->data->rig.target_weights = in->target_weights.items;
    in->target_weights.items = NULL;
    const size_t floats = 3 * model->target_count * model->vertex_count;
    model->target_positions = calloc(floats, sizeof(float));
    model->target_normals = calloc(floats, sizeof(float));
    if (!model->target_positions || !model->target_normals) return kn_refuse(in, "out of memory");
    bool turns = false;
    for (size_t i = 0; i < model->vertex_count; i++)
        if (vertices[i].mesh) turns |= copy_offsets(in, &vertices[i], i);
    if (!turns) {
        free(model->target_normals);
        model->target_normals = NULL;
    }
    return (all_finite(model->target_positions, floats) &&
            all_finite(in->data->rig.target_weights, model->target_count)) ||
           kn_refuse_damaged(in, "a morph target is not a number");
}

bool kn_finish_rig(kn_importer *in, const kn_vertex *vertices)
{
    kn_model *model = &in->data->model;
    if (!model->joint_count) return true;
    kn_rig *rig = &in->data->rig;
    kn_joint *fitted = realloc(rig->joints, model->joint_count * sizeof *fitted);
    if (fitted) rig->joints = fitted;
    rig->nodes = in->nodes.items;
    rig->node_count = in->nodes.count;
    in->nodes.items = NULL;

    model->joints = calloc(4 * model->vertex_count, sizeof *model->joints);
    model->joint_weights = calloc(4 * model->vertex_count, sizeof *model->joint_weights);
    if (!model->joints || !model->joint_weights) return kn_refuse(in, "out of memory");
    for (size_t i = 0; i < model->vertex_count; i++) {
        const kn_vertex *vertex = &vertices[i];
        memcpy(&model->joints[4 * i], vertex->joints, sizeof vertex->joints);
        memcpy(&model->joint_weights[4 * i], vertex->joint_weights, sizeof vertex->joint_weights);
    }
    return finish_targets(in, vertices) && kn_finish_clips(in);
}
