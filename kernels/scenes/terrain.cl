// Hills that rain carves into valleys, with grass. Try --set heights=FILE.png.
#ifdef KN_CPU
// @object ground mesh grid:96  @object soil image 96x96 rgba8  @object grass points 2000
#else
// @object ground mesh grid:512  @object soil image 512x512 rgba8  @object grass points 60000
#endif
// @object blade mesh grid:2  @instance blade grass
// @input heights  @texture ground soil
// @stage  @bounds -1, 0, -1, 1, 0.5, 1  @camera 28, 27, 2.75, 0.05, -0.08, 0.15
#include <knead/noise.cl>
#include <knead/random.cl>

#define RGB (float3)
constant sampler_t smooth =
    CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;

// The land is a height, the water that runs over it, and how wet that has made it.
// @once @over ground
kernel void lift(global float4 *land, global const float *ground_position,
                 read_only image2d_t heights)
{
    size_t i = get_global_id(0);
    float3 p = vload3(i, ground_position), shore = 1 - p * p * p * p;
    float height = (0.55f + 0.8f * kn_fractal_noise(1.3f * p + 0.4f, 5, 8)) * shore.z;
    if (get_image_width(heights) > 1)
        height = read_imagef(heights, smooth, (float2)(1 + p.x, 1 - p.z) / 2).x;
    land[i].x = 0.8f * fmax(height, 0) * shore.x * shore.z;
}

// Rain runs to the neighbour that is steepest below, give or take some luck.
// @over ground
kernel void drain(global const float4 *land, global int *outlet, int2 resolution, uint frame)
{
    int i = get_global_id(0), n = resolution.x, x = i % n, y = i / n;
    float steepest = 0, aslant = 0.5f + 0.45f * kn_uniform(kn_random(frame, i, 0).x);
    outlet[i] = i;
    for (int k = 0; k < 9 && min(x, y) > 0 && max(x, y) < n - 1; k++) {
        int other = i + (k / 3 - 1) * n + k % 3 - 1;
        float slope = (land[i].x - land[other].x) * (k % 2 ? 1 : aslant);
        if (slope > steepest) steepest = slope, outlet[i] = other;
    }
}

// @over ground
kernel void erode(global float4 *land, global const float4 *previous_land, int2 resolution,
                  global const float4 *rest_land, global const int *outlet,
                  global float *ground_position, float rain, // @param 1 [0, 4]
                  float uplift)                              // @param 0.006 [0, 0.05]
{
    int i = get_global_id(0), n = resolution.x;
    float height = land[i].x, drop = height - previous_land[outlet[i]].x, water = rain, around = 0;
    for (int k = 0; k < 9; k++) {
        int other = clamp(i + (k / 3 - 1) * n + k % 3 - 1, 0, n * n - 1);
        water += other != i && outlet[other] == i ? previous_land[other].y : 0;
        around += previous_land[other].x / 9;
    }
    height += 0.04f * (around - height) - drop * fmin(0.02f * sqrt(water), 0.6f);
    ground_position[3 * i + 1] = height += uplift * (rest_land[i].x - height);
    land[i].xyz = (float3)(height, water, mix(land[i].z, water / n, 0.1f));
}

// @over soil
kernel void paint(global float4 *soil_image, global const float4 *land,
                  global const float *ground_normal, int2 resolution)
{
    int n = resolution.x, x = get_global_id(0), y = get_global_id(1), i = y * n + x;
    float grain = kn_noise((float3)(x, y, 0) * 40 / n, 1), up = ground_normal[3 * i + 1];
    float3 c =
        mix(RGB(0.55f, 0.48f, 0.42f), RGB(0.38f, 0.55f, 0.22f), smoothstep(0.66f, 0.86f, up));
    c = mix(c * (1 + 0.12f * grain), 0.96f, smoothstep(0.36f, 0.44f, land[i].x + 0.04f * grain));
    soil_image[i].xyz = mix(c, RGB(0.2f, 0.5f, 0.75f), smoothstep(0.3f, 1.0f, land[i].z));
}

// @once @over blade
kernel void sharpen(global float4 *blade_position, global float4 *blade_color)
{
    size_t i = get_global_id(0);
    float tip = blade_position[i].z > 0;
    blade_position[i].xyz = (float3)(0.14f * blade_position[i].x * (1.05f - tip), tip, 0.2f * tip);
    blade_color[i].xyz = mix(RGB(0.3f, 0.5f, 0.18f), RGB(0.8f, 0.95f, 0.4f), tip);
}

// @over grass
kernel void sway(global float4 *grass_position, global float *grass_size, float time, uint count,
                 global float4 *grass_rotation, global const float *ground_position,
                 global const float *ground_normal, global const float4 *land, uint ground_count)
{
    uint i = get_global_id(0), at = kn_random(7, i, 0).x % ground_count;
    float3 p = grass_position[i].xyz = vload3(at, ground_position);
    float flat = smoothstep(0.8f, 0.9f, ground_normal[3 * at + 1]), turn = i % 100;
    grass_size[i] = p.y < 0.33f && land[at].z < 0.3f ? 0.35f * flat * rsqrt(sqrt(1.0f * count)) : 0;
    grass_rotation[i] = (float4)(0.15f * sin(2.5f * time + 6 * p.x), sin(turn), 0, cos(turn));
}
