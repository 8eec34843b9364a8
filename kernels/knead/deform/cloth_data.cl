/* What a cloth's kernels are given. */
#ifndef KNEAD_DEFORM_CLOTH_DATA_CL
#define KNEAD_DEFORM_CLOTH_DATA_CL

#include <knead/deform/view.cl>

/* Whether any instance collides with itself, and with a tree. Cloth that does not is quicker to
 * compile and to run. */
#ifndef SELF
#define SELF 0
#define TREE 0
#endif

/* These three are as in constraints.h. */
#define BLOCK 32
#define BEND 0x80000000u
#define BEND_SHARE 0.125f

/* kn_cloth_args in cloth_launch.c */
typedef struct cloth_args {
    ulong2 positions, normals; /* the game's views */
    uint count, vertex_count;  /* an instance's particles and vertices */
    uint instances, substeps;
    uint steps;      /* where they start in the upload, in words */
    uint turn;       /* which half of `points` is the latest as the step starts */
    uint holds;      /* the cloth has a buffer of them */
    uint tree_moves; /* during this step */
} cloth_args;

/* kn_instance_step in cloth.h */
typedef struct instance_step {
    ulong2 anchors, anchor_normals;
    float4 gravity, wind;
    float4 grab; /* a point and a radius */
    float dt, substep, drag, damping;
    float stretch_slack, bend_slack; /* compliance, over the substep squared */
    uint colliders, collider_count;  /* they follow all the steps */
    uint grabbed, teleports;
    uint is_held; /* near its anchors, or in front of them */
    uint tree_mask;
    float tree_distance, tree_friction; /* the distance is 0 without a tree */
    float self_distance;
    float drift; /* how far forces may take a still particle between two searches */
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
    float max_distance;
} particle;

/* A particle's anchor, where the step ends. */
typedef struct hold {
    float4 anchor;   /* w is 1 if the latest step set it */
    float4 velocity; /* w is how far away the particle may be */
    float4 normal;   /* zeros if it may go behind */
} hold;

/* The plane that keeps a particle off one of a tree's triangles, where the step ends. */
typedef struct contact {
    float4 plane;    /* a normal, and the least product of that with a position; zeros if none */
    float4 velocity; /* in a particle's first, w is how many more it has */
} contact;

/* A particle's part of a hash table of cells, and of the lists that are gathered from it. */
typedef struct nearness {
    uint head, next; /* of a bucket's list: a particle + 1, or 0 */
    uint count;      /* of the particles that are near this one */
} nearness;

#define MOST_NEAR 24      /* as in cloth.h */
#define MOST_CONTACTS 3   /* the same: enough for the corner of a room */
#define SEARCH_INTERVAL 8 /* the same: in substeps, between searches for what is near */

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
    global hold *holds;
    global contact *contacts; /* each particle's first, then each one's second, and so on */
    global nearness *table;
    global link *near; /* in the same order */
    uint count;
} cloth;

static inline float3 xyz(global const float *floats)
{
    return (float3)(floats[0], floats[1], floats[2]);
}

#endif
