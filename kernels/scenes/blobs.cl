// Metaballs that melt into one another, meshed every frame.
#ifdef KN_CPU
// @object blob surface 44
#else
// @object blob surface 160
#endif
// @object balls state 12
// @slider size 0.42 [0.2, 0.55]
// @draw blob glossy
// @stage
// @camera 30, 16, 3.9, 0, -0.15, 0
#include <knead/color.cl>
#include <knead/random.cl>

// A ball's pull ends at its radius, so the field stays positive at the border.
float pull(float3 p, float4 ball, float size)
{
    float3 away = (p - ball.xyz) / (size * ball.w);
    float near = fmax(1 - dot(away, away), 0);
    return near * near;
}

// @over balls
kernel void wander(global float4 *balls_place, float time, float size,
                   float speed) // @param 0.7 [0, 3]
{
    size_t i = get_global_id(0);
    float3 pace = 0.5f + convert_float3(kn_random(2, i, 0).xyz) / 0x1p32f;
    float3 sway = sin(pace * (speed * time + 40));
    balls_place[i] =
        (float4)((1 - 0.75f * size) * sway * (float3)(1, 0.9f, 1), 0.9f + 0.12f * (i % 4));
}

// @over blob
kernel void melt(global float *blob_field, global const float4 *balls_place, uint balls_count,
                 int3 resolution, float size)
{
    int3 at = (int3)(get_global_id(0), get_global_id(1), get_global_id(2));
    float3 p = 2 * convert_float3(at) / convert_float3(resolution - 1) - 1;
    float field = 0.3f;
    for (uint i = 0; i < balls_count; i++) field -= pull(p, balls_place[i], size);
    bool on_border = any((at == 0) | (at == resolution - 1)); // two any calls abort PoCL 6
    blob_field[(at.z * resolution.y + at.y) * resolution.x + at.x] = on_border ? 0.3f : field;
}

// @over blob vertices
kernel void paint(global const float *blob_position, global float *blob_color,
                  global const float4 *balls_place, uint balls_count, float size)
{
    float3 p = vload3(get_global_id(0), blob_position);
    float4 sum = 1e-9f;
    for (uint i = 0; i < balls_count; i++)
        sum += pull(p, balls_place[i], size) * (float4)(kn_hsv(0.82f + 0.028f * i, 0.8f, 1), 1);
    vstore3(sum.xyz / sum.w, get_global_id(0), blob_color);
}
