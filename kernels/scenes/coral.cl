// Reaction and diffusion that grow coral on any mesh, with no tearing at its seams.
// @object coral mesh sphere:48
#ifdef KN_CPU
// @subdivide coral 26000
#else
// @subdivide coral 240000
#endif
// @stage
#include <knead/random.cl>
#include <knead/topology.cl>

// Vertices at one place all start from the welded one, so they never part.
// @once
kernel void seed(global float2 *chemicals, global float4 *outward, global const float *coral_normal,
                 global const float *coral_position, global const kn_topology *topology,
                 float3 bounds_min, float3 bounds_max)
{
    uint i = get_global_id(0), welded = kn_welded_vertex(topology, i);
    float3 p = (vload3(welded, coral_position) - bounds_min) / distance(bounds_min, bounds_max);
    uint3 cell = convert_uint3_sat(p * sqrt((float)topology->triangle_count) / 9);
    bool seeded = kn_random(cell.x, cell.y, cell.z).x % 5 == 0;
    chemicals[i] = seeded ? (float2)(0.5f, 0.25f) : (float2)(1, 0);
    outward[i] = (float4)(vload3(welded, coral_normal), 0);
}

// A hard edge has several normals, and the coral grows along their blend.
// @once @repeat 12
kernel void soften(global float4 *outward, global const float4 *previous_outward,
                   global const kn_topology *topology)
{
    uint i = get_global_id(0);
    float4 sum = previous_outward[i];
    for (uint k = 0; k < kn_neighbour_count(topology, i); k++)
        sum += previous_outward[kn_neighbour(topology, i, k)];
    outward[i] = normalize(sum);
}

// The Gray-Scott model.
// @repeat 16
kernel void react(global float2 *chemicals, global const float2 *previous_chemicals,
                  global const kn_topology *topology,
                  float feed, // @param 0.0545 [0.02, 0.08]
                  float kill) // @param 0.062 [0.05, 0.07]
{
    uint i = get_global_id(0), count = kn_neighbour_count(topology, i);
    float2 own = previous_chemicals[i], flow = 0;
    for (uint k = 0; k < count; k++) flow += previous_chemicals[kn_neighbour(topology, i, k)] - own;
    float eaten = own.x * own.y * own.y;
    chemicals[i] = own + (float2)(0.5f, 0.25f) * flow / max(count, 1u) +
                   (float2)(feed * (1 - own.x) - eaten, eaten - (feed + kill) * own.y);
}

kernel void grow(global float *coral_position, global const float *rest_coral_position,
                 global float *coral_color, global const float2 *chemicals,
                 global const float4 *outward, global const kn_topology *topology,
                 float3 bounds_min, float3 bounds_max,
                 float height,   // @param 3.5 [0, 8]
                 float3 tips,    // @param 1, 0.62, 0.45 color
                 float3 gullies) // @param 0.42, 0.1, 0.3 color
{
    uint i = get_global_id(0);
    float grown = smoothstep(0.25f, 0.75f, 1 - chemicals[i].x);
    float edge = distance(bounds_min, bounds_max) / sqrt((float)topology->triangle_count);
    float3 p = vload3(kn_welded_vertex(topology, i), rest_coral_position);
    vstore3(p + outward[i].xyz * grown * height * edge, i, coral_position);
    vstore3(mix(gullies, tips, grown) + 0.2f * grown * grown, i, coral_color);
}
