/* What a cloth's kernels are given. */
#ifndef KNEAD_DEFORM_CLOTH_DATA_CL
#define KNEAD_DEFORM_CLOTH_DATA_CL

#include <knead/deform/view.cl>

/* These three are as in constraints.h. */
#define BLOCK 32
#define BEND 0x80000000u
#define BEND_SHARE 0.125f

/* kn_cloth_args in cloth_launch.c */
typedef struct cloth_args {
    ulong2 positions, normals; /* the game's views */
    uint count, vertex_count;  /* an instance's particles and vertices */
    uint instances, substeps;
    uint steps; /* where they start in the upload, in words */
    uint turn;  /* which half of `points` is the latest as the step starts */
    uint unused[2];
} cloth_args;

/* kn_instance_step in cloth.h */
typedef struct instance_step {
    ulong2 anchors;
    float4 gravity, wind;
    float4 grab; /* a point and a radius */
    float dt, substep, drag, damping;
    float stretch_slack, bend_slack; /* compliance, over the substep squared */
    uint colliders, collider_count;  /* they follow all the steps */
    uint grabbed, teleports;
    uint unused[2];
} instance_step;

/* kn_cloth_collider */
typedef struct collider {
    float from[3], radius, to[3], friction, normal[3], velocity[3];
} collider;

typedef struct link {
    uint other; /* with BEND if it lies across an edge, not along one */
    float length;
} link;

/* kn_cloth_particle in constraints.h */
typedef struct particle {
    float rest[3];
    uint vertex;
    uint corners[2]; /* the rest of one of its triangles */
} particle;

/* One instance. */
typedef struct cloth {
    global const instance_step *step;
    global const collider *colliders;
    global const particle *particles;
    global const uint2 *spans;
    global const link *links, *tethers;
    global float4 *latest, *next;
    global float4 *velocities;
    global half *facings; /* w is how firmly the grab holds the particle */
} cloth;

static inline float3 xyz(global const float *floats)
{
    return (float3)(floats[0], floats[1], floats[2]);
}

#endif
