/* Quaternions laid out as cglm's: x, y, z, then the real part. Rotations have unit length. */
#ifndef KNEAD_QUATERNION_CL
#define KNEAD_QUATERNION_CL

#include <knead/matrix.cl>

typedef float4 kn_quat;

static inline kn_quat kn_quat_identity(void)
{
    return (float4)(0, 0, 0, 1);
}

/* Turns anticlockwise, by radians, about an axis of any length but 0. */
static inline kn_quat kn_quat_axis_angle(float3 axis, float angle)
{
    return (float4)(normalize(axis) * sin(angle / 2), cos(angle / 2));
}

/* Applies b first. */
static inline kn_quat kn_quat_multiply(kn_quat a, kn_quat b)
{
    return (float4)(a.w * b.xyz + b.w * a.xyz + cross(a.xyz, b.xyz), a.w * b.w - dot(a.xyz, b.xyz));
}

static inline kn_quat kn_quat_conjugate(kn_quat q)
{
    return (float4)(-q.xyz, q.w);
}

static inline kn_quat kn_quat_inverse(kn_quat q)
{
    return kn_quat_conjugate(q) / dot(q, q);
}

static inline float3 kn_quat_rotate(kn_quat q, float3 v)
{
    return v + 2 * cross(q.xyz, cross(q.xyz, v) + q.w * v);
}

/* Turns from a to b at a steady rate, the short way round. */
static inline kn_quat kn_quat_slerp(kn_quat a, kn_quat b, float t)
{
    const kn_quat start = dot(a, b) < 0 ? -a : a;
    /* acos of the dot product would lose half the digits of a small angle. */
    const float angle = 2 * atan2(length(start - b), length(start + b));
    if (angle < 1e-4f) return normalize(start + (b - start) * t);
    return (start * sin((1 - t) * angle) + b * sin(t * angle)) / sin(angle);
}

static inline kn_mat3 kn_quat_to_mat3(kn_quat q)
{
    return kn_mat3_from_columns(kn_quat_rotate(q, (float3)(1, 0, 0)),
                                kn_quat_rotate(q, (float3)(0, 1, 0)),
                                kn_quat_rotate(q, (float3)(0, 0, 1)));
}

/* m must be a rotation. */
static inline kn_quat kn_quat_from_mat3(kn_mat3 m)
{
    const float3 x = kn_mat3_column(m, 0), y = kn_mat3_column(m, 1), z = kn_mat3_column(m, 2);
    /* Each choice is the answer times one of its own lanes; the signs pick a lane far from 0. */
    kn_quat q;
    if (z.z < 0 && x.x > y.y)
        q = (float4)(1 + x.x - y.y - z.z, x.y + y.x, z.x + x.z, y.z - z.y);
    else if (z.z < 0)
        q = (float4)(x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z);
    else if (x.x < -y.y)
        q = (float4)(z.x + x.z, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x);
    else
        q = (float4)(y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z);
    return normalize(q);
}

#endif
