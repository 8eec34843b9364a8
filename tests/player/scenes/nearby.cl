// Each point's colour tells of its neighbours, and of the height of a moving floor beneath it.
// @object dots points 500  @neighbours dots 0.3
// @object floor mesh grid:4  @draw floor none
#include <knead/neighbours.cl>
#include <knead/tree.cl>

// @over floor
kernel void sink(global float *floor_position, float frame)
{
    floor_position[3 * get_global_id(0) + 1] = -2 - frame;
}

// @over dots
kernel void spread(global float4 *dots_position)
{
    dots_position[get_global_id(0)].y *= 1.1f;
}

// @over dots
kernel void look(global const float4 *dots_position, global float4 *dots_color,
                 global const kn_point_grid *dots_grid, global const kn_tree *floor_tree)
{
    float3 p = dots_position[get_global_id(0)].xyz, seen = 0;
    for (kn_nearby near = kn_points_near(dots_grid, p); kn_next_point(&near);)
        seen.xy += (float2)(1, near.index);
    seen.z = kn_cast_ray(floor_tree, p, (float3)(0, -1, 0), 100, 0).distance;
    dots_color[get_global_id(0)].xyz = seen;
}
