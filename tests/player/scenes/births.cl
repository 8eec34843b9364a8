// Ten points are born a frame. The odd ones live for two frames, and the even ones for five.
// @object sparks points 1000
#include <knead/append.cl>

// @over 10
kernel void emit(global kn_counter *sparks_counter, global float4 *sparks_position,
                 global float *sparks_life, global int *sparks_born, uint frame)
{
    uint slot;
    if (!kn_append(sparks_counter, &slot)) return;
    sparks_position[slot].x = get_global_id(0);
    sparks_life[slot] = get_global_id(0) % 2 ? 2.5f : 5.5f;
    sparks_born[slot] = frame;
}

// @over sparks
kernel void age(global float4 *sparks_position, global float *sparks_life,
                global const int *sparks_born)
{
    size_t i = get_global_id(0);
    sparks_position[i].yz = (float2)(sparks_born[i], sparks_life[i] -= 1);
}
