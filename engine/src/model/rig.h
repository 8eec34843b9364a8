/* A model's nodes and clips. They hold indices, not pointers, so that they can cross a pipe. */
#ifndef KNEAD_ENGINE_RIG_H
#define KNEAD_ENGINE_RIG_H

#include <knead/engine.h>

enum { KN_DEEPEST_NODE = 1024 };

enum { KN_TRANSLATION, KN_ROTATION, KN_SCALING, KN_PROPERTY_COUNT };

/* Each follows its parent, and precedes its parent's later children. */
typedef struct kn_node {
    uint32_t depth;
    uint32_t joint; /* its first, plus one */
    bool matters;   /* it or a node below it has a joint */
    float matrix[16];
    float properties[KN_PROPERTY_COUNT][4]; /* the same, for a clip that sets only some */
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

typedef struct kn_motion {
    size_t node;
    kn_range keys[KN_PROPERTY_COUNT];
} kn_motion;

/* A morph target's weight over time. */
typedef struct kn_fade {
    size_t target;
    kn_range keys;
} kn_fade;

typedef struct kn_clip_data {
    kn_clip clip;
    char name[256];
    kn_range motions; /* in their nodes' order */
    kn_range fades;
} kn_clip_data;

typedef struct kn_rig {
    kn_node *nodes;
    kn_joint *joints;
    float *target_weights; /* without a clip */
    kn_clip_data *clips;
    kn_motion *motions;
    kn_fade *fades;
    kn_key *keys;
    size_t node_count, motion_count, fade_count, key_count;
} kn_rig;

#endif
