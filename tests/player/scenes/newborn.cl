// Each frame bears a point at x = frame, and moves every point on by 1. A point's y is then how far
// it went in this frame, times the number alive, and its z is where it was born.
// @object dots points 16
#include <knead/append.cl>

// @over 1
kernel void bear(global kn_counter *dots_counter, global float4 *dots_position, uint frame)
{
    uint slot;
    if (kn_append(dots_counter, &slot)) dots_position[slot].xyz = (float3)(frame, 0, 0);
}

// @over dots
kernel void move(global float4 *dots_position, global const float4 *previous_dots_position,
                 global const float4 *rest_dots_position, global const kn_counter *dots_counter)
{
    size_t i = get_global_id(0);
    float x = dots_position[i].x + 1;
    dots_position[i].xyz = (float3)(x, (x - previous_dots_position[i].x) * dots_counter->count,
                                    rest_dots_position[i].x);
}
