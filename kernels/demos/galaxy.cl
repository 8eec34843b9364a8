// Stars orbit in the gravity of a flattened halo and a round bulge. Each is 16 bytes.
//
// The arms are a density wave, as Lindblad and Kalnajs described it. An orbit in the disc is an
// ellipse, each turned a little from the next, and stars crowd where ellipses come close. In this
// gravity all of them turn at nearly one rate, so the arms last while the stars pass through.
#include <knead/pack.cl>
#include <knead/random.cl>
#include <knead/splat.cl>

#define REACH 4.0f   // the range of a packed position,
#define FASTEST 1.0f // and of a velocity

// The potential is HALO / 2 * log(CORE + x^2 + FLAT * y^2 + z^2) - BULGE / sqrt(SOFT + r^2).
#define HALO 0.0625f
#define CORE 0.49f
#define FLAT 2.0f
#define BULGE 0.0025f
#define SOFT 0.0484f

#define STRETCH 0.115f // of the ellipses
#define WINDING 3.3f   // radians that they turn as their size grows by a factor of e

// Stars come in clouds of every size. Star i is in cloud i % CLOUDS, and each kind ends here.
enum { CLOUDS = 1 << 17 };
enum { IN_BULGE = 26000, IN_OLD_DISC = 48000, IN_YOUNG_DISC = 128400, IN_NEBULAE = 130500 };

typedef struct star {
    float3 position, velocity;
} star;

ulong2 pack(star it)
{
    return (ulong2)(kn_pack3(it.position, REACH), kn_pack3(it.velocity, FASTEST));
}

star unpack(ulong2 packed)
{
    return (star){kn_unpack3(packed.x, REACH), kn_unpack3(packed.y, FASTEST)};
}

// What the position is multiplied by to give the pull towards the centre. At a point of the disc,
// its x is the square of a circular orbit's rate.
float3 stiffness(float3 p)
{
    float across = p.x * p.x + p.z * p.z, up = p.y * p.y;
    float halo = HALO * native_recip(CORE + across + FLAT * up);
    float nearness = native_rsqrt(SOFT + across + up);
    return halo * (float3)(1, FLAT, 1) + BULGE * nearness * nearness * nearness;
}

// Semi-implicit Euler, in which an orbit's energy does not drift.
star advance(star it, float3 push, float dt)
{
    it.velocity += (push - it.position * stiffness(it.position)) * dt;
    it.position += it.velocity * dt;
    return it;
}

// A star that swings about the circular orbit at `radius` and `angle`: outwards by `swing`, and
// upwards by `bob`, each of which is how far it is now and how far in a quarter of a swing.
star near_circle(float radius, float angle, float2 swing, float2 bob)
{
    float3 here = stiffness((float3)(radius, 0, 0));
    float rate = sqrt(here.x), outer = stiffness((float3)(1.01f * radius, 0, 0)).x;
    float swing_rate = sqrt(4 * here.x + 100 * (outer - here.x));
    float r = radius * exp(swing.x / radius);
    angle += 2 * rate / swing_rate * swing.y / radius;
    float3 out = (float3)(cos(angle), 0, sin(angle)), ahead = (float3)(-out.z, 0, out.x);
    return (star){out * r + (float3)(0, bob.x, 0), out * swing.y * swing_rate +
                                                       ahead * (rate * radius * radius / r) +
                                                       (float3)(0, bob.y * sqrt(here.y), 0)};
}

// A cloud's stars share one circle, so they keep together.
star in_disc(uint cloud, uint i, float radius, float unrest, float size)
{
    float4 dice = kn_uniform4(kn_random(1, cloud, 1));
    uint4 shared = kn_random(1, cloud, 2), own = kn_random(2, i, 0), more = kn_random(2, i, 1);
    float2 spread = size * kn_gaussian(more.xy);
    float angle = 2 * M_PI_F * dice.x + spread.x / (radius + size);
    radius *= 1 + 0.03f * spread.y;
    float phase = 2 * (angle + WINDING * log(radius + 0.04f));
    float2 wave =
        STRETCH * radius * smoothstep(0.02f, 0.2f, radius) * (float2)(cos(phase), -sin(phase));
    float2 swing = (unrest * kn_gaussian(shared.xy) + size * kn_gaussian(own.xy)) *
                   (radius / (radius + 2 * (unrest + size)));
    return near_circle(radius, angle, wave + swing,
                       0.008f * kn_gaussian(shared.zw) + 0.5f * size * kn_gaussian(own.zw));
}

// In balance with the gravity there, so that the whole keeps its shape.
star in_swarm(uint seed, uint i, float3 size)
{
    uint4 a = kn_random(seed, i, 3), b = kn_random(seed, i, 4), c = kn_random(seed, i, 5);
    float3 place = (float3)(kn_gaussian(a.xy), kn_gaussian(a.zw).x);
    float3 way = (float3)(kn_gaussian(b.xy), kn_gaussian(c.xy).x);
    return (star){place * size, way * size * sqrt(stiffness(size))};
}

star make_star(uint i)
{
    uint cloud = i % CLOUDS;
    float4 dice = kn_uniform4(kn_random(1, cloud, 0));
    float radius = 0.05f + 1.1f * (1 - powr(1 - dice.x, 0.45f));
    if (cloud < IN_BULGE)
        return in_swarm(2, i, (0.012f + 0.13f * dice.x * dice.x) * (float3)(1, 0.65f, 1));
    if (cloud < IN_OLD_DISC) return in_disc(cloud, i, 0.8f * radius, 0.02f, 0.025f);
    if (cloud < IN_YOUNG_DISC)
        return in_disc(cloud, i, radius + 0.06f, 0.004f + 0.008f * radius,
                       0.0005f + 0.016f * dice.y);
    if (cloud < IN_NEBULAE) {
        uint nest = cloud % 420;
        radius = 0.25f + 0.7f * kn_uniform4(kn_random(3, nest, 0)).x;
        return in_disc(CLOUDS + nest, i, radius, 0.004f, 0.001f + 0.005f * dice.y);
    }
    return in_swarm(1, cloud, (float3)(0.7f, 0.35f, 0.7f));
}

// Its channels add up to 1. In an arm stars move inwards, and there the young ones are blue.
float3 color_of(uint i, star it)
{
    uint cloud = i % CLOUDS;
    float3 p = it.position, v = it.velocity;
    float square = p.x * p.x + p.z * p.z;
    float arm = 0.5f - (p.x * v.x + p.z * v.z) * (14 * native_recip(square + 0.25f));
    arm = arm < 0 ? 0 : arm > 1 ? 1 : arm;
    float blue = arm * square * native_recip(square + 0.05f);
    float3 gold = (float3)(0.52f, 0.32f, 0.16f), pale = (float3)(0.45f, 0.31f, 0.24f);
    float3 young = pale + ((float3)(0.1f, 0.25f, 0.65f) - pale) * blue;
    float3 glowing = young + ((float3)(0.64f, 0.11f, 0.25f) - young) * arm;
    return cloud < IN_BULGE        ? gold
           : cloud < IN_OLD_DISC   ? pale
           : cloud < IN_YOUNG_DISC ? young
           : cloud < IN_NEBULAE    ? glowing
                                   : (float3)(0.33f, 0.32f, 0.35f);
}

kernel void form(global ulong2 *stars)
{
    stars[get_global_id(0)] = pack(make_star(get_global_id(0)));
}

kernel void orbit(global ulong2 *stars,
#ifdef SPLAT
                  KN_SPLAT_ARGUMENTS,
#else
                  global float *position, global float *color,
#endif
                  float4 hand, float dt,
                  float pull,  // @param 0.01 [0, 0.05]
                  float speed) // @param 1 [0, 8]
{
    size_t i = get_global_id(0);
    star it = unpack(stars[i]);
    float3 to = hand.xyz - it.position;
    float nearness = native_rsqrt(to.x * to.x + to.y * to.y + to.z * to.z + 0.02f);
    it = advance(it, to * (hand.w * pull * nearness * nearness * nearness), speed * dt);
    stars[i] = pack(it);
#ifdef SPLAT
    KN_SPLAT(it.position, color_of(i, it), i);
#else
    vstore3(it.position, i, position);
    vstore3(native_sqrt(2 * color_of(i, it)), i, color);
#endif
}
