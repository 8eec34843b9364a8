/* A cloth, and a step of it in the form that its kernels take. */
#ifndef KNEAD_DEFORM_CLOTH_H
#define KNEAD_DEFORM_CLOTH_H

#include "mesh.h"

enum {
    /* Every instance shares these. */
    KN_CLOTH_PARTICLES,
    KN_CLOTH_PARTICLE_OF,
    KN_CLOTH_SPANS,
    KN_CLOTH_LINKS,
    KN_CLOTH_TETHERS,
    /* Each has its own part of these. */
    KN_CLOTH_POINTS, /* in two halves, which take turns */
    KN_CLOTH_VELOCITIES,
    KN_CLOTH_FACINGS,
    /* And of these, which are made when a step first needs them. */
    KN_CLOTH_HOLDS,
    KN_CLOTH_CONTACTS,
    KN_CLOTH_TABLE,
    KN_CLOTH_NEAR,
    KN_CLOTH_BUFFERS
};

/* As in kernels/knead/deform/cloth_data.cl. */
enum { KN_MOST_NEAR = 24, KN_MOST_CONTACTS = 3, KN_SEARCH_INTERVAL = 8 };

typedef struct kn_cloth_record {
    kn_topology topology;
    kn_view positions, normals;
    size_t count, vertex_count; /* an instance's particles and vertices */
    size_t instances;
    kn_buffer buffers[KN_CLOTH_BUFFERS];
    uint32_t *particle_of;
    float mean_edge;
    bool has_max_distances;
    kn_tree tree;           /* of the last step */
    uint64_t tree_refits;   /* by then */
    uint32_t turn;          /* which half of the points is the latest */
    unsigned char *staging; /* each instance's step, then all their colliders */
    size_t staging_capacity;
} kn_cloth_record;

/* As kn_get_record. */
kn_cloth_record *kn_get_cloth(kn_call *call, kn_cloth cloth);

/* instance_step in kernels/knead/deform/cloth_data.cl */
typedef struct kn_instance_step {
    kn_view_words anchors, anchor_normals;
    float gravity[4], wind[4], grab[4];
    float dt, substep, drag, damping, stretch_slack, bend_slack;
    uint32_t colliders, collider_count, grabbed, teleports, is_held, tree_mask;
    float tree_distance, tree_friction, self_distance, drift;
} kn_instance_step;

/* What the instances' steps have in common. */
typedef struct kn_cloth_plan {
    uint32_t substeps;                           /* 0 if none moves */
    bool teleports, holds, collides_with_itself; /* if any does */
    kn_buffer anchors, anchor_normals;
    kn_tree tree;
    size_t collider_count;
} kn_cloth_plan;

/* `upload` holds the cloth's staging. */
void kn_launch_cloth(kn_call *call, kn_cloth_record *cloth, const kn_cloth_plan *plan,
                     kn_view upload);

/* For a step in which no time passes: what has moved by now will give the cloth no velocity. */
void kn_pause_cloth(kn_call *call, kn_cloth_record *cloth);

#endif
