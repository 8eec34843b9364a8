/* The deformers that reshape space. Each returns how far a point moves. */
#ifndef KNEAD_DEFORM_SHAPES_CL
#define KNEAD_DEFORM_SHAPES_CL

#include <knead/deform/step.cl>
#include <knead/noise.cl>

/* The axis is a unit vector, and `length` the distance from `from` to `to`. */
static inline float height_of(global const step_args *args, float3 p)
{
    return dot(p - args->origin.xyz, args->axis.xyz);
}

static inline float progress(global const step_args *args, float3 p)
{
    return clamp(height_of(args, p) / args->length, 0.0f, 1.0f);
}

static inline float3 off_axis(global const step_args *args, float3 p)
{
    return p - args->origin.xyz - args->axis.xyz * height_of(args, p);
}

static inline float3 twist(global const step_args *args, float3 p)
{
    const float angle = args->amount * progress(args, p);
    const float3 arm = off_axis(args, p);
    return arm * (cos(angle) - 1) + cross(args->axis.xyz, arm) * sin(angle);
}

static inline float sinc(float x)
{
    return fabs(x) < 1e-4f ? 1 : sin(x) / x;
}

/* The arc is found from its chord, which stays exact as the bend straightens. */
static inline float3 bend(global const step_args *args, float3 p)
{
    const float t = progress(args, p), angle = args->amount * t, arc = args->length * t;
    const float2 flat = (float2)(dot(p - args->origin.xyz, args->across.xyz), height_of(args, p));
    const float2 chord = arc * sinc(angle / 2) * (float2)(sin(angle / 2), cos(angle / 2));
    const float2 ahead = (float2)(sin(angle), cos(angle)), inward = (float2)(ahead.y, -ahead.x);
    const float2 shift = chord + inward * flat.x + ahead * (flat.y - arc) - flat;
    return args->across.xyz * shift.x + args->axis.xyz * shift.y;
}

static inline float3 taper(global const step_args *args, float3 p)
{
    return off_axis(args, p) * args->amount * progress(args, p);
}

static inline float3 wave(global const step_args *args, float3 p)
{
    const float turns = args->frequency * height_of(args, p) / args->length;
    return args->across.xyz * args->amount * sin(2 * M_PI_F * turns - args->phase);
}

static inline float3 roughen(global const step_args *args, float3 p)
{
    const float3 at = p * args->frequency + args->phase;
    return (float3)(kn_noise(at, 0), kn_noise(at, 1), kn_noise(at, 2)) * args->amount;
}

#define MOST_DIVISIONS 8 /* as in steps.c */

static inline void bernstein(float t, uint count, float basis[MOST_DIVISIONS])
{
    basis[0] = 1;
    for (uint degree = 1; degree < count; degree++) {
        basis[degree] = t * basis[degree - 1];
        for (uint i = degree - 1; i > 0; i--) basis[i] = mix(basis[i], basis[i - 1], t);
        basis[0] *= 1 - t;
    }
}

/* The box starts at the origin, and `across` is its diagonal. */
static inline float3 lattice(global const step_args *args, float3 p, global const float *offset)
{
    const float3 t = clamp((p - args->origin.xyz) / args->across.xyz, 0.0f, 1.0f);
    float x[MOST_DIVISIONS], y[MOST_DIVISIONS], z[MOST_DIVISIONS];
    bernstein(t.x, args->sizes.x, x);
    bernstein(t.y, args->sizes.y, y);
    bernstein(t.z, args->sizes.z, z);
    float3 shift = 0;
    for (uint k = 0; k < args->sizes.z; k++)
        for (uint j = 0; j < args->sizes.y; j++)
            for (uint i = 0; i < args->sizes.x; i++, offset += 3)
                shift += (float3)(offset[0], offset[1], offset[2]) * (x[i] * y[j] * z[k]);
    return shift;
}

#endif
