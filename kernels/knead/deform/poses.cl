/* The deformers that can carry normals and tangents along, and the stack's own copies. */
#include <knead/deform/step.cl>
#include <knead/quaternion.cl>

kernel void copy(step_args args, global const float *from, global const float *weights,
                 global float *to)
{
    const point at = begin(&args, from);
    end(&args, at, at.p, weights, to);
}

/* It skips those that have no sign, and so are not tangents. */
kernel void copy_tangents(step_args args, global const float *from, global const float *weights,
                          global float *to)
{
    const float4 tangent = vload4(0, from + word_of(args.from, begin(&args, from).source));
    if (fabs(tangent.w) == 1) vstore4(tangent, 0, to + word_of(args.to, get_global_id(0)));
}

/* Takes what a user's kernel left in `first`. */
kernel void blend(step_args args, global const float *from, global const float *weights,
                  global float *to, global const float *first)
{
    const point at = begin(&args, from);
    end(&args, at, load_xyz(first, args.first, at.id), weights, to);
}

/* The top three rows of a matrix. */
typedef struct affine {
    float4 x, y, z;
} affine;

static float3 move_point(affine m, float3 p)
{
    const float4 whole = (float4)(p, 1);
    return (float3)(dot(m.x, whole), dot(m.y, whole), dot(m.z, whole));
}

static float3 move_direction(affine m, float3 d)
{
    return (float3)(dot(m.x.xyz, d), dot(m.y.xyz, d), dot(m.z.xyz, d));
}

/* By the cofactors, so that it stays square to a surface that is squashed or mirrored. */
static float3 move_normal(affine m, float3 n)
{
    return (float3)(dot(cross(m.y.xyz, m.z.xyz), n), dot(cross(m.z.xyz, m.x.xyz), n),
                    dot(cross(m.x.xyz, m.y.xyz), n));
}

static float3 load_normal(const step_args *args, point at, global const float *from_normals)
{
    return args->to_normals.y ? load_xyz(from_normals, args->from_normals, at.source) : 0;
}

static void store_normal(const step_args *args, point at, float3 normal, global float *to_normals)
{
    if (args->to_normals.y) store_xyz(unit_or_up(normal), to_normals, args->to_normals, at.id);
}

static float4 load_tangent(const step_args *args, point at, global const float *from_tangents)
{
    return vload4(0, from_tangents + word_of(args->from_tangents, at.source));
}

/* A mirror leaves the sign alone, since it turns the normal over with the triangles. */
static void store_tangent(const step_args *args, point at, float3 tangent, float sign,
                          global float *to_tangents)
{
    vstore4((float4)(unit_or(tangent, (float3)(1, 0, 0)), sign), 0,
            to_tangents + word_of(args->to_tangents, at.id));
}

kernel void transform(step_args args, global const float *from, global const float *weights,
                      global float *to, global const float *from_normals, global float *to_normals,
                      global const float *from_tangents, global float *to_tangents,
                      global const float *values)
{
    const point at = begin(&args, from);
    const float3 normal = load_normal(&args, at, from_normals);
    const affine m = *(global const affine *)values_of(&args, at, values);
    end(&args, at, move_point(m, at.p), weights, to);
    store_normal(&args, at, move_normal(m, normal), to_normals);
    if (!args.to_tangents.y) return;
    const float4 tangent = load_tangent(&args, at, from_tangents);
    store_tangent(&args, at, move_direction(m, tangent.xyz), tangent.w, to_tangents);
}

/* `first` and `second` are the targets' positions and normals. */
kernel void morph(step_args args, global const float *from, global const float *weights,
                  global float *to, global const float *from_normals, global float *to_normals,
                  global const float *from_tangents, global float *to_tangents,
                  global const float *values, global const float *first, global const float *second)
{
    const point at = begin(&args, from);
    global const float *shares = values_of(&args, at, values);
    float3 moved = at.p, normal = load_normal(&args, at, from_normals);
    for (uint target = 0; target < args.value_step; target++) {
        const float share = shares[target];
        const uint index = target * args.count + at.vertex;
        if (share == 0) continue;
        moved += share * load_xyz(first, args.first, index);
        if (args.to_normals.y) normal += share * load_xyz(second, args.second, index);
    }
    end(&args, at, moved, weights, to);
    store_normal(&args, at, normal, to_normals);
    if (!args.to_tangents.y) return;
    const float4 tangent = load_tangent(&args, at, from_tangents);
    normal = unit_or_up(normal);
    store_tangent(&args, at, tangent.xyz - normal * dot(normal, tangent.xyz), tangent.w,
                  to_tangents);
}

/* Skins keep joints in `first` and their weights in `second`. `sizes` is the bytes in one of each,
 * then the last joint. */

static uint4 load_integers(global const uint *words, uint size)
{
    if (size == 1) return convert_uint4(as_uchar4(words[0]));
    return convert_uint4(as_ushort4((uint2)(words[0], words[1])));
}

static uint4 load_joints(const step_args *args, point at, global const uint *first)
{
    return min(load_integers(first + word_of(args->first, at.vertex), args->sizes.x),
               args->sizes.z);
}

/* A vertex with no weight follows its first joint. */
static float4 load_shares(const step_args *args, point at, global const uint *second)
{
    global const uint *words = second + word_of(args->second, at.vertex);
    const float4 shares = args->sizes.y == 4 ? as_float4(vload4(0, words))
                                             : convert_float4(load_integers(words, args->sizes.y));
    const float sum = shares.x + shares.y + shares.z + shares.w;
    return sum > 0 ? shares * (1 / sum) : (float4)(1, 0, 0, 0);
}

static affine add_joint(affine sum, global const affine *joint, float share)
{
    if (share == 0) return sum;
    sum.x += joint->x * share;
    sum.y += joint->y * share;
    sum.z += joint->z * share;
    return sum;
}

kernel void skin(step_args args, global const float *from, global const float *weights,
                 global float *to, global const float *from_normals, global float *to_normals,
                 global const float *from_tangents, global float *to_tangents,
                 global const float *values, global const uint *first, global const uint *second)
{
    const point at = begin(&args, from);
    const float3 normal = load_normal(&args, at, from_normals);
    const uint4 joints = load_joints(&args, at, first);
    const float4 shares = load_shares(&args, at, second);
    global const affine *palette = (global const affine *)values_of(&args, at, values);
    affine m = {0, 0, 0};
    m = add_joint(m, palette + joints.x, shares.x);
    m = add_joint(m, palette + joints.y, shares.y);
    m = add_joint(m, palette + joints.z, shares.z);
    m = add_joint(m, palette + joints.w, shares.w);
    end(&args, at, move_point(m, at.p), weights, to);
    store_normal(&args, at, move_normal(m, normal), to_normals);
    if (!args.to_tangents.y) return;
    const float4 tangent = load_tangent(&args, at, from_tangents);
    store_tangent(&args, at, move_direction(m, tangent.xyz), tangent.w, to_tangents);
}

/* A joint's matrix as a stretch, which is an upper triangle, and then a rigid motion. */
typedef struct dual_joint {
    kn_quat real, dual;
    float4 diagonal, shear; /* shear is xy, xz, yz */
} dual_joint;

/* A quaternion and its negative are one turn: each is taken on the side of the sum so far. */
static dual_joint add_dual_joint(dual_joint sum, global const dual_joint *joint, float share)
{
    if (share == 0) return sum;
    const float signed_share = dot(sum.real, joint->real) < 0 ? -share : share;
    sum.real += joint->real * signed_share;
    sum.dual += joint->dual * signed_share;
    sum.diagonal += joint->diagonal * share;
    sum.shear += joint->shear * share;
    return sum;
}

kernel void dual_skin(step_args args, global const float *from, global const float *weights,
                      global float *to, global const float *from_normals, global float *to_normals,
                      global const float *from_tangents, global float *to_tangents,
                      global const float *values, global const uint *first,
                      global const uint *second)
{
    const point at = begin(&args, from);
    const float3 normal = load_normal(&args, at, from_normals);
    const uint4 joints = load_joints(&args, at, first);
    const float4 shares = load_shares(&args, at, second);
    global const dual_joint *palette = (global const dual_joint *)values_of(&args, at, values);
    dual_joint sum = {0, 0, 0, 0};
    sum = add_dual_joint(sum, palette + joints.x, shares.x);
    sum = add_dual_joint(sum, palette + joints.y, shares.y);
    sum = add_dual_joint(sum, palette + joints.z, shares.z);
    sum = add_dual_joint(sum, palette + joints.w, shares.w);

    const float scale = rsqrt(dot(sum.real, sum.real));
    const kn_quat turn = sum.real * scale;
    const float3 shift = 2 * kn_quat_multiply(sum.dual * scale, kn_quat_conjugate(turn)).xyz;
    const affine stretch = {(float4)(sum.diagonal.x, sum.shear.xy, 0),
                            (float4)(0, sum.diagonal.y, sum.shear.z, 0),
                            (float4)(0, 0, sum.diagonal.z, 0)};
    end(&args, at, kn_quat_rotate(turn, move_point(stretch, at.p)) + shift, weights, to);
    store_normal(&args, at, kn_quat_rotate(turn, move_normal(stretch, normal)), to_normals);
    if (!args.to_tangents.y) return;
    const float4 tangent = load_tangent(&args, at, from_tangents);
    store_tangent(&args, at, kn_quat_rotate(turn, move_direction(stretch, tangent.xyz)), tangent.w,
                  to_tangents);
}
