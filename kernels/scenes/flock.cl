// Boids that find their neighbours through a grid.
#ifdef KN_CPU
// @points 12000
#else
// @points 1048576  @draw splat
#endif
// @camera 34, 20, 3.2
#include <knead/neighbours.cl>
#include <knead/noise.cl>
#include <knead/random.cl>

#define SPEED 0.4f
#define MOST_SEEN 64 // bounds a frame's time, however the sliders crowd them

// @once
kernel void hatch(global float4 *position, global float4 *velocity)
{
    size_t i = get_global_id(0);
    position[i].xyz = kn_in_ball(kn_random(1, i, 0).xyz) * (float3)(1.2f, 0.6f, 1.2f);
    velocity[i].xyz = SPEED * normalize(kn_curl_noise(1.5f * position[i].xyz, 5) + 1e-6f);
}

kernel void steer(global float4 *position, global const float4 *previous_position,
                  global float4 *velocity, global const float4 *previous_velocity,
                  global const kn_point_grid *grid, float time, float dt,
                  float alignment,  // @param 9 [0, 20]
                  float cohesion,   // @param 2.5 [0, 8]
                  float separation, // @param 0.12 [0.02, 1]
                  float whim)       // @param 0.5 [0, 3]
{
    // The birds change places in the buffers, so that neighbours lie side by side in memory.
    size_t i = get_global_id(0), was = kn_point_by_cell(grid, i);
    float3 p = previous_position[was].xyz, v = previous_velocity[was].xyz;
    float3 heading = 0, middle = 0, crowding = 0;
    float seen = 0;
    for (kn_nearby near = kn_points_near(grid, p); seen < MOST_SEEN && kn_next_point(&near);
         seen++) {
        float3 toward = (near.position - p) / grid->radius;
        heading += previous_velocity[near.index].xyz;
        middle += toward;
        crowding += toward * (1 - dot(toward, toward)) * (1 - dot(toward, toward));
    }

    float3 roost = p * (float3)(0.85f, 1.7f, 0.85f);
    float3 pull = alignment * (heading - seen * v) / fmax(seen, 1) +
                  cohesion * middle / fmax(seen, 1) - separation * 4 * crowding +
                  whim * kn_curl_noise(1.5f * p + 0.15f * time, 5) -
                  2.5f * roost * smoothstep(0.6f, 1.2f, length(roost));
    v += pull * dt;
    velocity[i].xyz = v = mix(v, SPEED * normalize(v + 1e-6f), fmin(8 * dt, 1));
    position[i].xyz = p + v * dt;
}

kernel void paint(global const float4 *velocity, global float4 *color)
{
    float3 way = normalize(velocity[get_global_id(0)].xyz);
    float3 level =
        mix((float3)(0.15f, 0.5f, 1), (float3)(1, 0.5f, 0.15f), smoothstep(-0.7f, 0.7f, way.x));
    color[get_global_id(0)].xyz =
        0.75f * mix(level, (float3)(1, 0.3f, 0.65f), smoothstep(0.1f, 0.9f, way.y));
}
