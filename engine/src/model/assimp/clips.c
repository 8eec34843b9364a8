/* Assimp's animations, as keys in seconds. */
#include "assimp.h"

typedef struct clip_reader {
    const kn_assimp_reader *from;
    double ticks_a_second;
} clip_reader;

static kn_key make_key(const clip_reader *clip, double ticks, float x, float y, float z, float w)
{
    return (kn_key){(float)(ticks / clip->ticks_a_second), {x, y, z, w}};
}

static bool add_vectors(const clip_reader *clip, size_t node, kn_property property,
                        const struct aiVectorKey *given, size_t count)
{
    kn_key *keys = kn_add_channel(clip->from->in, node, property, KN_LINEAR_KEYS, count);
    for (size_t i = 0; keys && i < count; i++)
        keys[i] = make_key(clip, given[i].mTime, given[i].mValue.x, given[i].mValue.y,
                           given[i].mValue.z, 0);
    return keys;
}

/* Which part of the FBX node's transform the other node holds, or NULL if it is none of them. */
static const char *part_held(const struct aiNode *holder, const struct aiNode *node)
{
    static const char mark[] = "_$AssimpFbx$_";
    if (!holder || strncmp(holder->mName.data, node->mName.data, node->mName.length) != 0)
        return NULL;
    const char *rest = holder->mName.data + node->mName.length;
    return strncmp(rest, mark, sizeof mark - 1) == 0 ? rest + sizeof mark - 1 : NULL;
}

/* Assimp spreads an FBX node with a pre- or post-rotation over a chain of nodes above it, and yet
 * puts the whole transform in that node's keys. So the clip holds the chain still. The keys also
 * apply the post-rotation where its inverse belongs, which `after` undoes. */
static bool hold_chain(const clip_reader *clip, const kn_assimp_node *node,
                       struct aiQuaternion *after)
{
    static const kn_key unmoved[] = {{0, {0}}, {0, {0, 0, 0, 1}}, {0, {1, 1, 1}}};
    kn_importer *in = clip->from->in;
    *after = (struct aiQuaternion){.w = 1};
    size_t number = node->number;
    const char *part;
    for (const struct aiNode *above = node->node->mParent; (part = part_held(above, node->node));
         above = above->mParent) {
        number = in->nodes.items[number].parent;
        if (strcmp(part, "PostRotation") == 0) {
            const float *turn = in->nodes.items[number].transform.properties[KN_ROTATION];
            const struct aiQuaternion inverse = {
                .x = turn[0], .y = turn[1], .z = turn[2], .w = turn[3]};
            *after = inverse;
            aiQuaternionMultiply(after, &inverse);
        }
        for (kn_property property = 0; property < KN_MORPH_WEIGHT; property++) {
            kn_key *key = kn_add_channel(in, number, property, KN_STEP_KEYS, 1);
            if (!key) return false;
            *key = unmoved[property];
        }
    }
    return true;
}

static bool add_motion(const clip_reader *clip, const struct aiNodeAnim *channel)
{
    const kn_assimp_node *node = kn_find_assimp_node(clip->from, channel->mNodeName.data);
    if (!node) return true;
    struct aiQuaternion after;
    if (!hold_chain(clip, node, &after) ||
        !add_vectors(clip, node->number, KN_TRANSLATION, channel->mPositionKeys,
                     channel->mNumPositionKeys) ||
        !add_vectors(clip, node->number, KN_SCALING, channel->mScalingKeys,
                     channel->mNumScalingKeys))
        return false;
    kn_key *keys = kn_add_channel(clip->from->in, node->number, KN_ROTATION, KN_LINEAR_KEYS,
                                  channel->mNumRotationKeys);
    for (size_t i = 0; keys && i < channel->mNumRotationKeys; i++) {
        struct aiQuaternion turn = channel->mRotationKeys[i].mValue;
        aiQuaternionMultiply(&turn, &after);
        keys[i] = make_key(clip, channel->mRotationKeys[i].mTime, turn.x, turn.y, turn.z, turn.w);
    }
    return keys;
}

/* NULL if the key does not name that target. */
static const double *find_weight(const struct aiMeshMorphKey *key, size_t target)
{
    if (target < key->mNumValuesAndWeights && key->mValues[target] == target)
        return &key->mWeights[target];
    for (size_t i = 0; i < key->mNumValuesAndWeights; i++)
        if (key->mValues[i] == target) return &key->mWeights[i];
    return NULL;
}

/* In an FBX file, Assimp adds a star and the number of the node's mesh to the node's name. */
static bool add_weights(const clip_reader *clip, const struct aiMeshMorphAnim *channel)
{
    struct aiString name = channel->mName;
    char *star = strrchr(name.data, '*');
    if (star) *star = '\0';
    const kn_assimp_node *node = kn_find_assimp_node(clip->from, name.data);
    for (size_t target = 0; node && target < node->targets.count; target++) {
        size_t count = 0;
        for (size_t i = 0; i < channel->mNumKeys; i++)
            count += find_weight(&channel->mKeys[i], target) != NULL;
        kn_key *keys = kn_add_channel(clip->from->in, node->targets.first + target, KN_MORPH_WEIGHT,
                                      KN_LINEAR_KEYS, count);
        if (!keys) return false;
        for (size_t i = 0; i < channel->mNumKeys; i++) {
            const double *weight = find_weight(&channel->mKeys[i], target);
            if (weight) *keys++ = make_key(clip, channel->mKeys[i].mTime, (float)*weight, 0, 0, 0);
        }
    }
    return true;
}

bool kn_read_assimp_clips(const kn_assimp_reader *from)
{
    for (size_t i = 0; i < from->scene->mNumAnimations; i++) {
        const struct aiAnimation *given = from->scene->mAnimations[i];
        const clip_reader clip = {from, given->mTicksPerSecond > 0 ? given->mTicksPerSecond : 25};
        if (!kn_add_clip(from->in, given->mName.data)) return false;
        for (size_t k = 0; k < given->mNumChannels; k++)
            if (!add_motion(&clip, given->mChannels[k])) return false;
        for (size_t k = 0; k < given->mNumMorphMeshChannels; k++)
            if (!add_weights(&clip, given->mMorphMeshChannels[k])) return false;
    }
    return true;
}
