/* The deformers that can carry normals and tangents along. */
#ifndef KNEAD_DEFORM_POSES_CL
#define KNEAD_DEFORM_POSES_CL

#include <knead/deform/step.cl>
#include <knead/quaternion.cl>

/* A mirror leaves the tangent's sign alone, since it turns the normal over with the triangles. */
typedef struct pose {
    float3 p, normal;
    float4 tangent;
} pose;

/* The top three rows of a matrix. */
typedef struct affine {
    float4 x, y, z;
} affine;

static inline float3 move_point(affine m, float3 p)
{
    const float4 whole = (float4)(p, 1);
    return (float3)(dot(m.x, whole), dot(m.y, whole), dot(m.z, whole));
}

static inline float3 move_direction(affine m, float3 d)
{
    return (float3)(dot(m.x.xyz, d), dot(m.y.xyz, d), dot(m.z.xyz, d));
}

/* By the cofactors, so that it stays square to a surface that is squashed or mirrored. */
static inline float3 move_normal(affine m, float3 n)
{
    return (float3)(dot(cross(m.y.xyz, m.z.xyz), n), dot(cross(m.z.xyz, m.x.xyz), n),
                    dot(cross(m.x.xyz, m.y.xyz), n));
}

static inline pose transform(affine m, pose at)
{
    return (pose){move_point(m, at.p), move_normal(m, at.normal),
                  (float4)(move_direction(m, at.tangent.xyz), at.tangent.w)};
}

/* The step's views are the targets' positions and normals, `count` vertices to a target. */
static inline pose morph(global const step_args *args, pose at, uint vertex, uint count,
                         bool carries, global const float *shares, global const float *positions,
                         global const float *normals)
{
    for (uint target = 0; target < args->value_step; target++) {
        const float share = shares[target];
        const uint index = target * count + vertex;
        if (share == 0) continue;
        at.p += share * load_xyz(positions, args->first, index);
        if (carries) at.normal += share * load_xyz(normals, args->second, index);
    }
    const float3 normal = unit_or_up(at.normal);
    at.tangent.xyz -= normal * dot(normal, at.tangent.xyz);
    return at;
}

static inline uint4 load_integers(global const uint *words, uint size)
{
    if (size == 1) return convert_uint4(as_uchar4(words[0]));
    return convert_uint4(as_ushort4((uint2)(words[0], words[1])));
}

typedef struct binding {
    uint4 joints;
    float4 shares;
} binding;

/* `sizes` is the bytes in a joint and in a weight, then the last joint. A vertex with no weight
 * follows its first joint. */
static inline binding load_binding(global const float *joints, global const float *weights,
                                   uint4 sizes)
{
    global const uint *words = (global const uint *)weights;
    const float4 shares =
        sizes.y == 4 ? vload4(0, weights) : convert_float4(load_integers(words, sizes.y));
    const float sum = shares.x + shares.y + shares.z + shares.w;
    return (binding){min(load_integers((global const uint *)joints, sizes.x), sizes.z),
                     sum > 0 ? shares * (1 / sum) : (float4)(1, 0, 0, 0)};
}

static inline affine add_joint(affine sum, global const affine *joint, float share)
{
    if (share == 0) return sum;
    sum.x += joint->x * share;
    sum.y += joint->y * share;
    sum.z += joint->z * share;
    return sum;
}

static inline affine blend_joints(binding to, global const affine *palette)
{
    affine m = {0, 0, 0};
    m = add_joint(m, palette + to.joints.x, to.shares.x);
    m = add_joint(m, palette + to.joints.y, to.shares.y);
    m = add_joint(m, palette + to.joints.z, to.shares.z);
    return add_joint(m, palette + to.joints.w, to.shares.w);
}

/* A joint's matrix as a stretch, which is an upper triangle, and then a rigid motion. */
typedef struct dual_joint {
    kn_quat real, dual;
    float4 diagonal, shear; /* shear is xy, xz, yz */
} dual_joint;

/* A quaternion and its negative are one turn: each is taken on the side of the sum so far. */
static inline dual_joint add_dual_joint(dual_joint sum, global const dual_joint *joint, float share)
{
    if (share == 0) return sum;
    const float signed_share = dot(sum.real, joint->real) < 0 ? -share : share;
    sum.real += joint->real * signed_share;
    sum.dual += joint->dual * signed_share;
    sum.diagonal += joint->diagonal * share;
    sum.shear += joint->shear * share;
    return sum;
}

static inline pose dual_skin(binding to, global const dual_joint *palette, pose at)
{
    dual_joint sum = {0, 0, 0, 0};
    sum = add_dual_joint(sum, palette + to.joints.x, to.shares.x);
    sum = add_dual_joint(sum, palette + to.joints.y, to.shares.y);
    sum = add_dual_joint(sum, palette + to.joints.z, to.shares.z);
    sum = add_dual_joint(sum, palette + to.joints.w, to.shares.w);

    const float scale = rsqrt(dot(sum.real, sum.real));
    const kn_quat turn = sum.real * scale;
    const float3 shift = 2 * kn_quat_multiply(sum.dual * scale, kn_quat_conjugate(turn)).xyz;
    const affine stretch = {(float4)(sum.diagonal.x, sum.shear.xy, 0),
                            (float4)(0, sum.diagonal.y, sum.shear.z, 0),
                            (float4)(0, 0, sum.diagonal.z, 0)};
    at = transform(stretch, at);
    return (pose){kn_quat_rotate(turn, at.p) + shift, kn_quat_rotate(turn, at.normal),
                  (float4)(kn_quat_rotate(turn, at.tangent.xyz), at.tangent.w)};
}

#endif
