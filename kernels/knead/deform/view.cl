/* A view is a buffer's offset and stride, in four-byte words. A stride of 0 leaves it out. */
#ifndef KNEAD_DEFORM_VIEW_CL
#define KNEAD_DEFORM_VIEW_CL

static inline size_t word_of(ulong2 view, uint index)
{
    return view.x + (size_t)index * (uint)view.y;
}

/* vload3 may read a fourth float, which the last vertex of a game's buffer lacks. */
static inline float3 load_xyz(global const float *floats, ulong2 view, uint index)
{
    global const float *at = floats + word_of(view, index);
    return (float3)(at[0], at[1], at[2]);
}

static inline void store_xyz(float3 value, global float *floats, ulong2 view, uint index)
{
    global float *at = floats + word_of(view, index);
    at[0] = value.x;
    at[1] = value.y;
    at[2] = value.z;
}

/* Scaling first keeps the squares of a tiny or huge vector in range. */
static inline float3 unit_or(float3 v, float3 otherwise)
{
    const float3 size = fabs(v);
    const float scale = size.x + size.y + size.z;
    v = scale > 1e-36f && scale < 1e36f ? v * native_recip(scale) : otherwise;
    return v * rsqrt(dot(v, v));
}

static inline float3 unit_or_up(float3 v)
{
    return unit_or(v, (float3)(0, 1, 0));
}

#endif
