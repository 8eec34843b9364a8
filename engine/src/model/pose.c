/* Samples a clip, and walks the nodes from the root down. */
#include "model.h"

#include <cglm/cglm.h>
#include <string.h>

/* The short way round. Between near keys, as most are, a straight line is as good and faster. */
static void turn_between(versor from, versor to, float share, versor turn)
{
    if (glm_quat_dot(from, to) < 0) glm_vec4_negate(to);
    if (glm_quat_dot(from, to) > 0.9999f)
        glm_vec4_lerp(from, to, share, turn);
    else
        glm_quat_slerp(from, to, share, turn);
}

static void sample(const kn_rig *rig, kn_range range, float seconds, bool is_turn, vec4 value)
{
    const kn_key *keys = rig->keys + range.first;
    size_t low = 0, high = range.count - 1;
    while (high - low > 1) {
        const size_t middle = (low + high) / 2;
        *(keys[middle].seconds <= seconds ? &low : &high) = middle;
    }
    const float span = keys[high].seconds - keys[low].seconds;
    const float share = span > 0 ? glm_clamp_zo((seconds - keys[low].seconds) / span) : 1;
    vec4 from, to;
    memcpy(from, keys[low].value, sizeof from);
    memcpy(to, keys[high].value, sizeof to);
    if (is_turn)
        turn_between(from, to, share, value);
    else
        glm_vec4_lerp(from, to, share, value);
}

static void move_node(const kn_rig *rig, const kn_motion *motion, float seconds, mat4 local)
{
    vec4 now[KN_PROPERTY_COUNT];
    memcpy(now, rig->nodes[motion->node].properties, sizeof now);
    for (int i = 0; i < KN_PROPERTY_COUNT; i++)
        if (motion->keys[i].count) sample(rig, motion->keys[i], seconds, i == KN_ROTATION, now[i]);
    glm_quat_normalize(now[KN_ROTATION]);
    glm_quat_mat4(now[KN_ROTATION], local);
    glm_scale(local, now[KN_SCALING]);
    glm_vec3_copy(now[KN_TRANSLATION], local[3]);
}

static void pose_joints(const kn_rig *rig, kn_range motions, float seconds, float *matrices)
{
    mat4 above[KN_DEEPEST_NODE + 1]; /* the latest node's matrix at each depth */
    glm_mat4_identity(above[0]);
    size_t next = motions.first;
    for (size_t i = 0; i < rig->node_count; i++) {
        const kn_node *node = &rig->nodes[i];
        if (!node->matters) continue;
        mat4 local, offset, moved;
        memcpy(local, node->matrix, sizeof local);
        for (; next < motions.first + motions.count && rig->motions[next].node == i; next++)
            move_node(rig, &rig->motions[next], seconds, local);
        glm_mat4_mul(above[node->depth], local, above[node->depth + 1]);
        for (size_t joint = node->joint; joint; joint = rig->joints[joint - 1].next) {
            memcpy(offset, rig->joints[joint - 1].offset, sizeof offset);
            glm_mat4_mul(above[node->depth + 1], offset, moved);
            memcpy(matrices + 16 * (joint - 1), moved, sizeof moved);
        }
    }
}

void kn_pose_model(const kn_model *model, const kn_clip *clip, double seconds, float *matrices,
                   float *target_weights)
{
    static const kn_clip_data still;
    const kn_rig *rig = &((const kn_model_data *)model)->rig;
    const kn_clip_data *playing = clip ? (const kn_clip_data *)clip : &still;
    if (matrices) pose_joints(rig, playing->motions, (float)seconds, matrices);
    if (!target_weights || !model->target_count) return;
    memcpy(target_weights, rig->target_weights, model->target_count * sizeof(float));
    for (size_t i = 0; i < playing->fades.count; i++) {
        const kn_fade *fade = &rig->fades[playing->fades.first + i];
        vec4 weight;
        sample(rig, fade->keys, (float)seconds, false, weight);
        target_weights[fade->target] = weight[0];
    }
}
