// Every kernel runs over the same square, whose side is a power of two. Lengths are in metres.
#include <knead/random.cl>

#define PATCH 160.0f // across
#define GRAVITY 9.81f

#define SIDE ((int)get_global_size(0))
#define HERE ((int2)(get_global_id(0), get_global_id(1)))

int cell(int2 at, int side)
{
    at &= side - 1;
    return at.y * side + at.x;
}

float2 times(float2 a, float2 b)
{
    return (float2)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

// One wave of Phillips's spectrum. It is seeded by its direction, so any side gives the same sea.
float2 wave(int2 number, float wind, float time)
{
    float2 k = convert_float2(number) * (2 * M_PI_F / PATCH);
    float size = length(k), longest = wind * wind / GRAVITY;
    float along = dot(k, (float2)(0.6f, -0.8f)) / size;
    float energy = exp(-1 / (size * size * longest * longest) - size * size * 0.01f) *
                   (0.15f + along * along) * (along < 0 ? 0.2f : 1) / (size * size * size * size);
    float turn = -sqrt(GRAVITY * size) * time;
    return times(kn_gaussian(kn_random(3, number.x, number.y).xy), (float2)(cos(turn), sin(turn))) *
           sqrt(energy) * (0.19f / PATCH);
}

// Two transforms give three real fields: the height with the push along x, then the push along z.
kernel void spectrum(global float2 *waves, float time,
                     float wind, // @param 9 [2, 16]
                     float chop) // @param 1.3 [0, 2]
{
    int2 number = ((HERE + SIDE / 2) & (SIDE - 1)) - SIDE / 2;
    float2 height = 0, toward = 0;
    if (any(number != 0) && all(number != -SIDE / 2)) {
        height = wave(number, wind, time) + wave(-number, wind, time) * (float2)(1, -1);
        height *= (float)(SIDE * SIDE); // which the inverse transform divides by
        toward = normalize(convert_float2(number)) * chop;
    }
    waves[cell(HERE, SIDE)] = times(height, (float2)(1 - toward.x, 0));
    waves[cell(HERE, SIDE) + SIDE * SIDE] = times(height, (float2)(0, toward.y));
}

float3 shift(global const float2 *waves, int2 at, int side)
{
    int i = cell(at, side);
    return (float3)(waves[i].y, waves[i].x, waves[i + side * side].x);
}

// Each cell gets its shift, its foam and its normal. Foam forms where the surface is squeezed.
kernel void survey(global const float2 *waves, global float8 *patch, float dt,
                   float foam) // @param 0.62 [0, 1]
{
    int2 x = (int2)(1, 0), z = (int2)(0, 1);
    float per_metre = SIDE / (2 * PATCH);
    float3 along_x = (shift(waves, HERE + x, SIDE) - shift(waves, HERE - x, SIDE)) * per_metre;
    float3 along_z = (shift(waves, HERE + z, SIDE) - shift(waves, HERE - z, SIDE)) * per_metre;
    float3 up = cross(along_z + (float3)(0, 0, 1), along_x + (float3)(1, 0, 0));

    global float8 *own = &patch[cell(HERE, SIDE)];
    float fresh = clamp((foam - up.y) * 3, 0.0f, 1.0f);
    *own = (float8)(shift(waves, HERE, SIDE), fmax(fresh, own->s3 * exp(-0.9f * dt)),
                    normalize((float3)(up.x, fmax(up.y, 0.2f), up.z)), 0);
}

// The grid spreads out from its middle to reach the horizon, and what it then cannot show fades.
kernel void displace(global const float8 *patch, global float *vertices,
                     float3 deep,  // @param 0.01,0.16,0.27 color
                     float3 crest) // @param 0.06,0.47,0.48 color
{
    float2 across = convert_float2(HERE) / (SIDE - 1) * 2 - 1;
    float edge = fmax(fabs(across.x), fabs(across.y)), spread = 1 + 24 * pown(edge, 8);
    float2 place = across * spread * (PATCH / 2), at = place * (SIDE / PATCH),
           part = at - floor(at);
    int2 low = convert_int2(floor(at));
    float8 near = mix(patch[cell(low, SIDE)], patch[cell(low + (int2)(1, 0), SIDE)], part.x);
    float8 far = mix(patch[cell(low + (int2)(0, 1), SIDE)], patch[cell(low + 1, SIDE)], part.x);
    float8 sea = mix(near, far, part.y);

    float detail = rsqrt(spread);
    float3 water = mix(deep, crest, smoothstep(-0.5f, 2.5f, sea.s1 * detail));
    size_t i = 3 * cell(HERE, SIDE);
    vstore3((float3)(place.x, 0, place.y) + sea.s012 * detail, i, vertices);
    vstore3(normalize(sea.s456 * (float3)(detail, 1, detail)), i + 1, vertices);
    vstore3(mix(water, (float3)(0.95f), sea.s3 * detail), i + 2, vertices);
}
