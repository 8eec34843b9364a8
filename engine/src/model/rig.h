/* A model's nodes and clips. They hold indices, not pointers, so that they can cross a pipe. */
#ifndef KNEAD_ENGINE_RIG_H
#define KNEAD_ENGINE_RIG_H

#include <knead/engine.h>

enum { KN_DEEPEST_NODE = 1024 };

/* What a clip can change. Those before KN_MORPH_WEIGHT place a node. */
typedef enum kn_property { KN_TRANSLATION, KN_ROTATION, KN_SCALING, KN_MORPH_WEIGHT } kn_property;

typedef struct kn_transform {
    float properties[KN_MORPH_WEIGHT][4];
} kn_transform;

/* Each follows its parent, and precedes its parent's later children. The first is the only root. */
typedef struct kn_node {
    size_t parent;
    uint32_t depth;
    uint32_t joint; /* its first, plus one */
    bool matters;   /* it or a node below it has a joint */
    float matrix[16];
    kn_transform transform; /* the same, for a clip that sets only some properties */
} kn_node;

typedef struct kn_joint {
    float offset[16]; /* from the model's positions to its node's space */
    uint32_t next;    /* on that node, plus one */
} kn_joint;

typedef struct kn_key {
    float seconds;
    float value[4];
} kn_key;

typedef struct kn_range {
    size_t first, count;
} kn_range;

/* A cubic channel has three keys for each time: the slope before it, the value, the slope after. */
typedef enum kn_interpolation { KN_LINEAR_KEYS, KN_STEP_KEYS, KN_CUBIC_KEYS } kn_interpolation;

/* One property over time. */
typedef struct kn_channel {
    size_t subject; /* a morph target for KN_MORPH_WEIGHT, else a node */
    kn_property property;
    kn_interpolation interpolation;
    kn_range keys;
} kn_channel;

typedef struct kn_clip_data {
    kn_clip clip;
    char name[256];
    kn_range channels; /* those of nodes in the nodes' order, then those of morph targets */
} kn_clip_data;

typedef struct kn_rig {
    kn_node *nodes;
    kn_joint *joints;
    float *target_weights; /* without a clip */
    kn_clip_data *clips;
    kn_channel *channels;
    kn_key *keys;
    size_t node_count, channel_count, key_count;
} kn_rig;

/* Matrices are column-major. */
void kn_transform_matrix(const kn_transform *transform, float matrix[16]);

#endif
