/* The boxes of a tree's items. Each encloses its item both before the latest refit and now. */
#ifndef KNEAD_TREE_BOUNDS_CL
#define KNEAD_TREE_BOUNDS_CL

#include <knead/tree/triangle.cl>
#include <knead/tree/walk.cl>

typedef struct kn_bounds {
    float3 low, high;
} kn_bounds;

static inline kn_bounds kn_bounds_of(float3 low, float3 high)
{
    kn_bounds box;
    box.low = low;
    box.high = high;
    return box;
}

static inline kn_bounds kn_empty_bounds(void)
{
    return kn_bounds_of((float3)(FLT_MAX), (float3)(-FLT_MAX));
}

static inline kn_bounds kn_join_bounds(kn_bounds a, kn_bounds b)
{
    return kn_bounds_of(fmin(a.low, b.low), fmax(a.high, b.high));
}

static inline kn_bounds kn_corner_bounds(const float3 *p)
{
    return kn_bounds_of(fmin(fmin(p[0], p[1]), p[2]), fmax(fmax(p[0], p[1]), p[2]));
}

static inline kn_bounds kn_triangle_bounds(global const kn_tree *tree, uint4 item)
{
    global const uint4 *rows = (global const uint4 *)tree;
    float3 now[3], before[3];
    const bool valid = kn_load_corners(rows + tree->vertices, item, now);
    kn_load_corners(rows + tree->previous_vertices, item, before);
    if (!valid || !(kn_has_area(now) || kn_has_area(before))) return kn_empty_bounds();
    return kn_join_bounds(kn_corner_bounds(now), kn_corner_bounds(before));
}

static inline float kn_least_lane(float4 lanes, int4 wanted)
{
    lanes = select((float4)(FLT_MAX), lanes, wanted);
    return fmin(fmin(lanes.x, lanes.y), fmin(lanes.z, lanes.w));
}

/* Empty for a free slot, so that no walk enters one. */
static inline kn_bounds kn_placement_bounds(global const kn_tree *tree, uint slot)
{
    global const uint4 *rows = (global const uint4 *)tree;
    global const kn_placed_mesh *placed =
        (global const kn_placed_mesh *)(rows + tree->placements) + slot;
    const uint4 facts = placed->facts;
    global const kn_tree *mesh = (global const kn_tree *)(rows + facts.x);
    if (!facts.x || !mesh->node_count) return kn_empty_bounds();

    const kn_node root = kn_load_node(rows + facts.x + mesh->nodes);
    const kn_four_boxes boxes =
        kn_placed_boxes(&root, placed, facts.w & KN_PLACEMENT_MOVED, (float3)(0), (float3)(0));
    const int4 full = root.cells.low_x <= root.cells.high_x;
    const float3 low = (float3)(kn_least_lane(boxes.low_x, full), kn_least_lane(boxes.low_y, full),
                                kn_least_lane(boxes.low_z, full));
    const float3 high =
        -(float3)(kn_least_lane(-boxes.high_x, full), kn_least_lane(-boxes.high_y, full),
                  kn_least_lane(-boxes.high_z, full));
    const bool in_range = all(fmax(fabs(low), fabs(high)) <= KN_FARTHEST);
    return in_range ? kn_bounds_of(low, high) : kn_empty_bounds();
}

#endif
