/* Gathers a file's animations, and orders their channels for kn_pose_model. */
#include "importer.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_KEYS = 1 << 26 };

kn_clip *kn_add_clip(kn_importer *in, const char *name)
{
    kn_clip_data *clip = KN_APPEND(in, in->clips, 1);
    if (!clip) return NULL;
    if (*name)
        snprintf(clip->name, sizeof clip->name, "%s", name);
    else
        snprintf(clip->name, sizeof clip->name, "%zu", in->clips.count - 1);
    clip->channels.first = in->channels.count;
    return &clip->clip;
}

kn_key *kn_add_channel(kn_importer *in, size_t subject, kn_property property,
                       kn_interpolation interpolation, size_t key_count)
{
    if (key_count > MOST_KEYS - in->keys.count) {
        kn_refuse(in, "the model is too large: its clips hold over %d keys", MOST_KEYS);
        return NULL;
    }
    kn_channel *channel = KN_APPEND(in, in->channels, 1);
    if (!channel) return NULL;
    *channel = (kn_channel){subject, property, interpolation, {in->keys.count, key_count}};
    in->clips.items[in->clips.count - 1].channels.count++;
    return KN_APPEND(in, in->keys, key_count);
}

static int compare(size_t first, size_t second)
{
    return (first > second) - (first < second);
}

/* Of two channels for one property, the file's later one stays later, and so wins. */
static int compare_channels(const void *a, const void *b)
{
    const kn_channel *first = a, *second = b;
    int order = compare(first->property == KN_MORPH_WEIGHT, second->property == KN_MORPH_WEIGHT);
    if (!order) order = compare(first->subject, second->subject);
    return order ? order : compare(first->keys.first, second->keys.first);
}

/* Also stretches the clip to the keys. Quantised rotations are only nearly of length 1. */
static bool check_keys(const kn_channel *channel, kn_key *keys, kn_clip *clip)
{
    for (size_t i = 0; i < channel->keys.count; i++) {
        kn_key *key = &keys[channel->keys.first + i];
        float *value = key->value;
        const float length = hypotf(hypotf(value[0], value[1]), hypotf(value[2], value[3]));
        if (!isfinite(key->seconds + length)) return false;
        if (key->seconds > clip->duration) clip->duration = key->seconds;
        if (channel->property == KN_ROTATION && channel->interpolation != KN_CUBIC_KEYS &&
            length > 0)
            for (size_t k = 0; k < 4; k++) value[k] /= length;
    }
    return true;
}

bool kn_finish_clips(kn_importer *in)
{
    kn_rig *rig = &in->data->rig;
    in->data->model.clip_count = in->clips.count;
    rig->clips = in->clips.items;
    rig->channels = in->channels.items;
    rig->keys = in->keys.items;
    rig->key_count = in->keys.count;
    in->clips.items = NULL;
    in->channels.items = NULL;
    in->keys.items = NULL;
    for (size_t i = 0; i < in->clips.count; i++) {
        kn_clip_data *clip = &rig->clips[i];
        const kn_range given = clip->channels;
        clip->channels.first = rig->channel_count;
        for (size_t k = given.first; k < given.first + given.count; k++) {
            const kn_channel channel = rig->channels[k];
            if (!check_keys(&channel, rig->keys, &clip->clip))
                return kn_refuse_damaged(in, "a key of clip '%s' is not a number", clip->name);
            const bool matters =
                channel.property == KN_MORPH_WEIGHT || rig->nodes[channel.subject].matters;
            if (matters && channel.keys.count) rig->channels[rig->channel_count++] = channel;
        }
        clip->channels.count = rig->channel_count - clip->channels.first;
        if (clip->channels.count)
            qsort(&rig->channels[clip->channels.first], clip->channels.count, sizeof(kn_channel),
                  compare_channels);
    }
    return true;
}
