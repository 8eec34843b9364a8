/* Colours and ramps. All are linear RGB, as a renderer wants them, unless the name says sRGB.
 * A ramp takes t from 0 to 1 and holds its ends beyond that. */
#ifndef KNEAD_COLOR_CL
#define KNEAD_COLOR_CL

static inline float3 kn_from_srgb(float3 c)
{
    return select(pow((c + 0.055f) / 1.055f, (float3)(2.4f)), c / 12.92f, c <= 0.04045f);
}

static inline float3 kn_to_srgb(float3 c)
{
    return select(1.055f * pow(c, (float3)(1 / 2.4f)) - 0.055f, c * 12.92f, c <= 0.0031308f);
}

/* The hue is in turns from red, and wraps. */
static inline float3 kn_hsv(float hue, float saturation, float value)
{
    const float3 turns = hue + (float3)(0, 2.0f / 3, 1.0f / 3);
    const float3 pure = clamp(fabs((turns - floor(turns)) * 6 - 3) - 1, 0.0f, 1.0f);
    return value * (1 + (pure - 1) * saturation);
}

/* Blends between `count` evenly spaced stops, at least one. */
static inline float4 kn_ramp(constant float4 *stops, int count, float t)
{
    const float place = fmin(fmax(t, 0.0f), 1.0f) * (float)(count - 1);
    const int below = (int)place;
    return mix(stops[below], stops[min(below + 1, count - 1)], place - (float)below);
}

/* Black through red and yellow to white. */
static inline float3 kn_heat_ramp(float t)
{
    const float3 c = clamp(3 * t - (float3)(0, 1, 2), 0.0f, 1.0f);
    return c * c;
}

/* Black through blue and cyan to white. */
static inline float3 kn_ice_ramp(float t)
{
    return kn_heat_ramp(t).zyx;
}

/* Blue through green to red. */
static inline float3 kn_rainbow_ramp(float t)
{
    return kn_hsv((1 - clamp(t, 0.0f, 1.0f)) * (2.0f / 3), 1, 1);
}

#endif
