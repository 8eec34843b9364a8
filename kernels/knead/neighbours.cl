/* The points of a scene's object that lie near a place. A kernel takes the object's grid as
 * `global const kn_point_grid *NAME_grid`. Since 0.2.0.
 *
 *     for (kn_nearby near = kn_points_near(birds_grid, p); kn_next_point(&near);)
 *         sum += near.position;
 */
#ifndef KNEAD_NEIGHBOURS_CL
#define KNEAD_NEIGHBOURS_CL

#include <knead/grid.cl>

/* Only `radius` is public. Each point's place and index follow it, and then the cells' starts. */
typedef struct kn_point_grid {
    float radius; /* from @neighbours */
    uint capacity;
    kn_grid cells;
    uint unused[3];
} kn_point_grid;

/* Only the first two are public. The place is as it was before the kernel, which may move it. */
typedef struct kn_nearby {
    uint index;
    float3 position;
    float4 ball;
    global const uint4 *points;
    kn_grid_walk walk;
} kn_nearby;

static inline kn_nearby kn_points_near(global const kn_point_grid *grid, float3 place)
{
    kn_nearby near;
    near.ball = (float4)(place, grid->radius * grid->radius);
    near.points = (global const uint4 *)(grid + 1);
    near.walk =
        kn_grid_near(grid->cells, (global const uint *)(near.points + grid->capacity), place);
    return near;
}

/* Meets each point within the radius once, one at the place itself too. False after the last. */
static inline bool kn_next_point(kn_nearby *near)
{
    for (uint slot; kn_grid_next(&near->walk, &slot);) {
        const uint4 point = near->points[slot];
        const float3 away = as_float3(point.xyz) - near->ball.xyz;
        if (!(dot(away, away) <= near->ball.w)) continue;
        near->index = point.w;
        near->position = as_float3(point.xyz);
        return true;
    }
    return false;
}

/* The index of the point that comes so far along, cell by cell. A kernel that takes the points in
 * this order finds its neighbours' data in the cache. */
static inline uint kn_point_by_cell(global const kn_point_grid *grid, uint rank)
{
    return ((global const uint4 *)(grid + 1))[rank].w;
}

#endif
