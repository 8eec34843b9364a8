/* The deformers that reshape space or the surface. Normals are rebuilt after them. */
#include <knead/deform/step.cl>
#include <knead/noise.cl>

/* The axis is a unit vector, and `length` the distance from `from` to `to`. */
static float height_of(const step_args *args, float3 p)
{
    return dot(p - args->origin.xyz, args->axis.xyz);
}

static float progress(const step_args *args, float3 p)
{
    return clamp(height_of(args, p) / args->length, 0.0f, 1.0f);
}

static float3 off_axis(const step_args *args, float3 p)
{
    return p - args->origin.xyz - args->axis.xyz * height_of(args, p);
}

kernel void twist(step_args args, global const float *from, global const float *weights,
                  global float *to)
{
    const point at = begin(&args, from);
    const float angle = args.amount * progress(&args, at.p);
    const float3 arm = off_axis(&args, at.p);
    end(&args, at, at.p + arm * (cos(angle) - 1) + cross(args.axis.xyz, arm) * sin(angle), weights,
        to);
}

static float sinc(float x)
{
    return fabs(x) < 1e-4f ? 1 : sin(x) / x;
}

/* The arc is found from its chord, which stays exact as the bend straightens. */
kernel void bend(step_args args, global const float *from, global const float *weights,
                 global float *to)
{
    const point at = begin(&args, from);
    const float t = progress(&args, at.p), angle = args.amount * t, arc = args.length * t;
    const float2 flat =
        (float2)(dot(at.p - args.origin.xyz, args.across.xyz), height_of(&args, at.p));
    const float2 chord = arc * sinc(angle / 2) * (float2)(sin(angle / 2), cos(angle / 2));
    const float2 ahead = (float2)(sin(angle), cos(angle)), inward = (float2)(ahead.y, -ahead.x);
    const float2 shift = chord + inward * flat.x + ahead * (flat.y - arc) - flat;
    end(&args, at, at.p + args.across.xyz * shift.x + args.axis.xyz * shift.y, weights, to);
}

kernel void taper(step_args args, global const float *from, global const float *weights,
                  global float *to)
{
    const point at = begin(&args, from);
    end(&args, at, at.p + off_axis(&args, at.p) * args.amount * progress(&args, at.p), weights, to);
}

kernel void wave(step_args args, global const float *from, global const float *weights,
                 global float *to)
{
    const point at = begin(&args, from);
    const float turns = args.frequency * height_of(&args, at.p) / args.length;
    end(&args, at, at.p + args.across.xyz * args.amount * sin(2 * M_PI_F * turns - args.phase),
        weights, to);
}

kernel void roughen(step_args args, global const float *from, global const float *weights,
                    global float *to)
{
    const point at = begin(&args, from);
    const float3 place = at.p * args.frequency + args.phase;
    const float3 shift = (float3)(kn_noise(place, 0), kn_noise(place, 1), kn_noise(place, 2));
    end(&args, at, at.p + shift * args.amount, weights, to);
}

#define MOST_DIVISIONS 8 /* as in steps.c */

static void bernstein(float t, uint count, float basis[MOST_DIVISIONS])
{
    basis[0] = 1;
    for (uint degree = 1; degree < count; degree++) {
        basis[degree] = t * basis[degree - 1];
        for (uint i = degree - 1; i > 0; i--) basis[i] = mix(basis[i], basis[i - 1], t);
        basis[0] *= 1 - t;
    }
}

/* The box starts at the origin, and `across` is its diagonal. */
kernel void lattice(step_args args, global const float *from, global const float *weights,
                    global float *to, global const float *values)
{
    const point at = begin(&args, from);
    const float3 t = clamp((at.p - args.origin.xyz) / args.across.xyz, 0.0f, 1.0f);
    float x[MOST_DIVISIONS], y[MOST_DIVISIONS], z[MOST_DIVISIONS];
    bernstein(t.x, args.sizes.x, x);
    bernstein(t.y, args.sizes.y, y);
    bernstein(t.z, args.sizes.z, z);
    global const float *offset = values_of(&args, at, values);
    float3 shift = 0;
    for (uint k = 0; k < args.sizes.z; k++)
        for (uint j = 0; j < args.sizes.y; j++)
            for (uint i = 0; i < args.sizes.x; i++, offset += 3)
                shift += (float3)(offset[0], offset[1], offset[2]) * (x[i] * y[j] * z[k]);
    end(&args, at, at.p + shift, weights, to);
}

/* Vertices at one place share a span of neighbours, so they stay together. */
kernel void smooth(step_args args, global const float *from, global const float *weights,
                   global float *to, global const uint2 *spans, global const uint *neighbours)
{
    const point at = begin(&args, from);
    const uint2 span = spans[at.vertex];
    float3 pull = 0;
    for (uint i = span.x; i < span.y; i++)
        pull += load_xyz(from, args.from, at.source - at.vertex + neighbours[i]) - at.p;
    end(&args, at, at.p + pull * (args.amount / max(span.y - span.x, 1u)), weights, to);
}
