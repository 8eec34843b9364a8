/* Work on triangle meshes in the game's own vertex layout: normals, deformers, cloth, bounds and
 * picking. The rules atop compute.h hold here too: with shared buffers, call these between
 * kn_begin and kn_end.
 *
 * Views      Positions and normals are three floats, tangents four and UVs two. Views may share a
 *            buffer, and no byte outside them is written. One with a null buffer is left out. One
 *            that lies outside its buffer is KN_ERROR_RANGE, and a wrong count KN_ERROR_USAGE.
 * Instances  Positions, normals and tangents may hold several copies of a mesh, one after another,
 *            up to 2^31 - 1 vertices in all. Other views hold one, which every copy uses.
 * Handles    A kn_destroy_* function ignores a null handle.
 */
#ifndef KNEAD_DEFORM_H
#define KNEAD_DEFORM_H

#include <knead/layer.h>
#include <knead/tree.h>

#ifdef __cplusplus
extern "C" {
#endif

/* clang-format off */
typedef struct kn_topology { uint64_t id; } kn_topology;
typedef struct kn_stack    { uint64_t id; } kn_stack;
typedef struct kn_cloth    { uint64_t id; } kn_cloth;
/* clang-format on */

/* ---- Topology, normals and tangents --------------------------------------------------------- */

/* A topology says which triangles meet at each vertex. It serves any number of poses of a mesh. */
typedef struct kn_topology_desc {
    kn_view positions; /* three floats each, in the rest pose */
    kn_view normals;   /* the same. Vertices at one place are one smooth vertex if their normals
                          agree, as at a UV seam, and a hard edge if not. Without normals, they
                          are one if their triangles meet at less than 60 degrees */
    kn_buffer indices; /* without them, each three vertices are a triangle */
    size_t index_offset;
    size_t index_count;
    size_t index_size; /* 2 or 4; by default 4 */
} kn_topology_desc;

/* Reads the mesh back once, so it waits, and keeps none of the descriptor's buffers.
 * KN_ERROR_USAGE if the counts do not match or make whole triangles; KN_ERROR_RANGE if a view
 * lies outside its buffer or an index names no vertex. */
KN_API kn_topology kn_create_topology_sized(kn_context *kn, const kn_topology_desc *desc,
                                            size_t desc_size);
static inline kn_topology kn_create_topology(kn_context *kn, const kn_topology_desc *desc)
{
    return kn_create_topology_sized(kn, desc, sizeof *desc);
}

KN_API kn_status kn_destroy_topology(kn_context *kn, kn_topology topology);

/* Gives each vertex the unit mean of the triangles around it, weighted by area, or +Y where they
 * have none. The same positions give the same bits. */
KN_API kn_status kn_rebuild_normals(kn_context *kn, kn_topology topology, kn_view positions,
                                    kn_view normals);

/* Gives each vertex the unit direction in which u grows, square to its normal, and then 1 or -1:
 * v grows along that sign times cross(normal, tangent). */
KN_API kn_status kn_rebuild_tangents(kn_context *kn, kn_topology topology, kn_view positions,
                                     kn_view normals, kn_view uvs, kn_view tangents);

/* Makes a buffer for a kernel's `global const kn_topology *`, from which <knead/topology.cl> reads
 * each vertex's neighbours. Vertices at one place in `positions` count as one, so they reach across
 * seams and hard edges. It waits. Destroy the buffer yourself. Since 0.2.0. */
KN_API kn_buffer kn_create_topology_buffer(kn_context *kn, kn_topology topology, kn_view positions);

/* ---- Bounds and picking --------------------------------------------------------------------- */

/* These never wait. Leave the answer alone until the ticket is done. Its struct will not grow. */

typedef struct kn_bounds {
    float min[3], max[3];
} kn_bounds;

/* Fills one box for each of `instances`. Coordinates that are not numbers are left out. */
KN_API kn_ticket kn_find_bounds(kn_context *kn, kn_view positions, size_t instances,
                                kn_bounds *bounds);

typedef struct kn_hit {
    uint32_t found; /* 0 if the ray misses; the rest is then 0 too */
    uint32_t instance, triangle;
    uint32_t vertex;  /* the triangle's corner with the most weight */
    float weights[3]; /* of its corners, at the point */
    float distance;   /* in lengths of `direction` */
    float point[3];
    float normal[3]; /* of the triangle, on the side where its corners run anticlockwise */
} kn_hit;

/* Finds the first triangle along a ray, from either side. KN_ERROR_RANGE past 2^31 - 1 of them. */
KN_API kn_ticket kn_pick(kn_context *kn, kn_topology topology, kn_view positions,
                         const float origin[3], const float direction[3], kn_hit *hit);

/* ---- The deformer stack --------------------------------------------------------------------- */

typedef struct kn_stack_desc {
    kn_view positions, normals; /* the first instance's are copied now, as the rest pose */
    kn_view tangents, uvs;      /* so are tangents, which need normals, UVs and a topology. One
                                   whose w is not 1 or -1, such as zeros, is built from the UVs */
    size_t instances;           /* by default 1 */
    kn_topology topology;       /* to rebuild normals, and to smooth. It must outlive the stack */
} kn_stack_desc;

/* The stack writes to these views, so their buffers must outlive it. */
KN_API kn_stack kn_create_stack_sized(kn_context *kn, const kn_stack_desc *desc, size_t desc_size);
static inline kn_stack kn_create_stack(kn_context *kn, const kn_stack_desc *desc)
{
    return kn_create_stack_sized(kn, desc, sizeof *desc);
}

KN_API kn_status kn_destroy_stack(kn_context *kn, kn_stack stack);

/* Below, t says where a vertex lies along the axis: 0 at `from` and 1 at `to`. Twist, bend and
 * taper grow between the two, and hold beyond them. Angles are in radians. A matrix is 16 floats in
 * columns, as cglm and GLM store it; its last row is ignored. */
typedef enum kn_deformer_kind {
    KN_DEFORM_NOTHING = 0, /* skipped, so that one can be switched off */
    KN_DEFORM_TRANSFORM,   /* `values` is a matrix for each instance */
    KN_DEFORM_SCALE,       /* about `from`, by `factors`, of which none may be 0 */
    KN_DEFORM_TWIST,       /* anticlockwise about the axis, by the angle `amount` */
    KN_DEFORM_BEND,        /* curves the axis towards `direction`, through the angle `amount` */
    KN_DEFORM_TAPER,       /* multiplies the distance from the axis by 1 + amount * t */
    KN_DEFORM_WAVE,        /* adds direction * amount * sin(2 pi frequency t - phase) */
    KN_DEFORM_NOISE,       /* moves each coordinate by up to `amount`: see docs/deform.md */
    KN_DEFORM_LATTICE,     /* a Bezier cage in the box from `from` to `to`. `values` is each
                              control point's xyz offset, for each instance; x runs fastest */
    KN_DEFORM_SMOOTH,      /* moves `amount` of the way to the neighbours' mean */
    KN_DEFORM_MORPH,       /* `values` is a weight for each target, for each instance */
    KN_DEFORM_SKIN,        /* `values` is a matrix for each joint, for each instance */
    KN_DEFORM_DUAL_SKIN,   /* the same, by dual quaternions: a twisted limb keeps its volume */
    KN_DEFORM_KERNEL       /* runs `kernel`, one work item a vertex */
} kn_deformer_kind;

typedef struct kn_deformer {
    kn_deformer_kind kind;
    kn_view weights; /* a float a vertex: how much of the way it moves. By default all of it */
    float amount;
    float from[3], to[3], direction[3], factors[3];
    float frequency, phase;
    uint32_t iterations;   /* of smoothing; by default 1 */
    uint32_t divisions[3]; /* a lattice's control points along each side, 2 to 8 */
    const float *values;   /* on the host; Knead copies them */
    size_t value_count;    /* in floats */

    kn_view targets;        /* an xyz offset for each vertex, target after target */
    kn_view target_normals; /* the same for normals; without it they are rebuilt */

    kn_view joints, joint_weights; /* four of each a vertex. Weights are divided by their sum */
    size_t joint_size;             /* 1 or 2; by default 2. Too large an index is the last joint */
    size_t joint_weight_size;      /* 1 or 2 for unsigned integers; by default 4, a float */

    /* It changes `global float *position`, which is packed. With one instance it may also take
     * `global const float *rest_position` and `rest_normal`. Set its other arguments yourself. */
    kn_kernel kernel;
} kn_deformer;

/* Applies the deformers in order to the rest pose. Transforms, scales, skins and morphs without
 * `weights` carry the mesh's own normals and tangents along, a morph only with `target_normals`.
 * Any other has both rebuilt. An empty stack restores the rest pose, with both.
 *
 * It does nothing if the deformers, their values, and their kernels' code and arguments are as in
 * the last call. KN_ERROR_USAGE names the deformer that lacks something, and KN_ERROR_RANGE the
 * one with a number that is not finite. */
KN_API kn_status kn_deform_sized(kn_context *kn, kn_stack stack, const kn_deformer *deformers,
                                 size_t count, size_t deformer_size);
static inline kn_status kn_deform(kn_context *kn, kn_stack stack, const kn_deformer *deformers,
                                  size_t count)
{
    return kn_deform_sized(kn, stack, deformers, count, sizeof *deformers);
}

/* Makes the next kn_deform run. Call it after writing to a buffer that the stack uses. */
KN_API kn_status kn_touch_stack(kn_context *kn, kn_stack stack);

/* ---- Cloth ---------------------------------------------------------------------------------- */

typedef struct kn_cloth_desc {
    kn_topology topology; /* it must outlive the cloth, as the views' buffers must */
    kn_view positions;    /* now, the shape that the cloth keeps; later, where it is */
    kn_view normals;
    const uint32_t *pins; /* vertices that the simulation does not move */
    size_t pin_count;

    /* Since 0.2.0: */
    size_t instances;           /* by default 1. All take the first one's shape and pins */
    const float *max_distances; /* for each vertex, how far it may be from its anchor, in a step
                                   that has anchors. By default INFINITY */
} kn_cloth_desc;

/* Vertices at one place become one particle, so seams hold. It waits. KN_ERROR_RANGE if a pin
 * names no vertex, or a distance is negative or no number; KN_ERROR_USAGE if a position is not
 * finite. */
KN_API kn_cloth kn_create_cloth_sized(kn_context *kn, const kn_cloth_desc *desc, size_t desc_size);
static inline kn_cloth kn_create_cloth(kn_context *kn, const kn_cloth_desc *desc)
{
    return kn_create_cloth_sized(kn, desc, sizeof *desc);
}

KN_API kn_status kn_destroy_cloth(kn_context *kn, kn_cloth cloth);

/* All within `radius` of the segment from `from` to `to`: a capsule, or a sphere if they are one
 * point. With a normal, it is instead all behind the plane through `from`, moved out by `radius`.
 * This struct will not grow. */
typedef struct kn_cloth_collider {
    float from[3], radius;
    float to[3], friction;
    float normal[3];
    float velocity[3]; /* it arrives at the place above as the step ends */
} kn_cloth_collider;

typedef struct kn_cloth_step {
    float dt;          /* in seconds, 0 to 1; 0 simulates nothing */
    uint32_t substeps; /* more is stiffer; by default it grows with dt and the mesh's fineness */
    float gravity[3];
    float wind[3];
    float drag;    /* the rate, a second, at which cloth that faces the wind takes its velocity */
    float damping; /* the rate at which any motion dies */
    float stretch_compliance, bend_compliance; /* metres a newton, for cloth of 1 kg; 0: stiffest */
    const kn_cloth_collider *colliders;
    size_t collider_count; /* up to 64 */
    kn_view anchors;       /* a position a vertex, such as a skin's: pins move to theirs */

    /* With a radius, pulls this vertex to a point, and the cloth around it less. Pins stay. */
    uint32_t grabbed;
    float grab_point[3], grab_radius;

    /* For a respawn: first puts every vertex, pinned or not, still at its anchor. Without anchors,
     * that is where it was when the cloth was made. */
    bool teleport;
    uint8_t reserved[3];

    /* Since 0.2.0: */
    kn_view anchor_normals; /* with them, each vertex stays in front of its anchor */

    /* Triangles to collide with, from either side. If the tree has been refitted since the cloth's
     * last step, they move to their new places during this one. Its first step with a tree finds
     * that still. */
    kn_tree tree;
    uint32_t tree_mask;
    float tree_distance; /* how far vertices keep from them; by default 3/4 of the mean edge */
    float tree_friction;

    /* How far vertices keep from one another, up to 3 times the mean edge; by default they pass
     * through. In an even mesh, 1.2 times that keeps the triangles from crossing. */
    float self_distance;
} kn_cloth_step;

/* Simulates, and writes the positions and normals. The same steps give the same bits.
 * KN_ERROR_RANGE for a number that is not finite or lies outside its bounds.
 *
 * `step` points at one step for each of the cloth's instances. All that move take the most substeps
 * that any asks for. KN_ERROR_USAGE if two name different trees, or have their anchors, or their
 * anchors' normals, in different buffers. */
KN_API kn_status kn_step_cloth_sized(kn_context *kn, kn_cloth cloth, const kn_cloth_step *step,
                                     size_t step_size);
static inline kn_status kn_step_cloth(kn_context *kn, kn_cloth cloth, const kn_cloth_step *step)
{
    return kn_step_cloth_sized(kn, cloth, step, sizeof *step);
}

#ifdef __cplusplus
}
#endif

#endif
