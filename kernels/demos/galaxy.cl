// Stars come in clouds of every size. All of a cloud's stars are drawn to the centre by a spring of
// one stiffness, so they circle it in the same time and the cloud keeps its shape.
#include <knead/noise.cl>
#include <knead/random.cl>
#include <knead/splat.cl>

#define CLOUDS 131072
#define ARM_RATE 0.16f // radians a second

typedef struct cloud {
    float3 centre, size, color;
    float rate;
} cloud;

float3 three_gaussians(uint4 bits)
{
    return (float3)(kn_gaussian(bits.xy), kn_gaussian(bits.zw).x);
}

// Two arms and two fainter ones, frayed by noise.
float3 on_arm(float r, float arm, float3 scatter)
{
    float turns =
        floor(4 * arm) / 2 + (arm > 0.75f ? -0.25f : 0) + (fmod(16 * arm, 4) > 3.1f ? 0.25f : 0);
    float angle = 2 * M_PI_F * turns - 3.4f * log(r + 0.08f);
    float3 p = r * (float3)(cos(angle), 0, sin(angle)) + scatter;
    return p + (0.035f * r * kn_curl_noise(5 * p, 2) + 0.012f * kn_curl_noise(17 * p, 3)) *
                   (float3)(1, 0.2f, 1);
}

cloud make_cloud(uint n)
{
    float4 dice = kn_uniform4(kn_random(1, n, 0));
    float3 scatter = three_gaussians(kn_random(1, n, 1)), flat = (float3)(1, 0.3f, 1);
    float r = 0.08f + 1.15f * (1 - powr(1 - dice.y, 0.6f)), width = 0.012f + 0.05f * r;
    if (dice.x < 0.24f) // the bulge
        return (cloud){scatter * (0.012f + 0.11f * dice.y * dice.y) * (float3)(1.2f, 0.6f, 0.9f),
                       (float3)(0.008f + 0.02f * dice.y), (float3)(1, 0.62f, 0.3f),
                       ARM_RATE * (1 + 4 * dice.z)};
    if (dice.x < 0.5f) // the old disc, whose middle turns fastest
        return (cloud){scatter * (float3)(0.3f, 0.012f, 0.3f), 0.03f * flat,
                       (float3)(1, 0.66f, 0.5f),
                       ARM_RATE * rsqrt(0.1f + 0.3f * length(scatter.xz))};
    if (dice.x < 0.985f) // the arms, which turn as one
        return (cloud){
            on_arm(r, dice.z, scatter * flat * width * (0.3f + 2 * dice.w * dice.w)),
            (0.0006f + 0.022f * dice.w) * flat,
            mix((float3)(0.9f, 0.7f, 0.75f), (float3)(0.2f, 0.42f, 1), smoothstep(0.1f, 0.5f, r)),
            ARM_RATE};
    if (dice.x < 0.996f) { // nebulae, many clouds to each
        float4 nest = kn_uniform4(kn_random(2, n % 150, 0));
        float3 aside = (nest.zxw - 0.5f) * flat * 0.05f + scatter * 0.006f * nest.w;
        return (cloud){on_arm(0.2f + 0.8f * nest.x, nest.y, aside), (float3)(0.002f),
                       (float3)(1, 0.2f, 0.4f), ARM_RATE};
    }
    return (cloud){scatter * (float3)(0.8f, 0.35f, 0.8f), (float3)(0.0004f),
                   (float3)(0.9f, 0.8f + 0.1f * dice.z, 1.3f * dice.w + 0.3f), ARM_RATE};
}

// Each cloud's colour, whose channels add up to 1, then its stiffness.
kernel void gather(global float4 *clouds)
{
    cloud own = make_cloud(get_global_id(0));
    clouds[get_global_id(0)] =
        (float4)(own.color / (own.color.x + own.color.y + own.color.z), own.rate * own.rate);
}

kernel void form(global float *position, global float *velocity)
{
    size_t i = get_global_id(0);
    cloud own = make_cloud(i % CLOUDS);
    float3 p = own.centre + own.size * three_gaussians(kn_random(3, i, 0));
    float rise = (own.centre.y + own.size.y * kn_gaussian(kn_random(3, i, 1).xy).x);
    vstore3(p, i, position);
    vstore3(own.rate * (float3)(-p.z, i % CLOUDS % 2 ? rise : -rise, p.x), i, velocity);
}

kernel void paint(global const float4 *clouds, global float *color)
{
    size_t i = get_global_id(0);
    vstore3(powr(2 * clouds[i % CLOUDS].xyz, (float3)(1 / 2.2f)), i, color);
}

kernel void orbit(global float *position, global float *velocity, global const float4 *clouds,
#ifdef SPLAT
                  KN_SPLAT_ARGUMENTS,
#endif
                  float4 hand, float dt,
                  float pull,  // @param 0.01 [0, 0.05]
                  float speed) // @param 1 [0, 8]
{
    size_t i = get_global_id(0);
    float4 own = clouds[i % CLOUDS];
    float3 p = vload3(i, position), v = vload3(i, velocity), to = hand.xyz - p;
    float nearness = native_rsqrt(to.x * to.x + to.y * to.y + to.z * to.z + 0.02f);
    v += (to * (hand.w * pull * nearness * nearness * nearness) - p * own.w) * (speed * dt);
    p += v * (speed * dt);
    vstore3(p, i, position);
    vstore3(v, i, velocity);
#ifdef SPLAT
    KN_SPLAT(p, own.xyz, i);
#endif
}
