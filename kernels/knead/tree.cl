/* Queries of a tree from <knead/tree.h>: a mesh's, or a level. A kernel takes one as
 * `global const kn_tree *`, which the host sets with kn_set_tree. Since 0.2.0.
 *
 * All is in the world's space, as of the tree's latest refit. Triangles are met from either side.
 * A query meets the placements whose masks share a bit with its own; a mask of 0 has every bit.
 * `reach` may be INFINITY. A query that has a NaN in it finds nothing.
 *
 * Only kn_tree_hit and the three queries are public. A kn_tree's fields are not. */
#ifndef KNEAD_TREE_CL
#define KNEAD_TREE_CL

#include <knead/tree/triangle.cl>
#include <knead/tree/walk.cl>

/* Its fields mean what the host's do, but its layout is not the same. It never grows. */
typedef struct kn_tree_hit {
    uint found; /* 0 for a miss; the rest is then 0 too */
    uint id;    /* the placement's; 0 in a mesh's tree */
    uint triangle;
    float distance;
    float3 weights; /* of the triangle's corners, at the point */
    float3 point;   /* on the triangle */
    float3
        normal; /* of the triangle, on the side where its corners run anticlockwise in the mesh */
} kn_tree_hit;

static inline kn_tree_hit kn_no_hit(void)
{
    const kn_tree_hit miss = {0};
    return miss;
}

/* Its normal has any length until kn_finish_hit. */
static inline kn_tree_hit kn_hit_on(const kn_tree_triangle *face, float3 weights, float distance)
{
    const float3 a = face->now[0], b = face->now[1], c = face->now[2];
    kn_tree_hit hit;
    hit.found = 1;
    hit.id = face->id;
    hit.triangle = face->number;
    hit.distance = distance;
    hit.weights = weights;
    hit.point = a + (weights.y * (b - a) + weights.z * (c - a));
    hit.normal = kn_area_vector(a, b, c) * (face->mirrored ? -1.0f : 1.0f);
    return hit;
}

static inline kn_tree_hit kn_finish_hit(kn_tree_hit hit)
{
    if (hit.found) hit.normal = kn_unit_vector(hit.normal);
    return hit;
}

static inline kn_tree_walk kn_walk_ray(global const kn_tree *tree, float3 origin, float3 direction,
                                       float radius, float reach, uint mask)
{
    kn_tree_walk walk = kn_walk_segment(tree, origin, direction, radius, mask);
    walk.swept = false;
    walk.limit = reach >= 0 && radius >= 0 ? fmin(reach, FLT_MAX) : -1;
    return walk;
}

/* ---- The queries ---------------------------------------------------------------------------- */

/* The first triangle along a ray. `reach` and the hit's distance are in lengths of `direction`.
 * No ray slips between triangles that share an edge, unless the program is built with fast_math. */
static inline kn_tree_hit kn_cast_ray(global const kn_tree *tree, float3 origin, float3 direction,
                                      float reach, uint mask)
{
    const kn_ray_shear shear = kn_shear_along(direction);
    kn_tree_hit hit = kn_no_hit();
    kn_tree_stack stack;
    kn_tree_walk walk = kn_walk_ray(tree, origin, direction, 0, reach, mask);
    for (kn_tree_triangle face; kn_resume_walk(&walk, stack);) {
        if (!kn_step_walk(&walk, stack, &face)) continue;
        const float4 met =
            kn_ray_meets(shear, face.now[0] - origin, face.now[1] - origin, face.now[2] - origin);
        if (met.w >= 0 && met.w <= walk.limit && kn_has_area(face.now)) {
            hit = kn_hit_on(&face, met.xyz, met.w);
            walk.limit = met.w;
        }
    }
    return kn_finish_hit(hit);
}

/* The first triangle that a sphere touches as its centre moves along a ray. The distance is the
 * centre's, and 0 if it touches one from the start. It is pushed from `point` towards its centre.
 */
static inline kn_tree_hit kn_sweep_sphere(global const kn_tree *tree, float3 origin,
                                          float3 direction, float radius, float reach, uint mask)
{
    const kn_ray_shear shear = kn_shear_along(direction);
    kn_tree_hit hit = kn_no_hit();
    kn_tree_stack stack;
    kn_tree_walk walk = kn_walk_ray(tree, origin, direction, radius, reach, mask);
    for (kn_tree_triangle face; kn_next_triangle(&walk, stack, &face);) {
        const float3 a = face.now[0] - origin, b = face.now[1] - origin, c = face.now[2] - origin;
        const float time = kn_sphere_meets(shear, direction, radius, a, b, c);
        if (time >= 0 && time <= walk.limit && kn_has_area(face.now)) {
            const float3 moved = time * direction;
            hit =
                kn_hit_on(&face, kn_closest_on_triangle(a - moved, b - moved, c - moved).xyz, time);
            walk.limit = time;
        }
    }
    return kn_finish_hit(hit);
}

/* The point of any triangle that is closest to `point`, and no farther than `reach`. */
static inline kn_tree_hit kn_closest_point(global const kn_tree *tree, float3 point, float reach,
                                           uint mask)
{
    kn_tree_hit hit = kn_no_hit();
    kn_tree_stack stack;
    kn_tree_walk walk = kn_walk_closest(tree, point, reach, mask);
    for (kn_tree_triangle face; kn_resume_walk(&walk, stack);) {
        if (!kn_step_walk(&walk, stack, &face)) continue;
        const float3 a = face.now[0] - point, b = face.now[1] - point, c = face.now[2] - point;
        const float4 closest = kn_closest_on_triangle(a, b, c);
        if (closest.w <= walk.limit && kn_has_area(face.now)) {
            hit = kn_hit_on(&face, closest.xyz, closest.w);
            walk.limit = closest.w;
        }
    }
    hit.distance = sqrt(hit.distance);
    return kn_finish_hit(hit);
}

#endif
