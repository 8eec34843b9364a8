/* Smooth noise in three dimensions, with features about one unit across. It needs no table, and
 * each seed gives an unrelated field. Coordinates must lie within 2^31 of the origin. */
#ifndef KNEAD_NOISE_CL
#define KNEAD_NOISE_CL

static inline float kn_sum8(float8 v)
{
    const float4 halves = v.lo + v.hi;
    return (halves.x + halves.z) + (halves.y + halves.w);
}

/* Gradient noise in w, and its exact derivative in xyz. */
static inline float4 kn_noise_with_slope(float3 p, uint seed)
{
    /* One lane for each corner of the lattice cell. */
    const uint8 ix = (uint8)(0, 1, 0, 1, 0, 1, 0, 1), iy = (uint8)(0, 0, 1, 1, 0, 0, 1, 1),
                iz = (uint8)(0, 0, 0, 0, 1, 1, 1, 1);
    const float8 x = convert_float8(ix), y = convert_float8(iy), z = convert_float8(iz);
    const float3 corner = floor(p), f = p - corner;
    const uint3 cell = as_uint3(convert_int3(corner));

    uint8 hash = (cell.x + ix) * 0x8da6b343u + (cell.y + iy) * 0xd8163841u +
                 (cell.z + iz) * 0xcb1ab31fu + seed * 0x9e3779b9u;
    hash = (hash ^ hash >> 16) * 0x7feb352du;
    hash = (hash ^ hash >> 15) * 0x846ca68bu;
    const float scale = 2.0f / 3 / 511.5f; /* a cell's centre can reach 3/2 of a component */
    const float8 gx = (convert_float8(as_int8(hash >> 22)) - 511.5f) * scale,
                 gy = (convert_float8(as_int8(hash >> 12 & 1023u)) - 511.5f) * scale,
                 gz = (convert_float8(as_int8(hash >> 2 & 1023u)) - 511.5f) * scale;
    const float8 ramp = gx * (f.x - x) + gy * (f.y - y) + gz * (f.z - z);

    const float3 fade = f * f * f * (f * (f * 6 - 15) + 10), rate = 30 * f * f * (f - 1) * (f - 1);
    const float8 sx = 2 * x - 1, sy = 2 * y - 1, sz = 2 * z - 1;
    const float8 wx = 1 - x + sx * fade.x, wy = 1 - y + sy * fade.y, wz = 1 - z + sz * fade.z;
    const float8 weight = wx * wy * wz;
    return (float4)(kn_sum8(weight * gx + ramp * sx * rate.x * wy * wz),
                    kn_sum8(weight * gy + ramp * sy * rate.y * wx * wz),
                    kn_sum8(weight * gz + ramp * sz * rate.z * wx * wy), kn_sum8(weight * ramp));
}

/* Within -1 to 1, mostly within a third of that, and 0 at whole coordinates. */
static inline float kn_noise(float3 p, uint seed)
{
    return kn_noise_with_slope(p, seed).w;
}

/* Within -1 to 1. Each octave has twice the frequency and half the height of the last. */
static inline float kn_fractal_noise(float3 p, int octaves, uint seed)
{
    float sum = 0, total = 0, height = 1;
    for (int i = 0; i < octaves; i++) {
        sum += height * kn_noise(p, seed + (uint)i * 0x632be5abu);
        total += height;
        height /= 2;
        p *= 2;
    }
    return octaves > 0 ? sum / total : 0;
}

/* A swirling velocity of length about 1. It has no divergence, so what it carries never bunches. */
static inline float3 kn_curl_noise(float3 p, uint seed)
{
    const float4 x = kn_noise_with_slope(p, seed), y = kn_noise_with_slope(p, seed + 0x632be5abu),
                 z = kn_noise_with_slope(p, seed + 0xc657cb56u);
    return (float3)(z.y - y.z, x.z - z.x, y.x - x.y);
}

#endif
