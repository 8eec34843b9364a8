#include <knead/topology.cl>

// @repeat 5
kernel void smooth(global float *position, global const float *previous_position,
                   global const kn_topology *topology, float pull) // @param 0.5
{
    uint i = get_global_id(0), count = kn_neighbour_count(topology, i);
    float3 own = vload3(i, previous_position), sum = 0;
    for (uint k = 0; k < count; k++)
        sum += vload3(kn_neighbour(topology, i, k), previous_position) - own;
    vstore3(own + pull * sum / max(count, 1u), i, position);
}
