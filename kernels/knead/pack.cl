/* Three floats in 8 bytes, for state that is too large or too slow as floats. Since 0.2.0.
 *
 *     state[i] = (ulong2)(kn_pack3(position, 100), kn_pack3(velocity, 20));
 *     position = kn_unpack3(state[i].x, 100);
 *
 * Each has 21 bits, in even steps of `range` / 2^20, from -range to one step short of +range. A
 * number beyond that is clamped, and a NaN becomes -range. Packing rounds to the nearest step, so a
 * change of less than half a step is lost. With a range that is a power of two, packing what was
 * unpacked always gives the same bits. */
#ifndef KNEAD_PACK_CL
#define KNEAD_PACK_CL

/* A float from 2^23 to 2^24 has steps of 1, so adding 2^23 rounds it into the low bits, with no
 * conversion. */
static inline ulong kn_pack3(float3 v, float range)
{
    const float3 steps = v * (0x1p20f / range) + (0x1p23f + 0x1p20f);
    const float3 above = steps > 0x1p23f ? steps : 0x1p23f, most = 0x1p23f + 0x1p21f - 1;
    const uint3 bits = as_uint3(above < most ? above : most) & 0x1fffffu;
    return (ulong)bits.x | (ulong)bits.y << 21 | (ulong)bits.z << 42;
}

static inline float3 kn_unpack3(ulong packed, float range)
{
    const uint3 bits = (uint3)((uint)packed, (uint)(packed >> 21), (uint)(packed >> 42));
    return (as_float3((bits & 0x1fffffu) | as_uint(0x1p23f)) - (0x1p23f + 0x1p20f)) *
           (range * 0x1p-20f);
}

#endif
