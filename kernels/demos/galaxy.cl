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

// Stars come in clouds of every size, one cloud after another in memory. Each kind ends here.
enum { CLOUDS = 1 << 17 };
enum { IN_BULGE = 26000, IN_OLD_DISC = 48000, IN_YOUNG_DISC = 128400, IN_NEBULAE = 130500 };

uint cloud_of(uint i, uint count)
{
    return (ulong)i * CLOUDS / count;
}

uint first_star_of(uint cloud, uint count)
{
    return ((ulong)cloud * count + CLOUDS - 1) / CLOUDS;
}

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

star make_star(uint cloud, uint i)
{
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
float3 color_of(uint cloud, star it)
{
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

kernel void form(global ulong2 *stars, uint count)
{
    uint i = get_global_id(0);
    stars[i] = pack(make_star(cloud_of(i, count), i));
}

// @slider pull 0.01 [0, 0.05]
// @slider speed 1 [0, 8]

// The hand's w is 1 to pull, and -1 to push.
star move(global ulong2 *packed, float4 hand, float pull, float dt)
{
    star it = unpack(*packed);
    float3 to = hand.xyz - it.position;
    float nearness = native_rsqrt(to.x * to.x + to.y * to.y + to.z * to.z + 0.02f);
    it = advance(it, to * (hand.w * pull * nearness * nearness * nearness), dt);
    *packed = pack(it);
    return it;
}

kernel void orbit(global ulong2 *stars, uint count,
#ifdef SPLAT
                  KN_SPLAT_ARGUMENTS,
#else
                  global float *position, global float *color,
#endif
                  float4 hand, float dt, float pull, float speed)
{
    uint i = get_global_id(0);
    star it = move(stars + i, hand, pull, speed * dt);
    float3 light = color_of(cloud_of(i, count), it);
#ifdef SPLAT
    KN_SPLAT(it.position, light, i);
#else
    vstore3(it.position, i, position);
    vstore3(native_sqrt(2 * light), i, color);
#endif
}

enum { GROUP = 256, TILE_WIDTH = 64, TILE_HEIGHT = 48, TILE = TILE_WIDTH * TILE_HEIGHT };

// The same for very many stars, with a work group for each cloud. A card has only so many atomic
// adds a second, and fewer where stars crowd. So the group counts its stars in a tile of local
// memory, and then adds to each pixel once. The cloud's first star places the tile and colours it.
kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void
orbit_clouds(global ulong2 *stars, uint count, KN_SPLAT_ARGUMENTS, float4 hand, float dt,
             float pull, float speed)
{
    uint own = get_local_id(0), cloud = get_group_id(0);
    uint first = first_star_of(cloud, count), end = first_star_of(cloud + 1, count);
    star leader = unpack(stars[first]);
    float3 light = color_of(cloud, leader), middle = cloud < IN_BULGE ? 0 : leader.position;
    uint2 corner = as_uint2(kn_find_spot(&kn_view, kn_depth, middle).pixel) -
                   (uint2)(TILE_WIDTH, TILE_HEIGHT) / 2;
    local uint tile[TILE];
    for (uint k = own; k < TILE; k += GROUP) tile[k] = 0;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

    // Starting on a multiple of 128 bytes makes it a fifth faster.
    for (uint i = first / 8 * 8 + own; i < end; i += GROUP) {
        if (i < first) continue;
        star it = move(stars + i, hand, pull, speed * dt);
        kn_spot spot = kn_find_spot(&kn_view, kn_depth, it.position);
        uint2 at = as_uint2(spot.pixel) - corner;
        if (!spot.visible) continue;
        if (at.x < TILE_WIDTH && at.y < TILE_HEIGHT)
            atomic_inc(tile + at.y * TILE_WIDTH + at.x);
        else
            kn_add_light(kn_canvas, &kn_view, spot.pixel, light, i);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    for (uint k = own; k < TILE; k += GROUP) {
        int2 pixel = as_int2(corner + (uint2)(k % TILE_WIDTH, k / TILE_WIDTH));
        if (tile[k]) kn_add_light(kn_canvas, &kn_view, pixel, light * (float)tile[k], first + k);
    }
}
