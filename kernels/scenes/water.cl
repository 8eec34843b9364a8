// The wave equation on a grid, in the rain; click to stir it.
#ifdef KN_CPU
// @mesh grid:160
#else
// @mesh grid:512
#endif
// @substeps 4

float dent(float2 at, float2 centre, float radius)
{
    float d = dot(at - centre, at - centre) / (radius * radius);
    return d < 12 ? (d - 1) * exp(-d) : 0; // its rim holds what its middle lacks
}

// Where drop number n lands: a sequence that covers the pool evenly.
float2 drop_place(float n)
{
    float2 turns = n * (float2)(0.7548777f, 0.5698403f) + (float2)(0.35f, 0.6f);
    return 1.5f * (turns - floor(turns)) - 0.75f;
}

// @2d
kernel void wave(global float *level, global const float *previous_level, global float *velocity,
                 int2 resolution, float time, float dt, float4 mouse, float3 ray_origin,
                 float3 ray_direction,
                 float speed,   // @param 0.45 [0.05, 1]
                 float damping, // @param 0.35 [0, 3]
                 float rain)    // @param 2.5 [0, 20]
{
    int x = get_global_id(0), y = get_global_id(1), n = resolution.x, i = y * n + x;
    float cell = 2.0f / (n - 1);
    float2 at = (float2)(x, y) * cell - 1;

    float around = previous_level[i - (x > 0)] + previous_level[i + (x < n - 1)] +
                   previous_level[i - n * (y > 0)] + previous_level[i + n * (y < n - 1)];
    // A wave may cross at most 0.7 cells a step, or it blows up.
    float pace = fmin(speed / cell, 0.7f / dt);
    float v =
        velocity[i] * exp(-damping * dt) + pace * pace * (around - 4 * previous_level[i]) * dt;

    float drop = ceil(rain * time);
    if (drop < rain * (time + dt)) v += 1.1f * dent(at, drop_place(drop), 0.06f);
    if (mouse.z > 0 && ray_direction.y * ray_origin.y < 0) {
        float3 hit = ray_origin - ray_direction * ray_origin.y / ray_direction.y;
        v += 12 * dt * dent(at, hit.xz, 0.06f);
    }
    velocity[i] = v;
    level[i] = previous_level[i] + v * dt;
}

kernel void surface(global float *position, global float *color, global const float *level,
                    float3 deep,    // @param 0.02,0.3,0.55 color
                    float3 shallow) // @param 0.45,0.9,0.95 color
{
    size_t i = get_global_id(0);
    position[3 * i + 1] = level[i];
    vstore3(mix(deep, shallow, smoothstep(-0.012f, 0.025f, level[i])), i, color);
}
