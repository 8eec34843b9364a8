#include <knead/color.cl>
#include <knead/grid.cl>
#include <knead/noise.cl>
#include <knead/random.cl>

#define SPEED 0.4f
#define MOST_LOOKED_AT 400 // bounds a frame's time, however the sliders crowd them

typedef struct bird {
    float4 position, velocity, color;
} bird;

float4 plumage(float3 velocity)
{
    float3 way = normalize(velocity);
    float3 level =
        mix((float3)(0.15f, 0.5f, 1), (float3)(1, 0.5f, 0.15f), smoothstep(-0.7f, 0.7f, way.x));
    return (float4)(mix(level, (float3)(1, 0.3f, 0.65f), smoothstep(0.1f, 0.9f, way.y)), 1);
}

kernel void hatch(global bird *birds)
{
    size_t i = get_global_id(0);
    float3 p = kn_in_ball(kn_random(1, i, 0).xyz) * (float3)(1.2f, 0.6f, 1.2f);
    float3 v = SPEED * normalize(kn_curl_noise(1.5f * p, 5) + 1e-6f);
    birds[i] = (bird){(float4)(p, 1), (float4)(v, 0), plumage(v)};
}

// Neighbours then lie side by side in memory.
kernel void gather(global const bird *birds, global const uint *order, global float8 *sorted)
{
    global const bird *own = &birds[order[get_global_id(0)]];
    sorted[get_global_id(0)] = (float8)(own->position, own->velocity);
}

kernel void steer(global bird *birds, global const float8 *sorted, kn_grid grid,
                  global const uint *starts, float time, float dt,
                  float alignment,  // @param 9 [0, 20]
                  float cohesion,   // @param 2.5 [0, 8]
                  float separation, // @param 0.12 [0.02, 1]
                  float whim)       // @param 0.5 [0, 3]
{
    size_t i = get_global_id(0);
    float3 p = sorted[i].s012, v = sorted[i].s456;
    float3 heading = 0, middle = 0, crowding = 0;
    float seen = 0;
    kn_grid_walk walk = kn_grid_near(grid, starts, p);
    for (uint slot, looked = 0; looked < MOST_LOOKED_AT && kn_grid_next(&walk, &slot); looked++) {
        float3 toward = (sorted[slot].s012 - p) / grid.cell_size;
        float nearness = 1 - dot(toward, toward);
        if (nearness <= 0) continue;
        seen++;
        heading += sorted[slot].s456;
        middle += toward;
        crowding += toward * nearness * nearness;
    }

    float3 roost = p * (float3)(0.85f, 1.7f, 0.85f);
    float3 pull = alignment * (heading - seen * v) / fmax(seen, 1) +
                  cohesion * middle / fmax(seen, 1) - separation * 4 * crowding +
                  whim * kn_curl_noise(1.5f * p + 0.15f * time, 5) -
                  2.5f * roost * smoothstep(0.6f, 1.2f, length(roost));
    v += pull * dt;
    v = mix(v, SPEED * normalize(v + 1e-6f), fmin(8 * dt, 1));
    birds[i] = (bird){(float4)(p + v * dt, 1), (float4)(v, 0), plumage(v)};
}
