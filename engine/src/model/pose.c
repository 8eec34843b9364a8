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

/* The Hermite curve of glTF 2.0, appendix C. The slopes lie beside `from` and `to`. */
static void curve_between(const kn_key *from, const kn_key *to, float share, vec4 value)
{
    const float span = to->seconds - from->seconds, left = 1 - share;
    const float arrived = share * share * (3 - 2 * share);
    for (size_t i = 0; i < 4; i++)
        value[i] = (1 - arrived) * from->value[i] + arrived * to->value[i] +
                   span * share * left * (left * from[1].value[i] - share * to[-1].value[i]);
}

static void sample(const kn_rig *rig, const kn_channel *channel, float seconds, float result[4])
{
    const size_t step = channel->interpolation == KN_CUBIC_KEYS ? 3 : 1;
    const kn_key *keys = rig->keys + channel->keys.first + step / 2;
    size_t low = 0, high = channel->keys.count / step - 1;
    while (high - low > 1) {
        const size_t middle = (low + high) / 2;
        *(keys[step * middle].seconds <= seconds ? &low : &high) = middle;
    }
    const kn_key *before = &keys[step * low], *after = &keys[step * high];
    vec4 value, to;
    memcpy(value, seconds < after->seconds ? before->value : after->value, sizeof value);
    memcpy(to, after->value, sizeof to);
    if (before->seconds < seconds && seconds < after->seconds) {
        const float share = (seconds - before->seconds) / (after->seconds - before->seconds);
        if (channel->interpolation == KN_CUBIC_KEYS)
            curve_between(before, after, share, value);
        else if (channel->interpolation == KN_LINEAR_KEYS && channel->property == KN_ROTATION)
            turn_between(value, to, share, value);
        else if (channel->interpolation == KN_LINEAR_KEYS)
            glm_vec4_lerp(value, to, share, value);
    }
    memcpy(result, value, sizeof value);
}

void kn_transform_matrix(const kn_transform *transform, float matrix[16])
{
    vec4 now[KN_MORPH_WEIGHT];
    mat4 made;
    memcpy(now, transform->properties, sizeof now);
    glm_quat_normalize(now[KN_ROTATION]);
    glm_quat_mat4(now[KN_ROTATION], made);
    glm_scale(made, now[KN_SCALING]);
    glm_vec3_copy(now[KN_TRANSLATION], made[3]);
    memcpy(matrix, made, sizeof made);
}

static void pose_joints(const kn_rig *rig, kn_range channels, float seconds, float *matrices)
{
    mat4 above[KN_DEEPEST_NODE + 2]; /* the latest node's matrix at each depth */
    glm_mat4_identity(above[0]);
    size_t next = channels.first;
    for (size_t i = 0; i < rig->node_count; i++) {
        const kn_node *node = &rig->nodes[i];
        if (!node->matters) continue;
        const size_t first = next;
        kn_transform now = node->transform;
        for (; next < channels.first + channels.count; next++) {
            const kn_channel *channel = &rig->channels[next];
            if (channel->subject != i || channel->property == KN_MORPH_WEIGHT) break;
            sample(rig, channel, seconds, now.properties[channel->property]);
        }
        float matrix[16];
        if (next > first) kn_transform_matrix(&now, matrix);
        mat4 local, offset, moved;
        memcpy(local, next > first ? matrix : node->matrix, sizeof local);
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
    const kn_rig *rig = &((const kn_model_data *)model)->rig;
    const kn_range channels = clip ? ((const kn_clip_data *)clip)->channels : (kn_range){0};
    if (matrices) pose_joints(rig, channels, (float)seconds, matrices);
    if (!target_weights || !model->target_count) return;
    memcpy(target_weights, rig->target_weights, model->target_count * sizeof(float));
    for (size_t i = 0; i < channels.count; i++) {
        const kn_channel *channel = &rig->channels[channels.first + i];
        if (channel->property != KN_MORPH_WEIGHT) continue;
        float weight[4];
        sample(rig, channel, (float)seconds, weight);
        target_weights[channel->subject] = weight[0];
    }
}
