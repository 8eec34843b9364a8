#include <knead/noise.cl>
#include <knead/particles.cl>

#define SPARK 0 // its emitter

// Fits any model into a ball above the floor, and makes it boil under a dark crust.
kernel void melt(global float *position, global const float *rest_position, global float *color,
                 float3 bounds_min, float3 bounds_max, float time,
                 float boil) // @param 0.45 [0, 1]
{
    size_t i = get_global_id(0);
    float3 p = (2 * vload3(i, rest_position) - bounds_min - bounds_max) /
               fmax(distance(bounds_min, bounds_max), FLT_MIN);
    float swell = kn_fractal_noise(2.6f * p + (float3)(0, -0.7f * time, 0), 2, 1);
    float crack = 1 - smoothstep(0, 0.11f, fabs(kn_fractal_noise(5 * p + 0.15f * time, 2, 7)));
    vstore3(p * (0.8f + 2 * boil * swell) + (float3)(0, 1.65f, 0), i, position);
    vstore3(mix((float3)(0.2f, 0.08f, 0.05f), (float3)(3, 1.15f, 0.3f), crack * crack), i, color);
}

// `heat` is this kernel's own state: a number for each slot of the pool.
kernel void cool(global kn_particle *particles, global float *heat, float dt,
                 float cooling) // @param 0.45 [0, 3]
{
    size_t slot = get_global_id(0);
    global kn_particle *p = particles + slot;
    if (!kn_is_alive(p) || p->emitter != SPARK) return;
    float t = kn_is_newborn(p) ? 1 : heat[slot] * exp(-cooling * dt) * (kn_has_hit(p) ? 0.88f : 1);
    heat[slot] = t;
    p->color = (float4)(30 * t * (float3)(1, 0.42f * t, 0.1f * t * t), 1);
}
