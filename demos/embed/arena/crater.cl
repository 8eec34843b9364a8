#include <knead/noise.cl>

typedef struct vertex {
    float x, y, z, normal[3], soot;
} vertex;

// A bowl with a raised rim, which takes the place of whatever was there.
kernel void dig(global vertex *ground, float3 centre,
                float radius, // @param 1.5 [0.5, 4]
                float depth)  // @param 0.55 [0, 2]
{
    global vertex *own = ground + get_global_id(0);
    const float rough = kn_fractal_noise((float3)(own->x, centre.x, own->z), 2, 1);
    const float away = distance((float2)(own->x, own->z), centre.xz) / radius + 0.15f * rough;
    const float bowl = depth * (1.4f * min(away * away, 1.0f) - 1);
    own->y = mix(bowl, own->y, smoothstep(0.9f, 1.5f, away));
    own->soot = max(own->soot, 1 - smoothstep(0.4f, 1.4f, away));
}
