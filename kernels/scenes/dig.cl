// A block of land to carve: the left button digs, and the right one builds.
#ifdef KN_CPU
// @object land surface 48
#else
// @object land surface 192
#endif
// @object spade state 1
// @slider radius 0.17 [0.05, 0.4]
// @stage
// @bounds -1, -0.92, -1, 1, 0.6, 1
// @camera 32, 28, 4.4, 0, -0.42, 0
#include <knead/noise.cl>

#define HERE (int3)(get_global_id(0), get_global_id(1), get_global_id(2))
#define INDEX(at) (((at).z * land_resolution.y + (at).y) * land_resolution.x + (at).x)
#define PLACE(at) (2 * convert_float3(at) / convert_float3(land_resolution - 1) - 1)

float hills(float3 p)
{
    p.y = 0;
    return 0.2f + 0.3f * kn_noise(1.1f * p, 4) + 0.07f * kn_noise(3.3f * p, 5);
}

// Nothing is built outside this box, so the surface stays closed.
float box(float3 p)
{
    return length(fmax(fabs(p) - 0.86f, 0)) - 0.06f;
}

// @once @over land
kernel void raise(global float *land_field, int3 land_resolution)
{
    float3 p = PLACE(HERE);
    float2 veins = (float2)(kn_noise(0.8f * p, 1), kn_noise(0.8f * p + 7, 2));
    float caves = fmin(0.8f * (0.15f - length(veins)), hills(p) - p.y - 0.25f);
    land_field[INDEX(HERE)] = fmax(fmax(p.y - hills(p), caves), box(p));
}

// Finds where the mouse's ray meets the land. Until a button is pressed, it digs by itself.
// @over spade
kernel void aim(global float4 *spade_place, global int *spade_held, global const float *land_field,
                int3 land_resolution, float3 ray_origin, float3 ray_direction, float4 mouse,
                float time)
{
    float3 from = ray_origin, way = ray_direction;
    float force = (*spade_held |= mouse.z + mouse.w > 0) ? mouse.z - mouse.w : time < 12;
    if (!*spade_held) {
        from = (float3)(0.55f * sin(0.9f * time + 1), 1, 0.55f * cos(1.3f * time));
        way = (float3)(0, -1, 0);
    }
    *spade_place = 0;
    for (int i = -360; i < 360 && spade_place->w == 0 && force != 0; i++) {
        float along = fmax(0.005f * i - dot(from, way), 0);
        float3 p = from + along * way;
        int3 at = convert_int3_sat_rte((p + 1) / 2 * convert_float3(land_resolution - 1));
        if (all(fabs(p) < 1) && land_field[INDEX(at)] < 0) *spade_place = (float4)(p, force);
    }
}

// @over land
kernel void carve(global float *land_field, global const float4 *spade_place, int3 land_resolution,
                  float dt, float radius,
                  float speed) // @param 9 [1, 30]
{
    float3 p = PLACE(HERE);
    float force = spade_place->w, ball = distance(p, spade_place->xyz) - radius;
    if (force == 0 || ball > radius) return;
    float old = land_field[INDEX(HERE)], done = force > 0 ? fmax(old, -ball) : fmin(old, ball);
    land_field[INDEX(HERE)] = fmax(mix(old, done, fmin(speed * dt, 1)), box(p));
}

// @over land vertices
kernel void paint(global const float *land_position, global const float *land_normal,
                  global float *land_color)
{
    size_t i = get_global_id(0);
    float3 p = vload3(i, land_position);
    float depth = hills(p) - p.y, band = sin(17 * p.y + 3 * kn_noise(2 * p, 3));
    float3 rock = mix((float3)(0.72f, 0.4f, 0.26f), (float3)(0.93f, 0.74f, 0.52f), 0.5f + band / 2);
    float3 soil = mix((float3)(0.42f, 0.28f, 0.18f), rock, smoothstep(0.08f, 0.2f, fabs(depth)));
    float grass =
        (1 - smoothstep(0.02f, 0.05f, fabs(depth))) * smoothstep(0, 0.5f, land_normal[3 * i + 1]);
    vstore3(mix(soil, (float3)(0.42f, 0.64f, 0.24f), grass), i, land_color);
}
