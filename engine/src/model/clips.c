/* Assimp's animations, as keys in seconds. */
#include "importer.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct clip_reader {
    const kn_importer *in;
    kn_rig *rig;
    kn_clip_data *clip;
    double ticks_a_second;
} clip_reader;

/* In an FBX file, Assimp adds a star and the number of the node's mesh. */
static kn_range targets_of(const kn_importer *in, const struct aiMeshMorphAnim *channel)
{
    struct aiString name = channel->mName;
    char *star = strrchr(name.data, '*');
    if (star && !in->format->is_gltf) *star = '\0';
    const kn_placed_node *node = kn_find_node(in, name.data);
    return node ? node->targets : (kn_range){0};
}

static bool make_room(const kn_importer *in, kn_rig *rig)
{
    size_t motions = 1, fades = 1, keys = 1;
    for (size_t i = 0; i < in->scene->mNumAnimations; i++) {
        const struct aiAnimation *clip = in->scene->mAnimations[i];
        motions += clip->mNumChannels;
        for (size_t k = 0; k < clip->mNumChannels; k++) {
            const struct aiNodeAnim *channel = clip->mChannels[k];
            keys += (size_t)channel->mNumPositionKeys + channel->mNumRotationKeys +
                    channel->mNumScalingKeys;
        }
        for (size_t k = 0; k < clip->mNumMorphMeshChannels; k++) {
            const size_t targets = targets_of(in, clip->mMorphMeshChannels[k]).count;
            fades += targets;
            keys += targets * clip->mMorphMeshChannels[k]->mNumKeys;
        }
    }
    rig->motions = calloc(motions, sizeof *rig->motions);
    rig->fades = calloc(fades, sizeof *rig->fades);
    rig->keys = calloc(keys, sizeof *rig->keys);
    return rig->motions && rig->fades && rig->keys;
}

static void add_key(const clip_reader *from, kn_range *keys, double ticks, float x, float y,
                    float z, float w)
{
    const float seconds = (float)(ticks / from->ticks_a_second);
    if (!keys->count++) keys->first = from->rig->key_count;
    from->rig->keys[from->rig->key_count++] = (kn_key){seconds, {x, y, z, w}};
    if (seconds > from->clip->clip.duration) from->clip->clip.duration = seconds;
}

static void add_vectors(const clip_reader *from, kn_range *keys, const struct aiVectorKey *given,
                        size_t count)
{
    for (const struct aiVectorKey *key = given; count--; key++)
        add_key(from, keys, key->mTime, key->mValue.x, key->mValue.y, key->mValue.z, 0);
}

static void add_motion(const clip_reader *from, const struct aiNodeAnim *channel)
{
    const kn_placed_node *node = kn_find_node(from->in, channel->mNodeName.data);
    if (!node || !from->rig->nodes[node - from->in->nodes].matters) return;
    kn_motion *motion = &from->rig->motions[from->rig->motion_count++];
    from->clip->motions.count++;
    motion->node = (size_t)(node - from->in->nodes);
    add_vectors(from, &motion->keys[KN_TRANSLATION], channel->mPositionKeys,
                channel->mNumPositionKeys);
    add_vectors(from, &motion->keys[KN_SCALING], channel->mScalingKeys, channel->mNumScalingKeys);
    for (size_t i = 0; i < channel->mNumRotationKeys; i++) {
        const struct aiQuatKey *key = &channel->mRotationKeys[i];
        add_key(from, &motion->keys[KN_ROTATION], key->mTime, key->mValue.x, key->mValue.y,
                key->mValue.z, key->mValue.w);
    }
}

/* A key need not name every target. */
static void add_fades(const clip_reader *from, const struct aiMeshMorphAnim *channel)
{
    const kn_range targets = targets_of(from->in, channel);
    for (size_t target = 0; target < targets.count; target++) {
        kn_fade fade = {.target = targets.first + target};
        for (size_t i = 0; i < channel->mNumKeys; i++) {
            const struct aiMeshMorphKey *key = &channel->mKeys[i];
            size_t at =
                target < key->mNumValuesAndWeights && key->mValues[target] == target ? target : 0;
            while (at < key->mNumValuesAndWeights && key->mValues[at] != target) at++;
            if (at < key->mNumValuesAndWeights)
                add_key(from, &fade.keys, key->mTime, (float)key->mWeights[at], 0, 0, 0);
        }
        if (!fade.keys.count) continue;
        from->rig->fades[from->rig->fade_count++] = fade;
        from->clip->fades.count++;
    }
}

static int compare_nodes(const void *a, const void *b)
{
    const size_t first = ((const kn_motion *)a)->node, second = ((const kn_motion *)b)->node;
    return (first > second) - (first < second);
}

static void read_clip(const kn_importer *in, kn_rig *rig, size_t index)
{
    const struct aiAnimation *given = in->scene->mAnimations[index];
    kn_clip_data *clip = &rig->clips[index];
    const clip_reader from = {in, rig, clip,
                              given->mTicksPerSecond > 0 ? given->mTicksPerSecond : 25};
    if (given->mName.length)
        snprintf(clip->name, sizeof clip->name, "%s", given->mName.data);
    else
        snprintf(clip->name, sizeof clip->name, "%zu", index);
    clip->motions.first = rig->motion_count;
    clip->fades.first = rig->fade_count;
    for (size_t i = 0; i < given->mNumChannels; i++) add_motion(&from, given->mChannels[i]);
    for (size_t i = 0; i < given->mNumMorphMeshChannels; i++)
        add_fades(&from, given->mMorphMeshChannels[i]);
    qsort(&rig->motions[clip->motions.first], clip->motions.count, sizeof(kn_motion),
          compare_nodes);
}

bool kn_import_clips(kn_importer *in, kn_error *error)
{
    kn_rig *rig = &in->data->rig;
    const size_t count = in->data->model.clip_count = in->scene->mNumAnimations;
    if (!count) return true;
    rig->clips = calloc(count, sizeof *rig->clips);
    if (!rig->clips || !make_room(in, rig))
        return kn_set_error(error, "%s: out of memory", in->path);
    for (size_t i = 0; i < count; i++) read_clip(in, rig, i);
    for (size_t i = 0; i < rig->key_count; i++) {
        const kn_key *key = &rig->keys[i];
        if (!isfinite(key->seconds + key->value[0] + key->value[1] + key->value[2] + key->value[3]))
            return kn_set_error(error, "%s: the model is damaged: a clip's key is not a number",
                                in->path);
    }
    return true;
}
