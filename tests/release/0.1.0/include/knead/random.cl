/* Random numbers with no stored state. kn_random gives 128 bits for any three numbers, the same
 * on every device; the other functions shape bits into a distribution. Use each bit once:
 *
 *     const uint4 bits = kn_random(seed, get_global_id(0), frame);
 *     const float3 velocity = kn_on_sphere(bits.xy) * (1 + kn_uniform(bits.z));
 */
#ifndef KNEAD_RANDOM_CL
#define KNEAD_RANDOM_CL

/* Philox4x32-10, from Salmon and others, "Parallel random numbers: as easy as 1, 2, 3". */
static inline uint4 kn_philox(uint4 counter, uint2 key)
{
#pragma unroll
    for (int i = 0; i < 10; i++) {
        const ulong a = (ulong)counter.x * 0xd2511f53u, b = (ulong)counter.z * 0xcd9e8d57u;
        counter = (uint4)((uint)(b >> 32) ^ counter.y ^ key.x, (uint)b,
                          (uint)(a >> 32) ^ counter.w ^ key.y, (uint)a);
        key += (uint2)(0x9e3779b9u, 0xbb67ae85u);
    }
    return counter;
}

static inline uint4 kn_random(uint seed, uint item, uint draw)
{
    return kn_philox((uint4)(item, draw, 0, 0), (uint2)(seed, 0));
}

/* From 0 up to, but never, 1. */
static inline float kn_uniform(uint bits)
{
    return (float)(bits >> 8) * 0x1p-24f;
}

static inline float4 kn_uniform4(uint4 bits)
{
    return convert_float4(bits >> 8) * 0x1p-24f;
}

/* From 0 to bound - 1. It takes 64 bits so that no bound has a bias above 2^-32. */
static inline uint kn_below(uint2 bits, uint bound)
{
    return (uint)(((ulong)bits.x * bound + ((ulong)bits.y * bound >> 32)) >> 32);
}

/* Two independent values, of mean 0 and deviation 1. */
static inline float2 kn_gaussian(uint2 bits)
{
    const float angle = 2 * M_PI_F * kn_uniform(bits.y);
    return sqrt(fabs(2 * log(1 - kn_uniform(bits.x)))) * (float2)(cos(angle), sin(angle));
}

static inline float3 kn_on_sphere(uint2 bits)
{
    const float z = 1 - 2 * kn_uniform(bits.x), angle = 2 * M_PI_F * kn_uniform(bits.y);
    return (float3)(sqrt(1 - z * z) * (float2)(cos(angle), sin(angle)), z);
}

static inline float3 kn_in_ball(uint3 bits)
{
    return kn_on_sphere(bits.xy) * cbrt(kn_uniform(bits.z));
}

#endif
