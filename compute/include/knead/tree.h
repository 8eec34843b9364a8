/* Bounding-volume trees over the game's own meshes, for rays, swept spheres, closest points and
 * collisions. The rules atop compute.h hold here too: with shared buffers, call these between
 * kn_begin and kn_end. None reads back, and all that is here is since 0.2.0.
 *
 * A tree is of one mesh, or is a level, in which meshes' trees are placed. Either serves wherever
 * a kn_tree is asked for. Kernels query one with <knead/tree.cl>.
 *
 * Skipped   A triangle is never found while it has no area, an index that names no vertex, or a
 *           coordinate that is not a number or lies beyond 10^15.
 * Masks     A query meets a placement if their masks share a bit. A mask of 0 has every bit, and
 *           so has a mesh's tree that is queried directly.
 * Matrices  They are 16 floats in columns, as cglm and GLM store them, whose last row is ignored.
 *           One may scale unevenly, shear or mirror. NULL is the identity.
 */
#ifndef KNEAD_TREE_H
#define KNEAD_TREE_H

#include <knead/layer.h>

#ifdef __cplusplus
extern "C" {
#endif

/* clang-format off */
typedef struct kn_tree      { uint64_t id; } kn_tree;
typedef struct kn_placement { uint64_t id; } kn_placement;
/* clang-format on */

/* ---- Trees ---------------------------------------------------------------------------------- */

typedef struct kn_tree_desc {
    kn_view positions;   /* three floats each */
    kn_buffer indices;   /* without them, each three vertices are a triangle */
    size_t index_offset; /* a multiple of `index_size` */
    size_t index_count;
    size_t index_size; /* 2 or 4; by default 4 */
} kn_tree_desc;

/* Builds a mesh's tree, which holds a copy of the mesh. Only a refit reads the positions again, and
 * only a rebuild the indices. KN_ERROR_USAGE unless the corners make whole triangles;
 * KN_ERROR_RANGE if the positions or indices lie outside their buffer, or past 2^27 triangles. */
KN_API kn_tree kn_create_tree_sized(kn_context *kn, const kn_tree_desc *desc, size_t desc_size);
static inline kn_tree kn_create_tree(kn_context *kn, const kn_tree_desc *desc)
{
    return kn_create_tree_sized(kn, desc, sizeof *desc);
}

/* Makes an empty level, which grows as trees are placed in it. */
KN_API kn_tree kn_create_level(kn_context *kn);

/* A level's placements end with it. A null handle is ignored. */
KN_API kn_status kn_destroy_tree(kn_context *kn, kn_tree tree);

/* Brings a tree up to date. A mesh's takes the vertices as they are now. A level takes what has
 * been placed, moved and removed, and each of its meshes' trees that has been refitted, so refit
 * those first. What collides with the tree sees the change as one step's motion. */
KN_API kn_status kn_refit_tree(kn_context *kn, kn_tree tree);

/* A refit that also reads the indices again, and groups the triangles afresh. It costs several
 * refits, and makes queries quick again after triangles have moved far from their neighbours. */
KN_API kn_status kn_rebuild_tree(kn_context *kn, kn_tree tree);

/* Sets a `global const kn_tree *` argument. It stays set when the tree is refitted or grows. */
KN_API kn_status kn_set_tree(kn_context *kn, kn_kernel kernel, const char *arg, kn_tree tree);

/* ---- Placements ----------------------------------------------------------------------------- */

/* Queries see what these three did after the level's next refit. */

typedef struct kn_placement_desc {
    kn_tree tree;           /* a mesh's */
    const float *transform; /* from the mesh's space to the world's; Knead copies it */
    uint32_t id;            /* any number, which hits report */
    uint32_t mask;
} kn_placement_desc;

/* Places a mesh's tree in a level. The level keeps one copy of it, however often it is placed, so
 * a tree that will not change may then be destroyed. KN_ERROR_USAGE if `level` is no level or the
 * tree is one; KN_ERROR_RANGE if the transform is not finite, or past 2^20 placements. */
KN_API kn_placement kn_place_tree_sized(kn_context *kn, kn_tree level,
                                        const kn_placement_desc *desc, size_t desc_size);
static inline kn_placement kn_place_tree(kn_context *kn, kn_tree level,
                                         const kn_placement_desc *desc)
{
    return kn_place_tree_sized(kn, level, desc, sizeof *desc);
}

/* Gives a placement a new transform. It pushes what lies on its way there; for a jump, remove it
 * and place the tree again. KN_ERROR_RANGE if the transform is not finite. */
KN_API kn_status kn_move_placement(kn_context *kn, kn_placement placement, const float *transform);

/* A null handle is ignored. */
KN_API kn_status kn_remove_placement(kn_context *kn, kn_placement placement);

/* ---- Rays ----------------------------------------------------------------------------------- */

/* This struct never grows. */
typedef struct kn_ray {
    float origin[3];
    float reach; /* in lengths of `direction`; by default it has no end */
    float direction[3];
    uint32_t mask;
} kn_ray;

/* In the world's space. This struct never grows. */
typedef struct kn_tree_hit {
    uint32_t found; /* 0 for a miss; the rest is then 0 too */
    uint32_t id;    /* the placement's; 0 in a mesh's tree */
    uint32_t triangle;
    float distance;   /* in lengths of `direction` */
    float weights[3]; /* of the triangle's corners, at the point */
    float point[3];
    float normal[3]; /* of the triangle, on the side where its corners run anticlockwise in the
                        mesh: an outward normal stays so in a mirrored placement */
} kn_tree_hit;

/* Finds the first triangle along each ray, from either side. It never waits, and is done with
 * `rays` when it returns. Leave `hits` alone until the ticket is done. */
KN_API kn_ticket kn_cast_rays(kn_context *kn, kn_tree tree, const kn_ray *rays, size_t count,
                              kn_tree_hit *hits);

#ifdef __cplusplus
}
#endif

#endif
