/* The boxes of a tree's items. Each encloses its item both before the latest refit and now. */
#ifndef KNEAD_TREE_BOUNDS_CL
#define KNEAD_TREE_BOUNDS_CL

#include <knead/tree/triangle.cl>
#include <knead/tree/walk.cl>

static inline kn_extent kn_empty_extent(void)
{
    return kn_extent_of((float3)(FLT_MAX), (float3)(-FLT_MAX));
}

static inline kn_extent kn_corner_extent(const float3 *p)
{
    return kn_extent_of(fmin(fmin(p[0], p[1]), p[2]), fmax(fmax(p[0], p[1]), p[2]));
}

static inline kn_extent kn_triangle_extent(global const kn_tree *tree, uint4 item)
{
    global const uint4 *rows = (global const uint4 *)tree;
    float3 now[3], before[3];
    const bool valid = kn_load_corners(rows + tree->vertices, item, now);
    kn_load_corners(rows + tree->previous_vertices, item, before);
    if (!valid || !(kn_has_area(now) || kn_has_area(before))) return kn_empty_extent();
    return kn_join_extents(kn_corner_extent(now), kn_corner_extent(before));
}

/* Empty for a free slot, so that no walk enters one. */
static inline kn_extent kn_placement_extent(global const kn_tree *tree, uint slot)
{
    global const uint4 *rows = (global const uint4 *)tree;
    global const kn_placed_mesh *placed =
        (global const kn_placed_mesh *)(rows + tree->placements) + slot;
    const uint4 facts = placed->facts;
    global const kn_tree *mesh = (global const kn_tree *)(rows + facts.x);
    if (!facts.x || !mesh->node_count) return kn_empty_extent();

    const kn_node root = kn_load_node(rows + facts.x + mesh->nodes);
    kn_extent box = kn_empty_extent();
    for (uint child = 0; child < 4; child++)
        if (!kn_child_is_empty(root, child))
            box = kn_join_extents(
                box, kn_placed_extent(root, child, placed, facts.w & KN_PLACEMENT_MOVED));
    return all(fmax(fabs(box.low), fabs(box.high)) <= KN_FARTHEST) ? box : kn_empty_extent();
}

#endif
