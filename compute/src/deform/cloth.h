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
    KN_CLOTH_BUFFERS
};

typedef struct kn_cloth_record {
    kn_topology topology;
    kn_view positions, normals;
    size_t count, vertex_count; /* an instance's particles and vertices */
    size_t instances;
    kn_buffer buffers[KN_CLOTH_BUFFERS];
    uint32_t *particle_of;
    uint32_t turn;          /* which half of the points is the latest */
    unsigned char *staging; /* each instance's step, then all their colliders */
    size_t staging_capacity;
} kn_cloth_record;

/* As kn_get_record. */
kn_cloth_record *kn_get_cloth(kn_call *call, kn_cloth cloth);

/* instance_step in kernels/knead/deform/cloth_data.cl */
typedef struct kn_instance_step {
    kn_view_words anchors;
    float gravity[4], wind[4], grab[4];
    float dt, substep, drag, damping, stretch_slack, bend_slack;
    uint32_t colliders, collider_count, grabbed, teleports, unused[2];
} kn_instance_step;

/* What the instances' steps have in common. */
typedef struct kn_cloth_plan {
    uint32_t substeps; /* 0 if none moves */
    bool teleports;
    kn_buffer anchors;
    size_t collider_count;
} kn_cloth_plan;

/* Uploads the cloth's staging, and records the launches. */
void kn_launch_cloth(kn_call *call, kn_cloth_record *cloth, const kn_cloth_plan *plan);

#endif
