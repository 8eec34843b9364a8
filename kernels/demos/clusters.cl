#include <knead/color.cl>
#include <knead/random.cl>

float3 trefoil(float turns)
{
    float a = 2 * M_PI_F * turns;
    return (float3)(sin(a) + 2 * sin(2 * a), cos(a) - 2 * cos(2 * a) + 0.4f, -1.2f * sin(3 * a)) /
           3.2f;
}

// A knot of mist, with beads along it.
kernel void scatter(global float *points)
{
    uint4 bits = kn_random(1, get_global_id(0), 0), more = kn_random(1, get_global_id(0), 1);
    float turns = kn_uniform(bits.x), width = 0.035f + 0.03f * pown(sinpi(18 * turns), 2);
    float3 mist = (float3)(kn_gaussian(more.xy), kn_gaussian(more.zw).x);
    vstore3(trefoil(turns) + width * mist, get_global_id(0), points);
}

// A poor guess, so that there is something to watch.
kernel void guess(global float *centers, uint seed)
{
    float turns = kn_uniform(kn_random(seed, 0, 1).x) +
                  0.3f * kn_uniform(kn_random(seed, get_global_id(0), 0).x);
    vstore3(trefoil(turns), get_global_id(0), centers);
}

kernel void paint(global const uint *labels, global float *colors, float ease,
                  float saturation) // @param 0.72 [0, 1]
{
    size_t i = get_global_id(0);
    float3 wanted = kn_hsv(labels[i] * 0.381966f, saturation, 0.9f);
    vstore3(mix(vload3(i, colors), wanted, fmin(ease, 1)), i, colors);
}
