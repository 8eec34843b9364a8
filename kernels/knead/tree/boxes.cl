/* Measures how far a query is from each of a node's four children, one a lane. */
#ifndef KNEAD_TREE_BOXES_CL
#define KNEAD_TREE_BOXES_CL

#include <knead/tree/layout.cl>

/* Boxes grow by this part of their coordinates' size. That covers all the rounding in storing and
 * testing them, and in the tests of their triangles. */
#define KN_BOX_SLACK 0x1p-19f

typedef struct kn_node {
    float3 origin, cell;
    uint3 low, high; /* in cells, a byte a child. An empty box runs from 255 to 0 */
} kn_node;

/* A box that moves along a segment, or stays around a point. The distance to a child is how many
 * steps it takes to touch it, or else the square of the gap. */
typedef struct kn_probe {
    float3 center, half_size, inverse_step;
    bool moves;
} kn_probe;

#define KN_MISSED as_float(INT_MAX) /* its bits are above any distance's */

static inline kn_node kn_load_node(global const uint4 *rows)
{
    const uint4 a = rows[0], b = rows[1], c = rows[2];
    kn_node node;
    node.origin = as_float4(a).xyz;
    node.cell = (float3)(as_float(a.w), as_float(b.x), as_float(b.y));
    node.low = (uint3)(b.zw, c.x);
    node.high = c.yzw;
    return node;
}

static inline float kn_largest(float3 v)
{
    return fmax(fmax(v.x, v.y), v.z);
}

/* ---- In the tree's own space ---------------------------------------------------------------- */

/* kn_byte_lanes gives each byte plus this, by putting it into this float's bits. That is quicker
 * than converting it. */
#define KN_BYTE_BIAS 0x1p15f

/* Inline PTX would do as well, but Knead could then not split the launch of a kernel that has it.
 */
#if defined(__NV_CL_C_VERSION) && defined(__has_builtin)
#if __has_builtin(__nvvm_prmt)
#define KN_HAS_PERMUTE
#endif
#endif

static inline float4 kn_byte_lanes(uint word)
{
    const uint bias = as_uint(KN_BYTE_BIAS);
#ifdef KN_HAS_PERMUTE
    return as_float4((int4)(__nvvm_prmt(word, bias, 0x7604), __nvvm_prmt(word, bias, 0x7614),
                            __nvvm_prmt(word, bias, 0x7624), __nvvm_prmt(word, bias, 0x7634)));
#else
    return as_float4(((uint4)(word << 8, word, word >> 8, word >> 16) & 0xFF00) | bias);
#endif
}

/* The bytes' places along one axis. */
static inline float4 kn_planes(uint bytes, float cell, float origin)
{
    return kn_byte_lanes(bytes) * cell + (origin - KN_BYTE_BIAS * cell);
}

/* The bias rounds planes as if the node were 16 times as large. */
static inline float kn_node_slack(float3 origin, float3 cell)
{
    return KN_BOX_SLACK * kn_largest(fabs(origin) + 4096 * cell);
}

static inline int4 kn_full_children(kn_node node)
{
    return kn_byte_lanes(node.low.x) <= kn_byte_lanes(node.high.x);
}

/* Along one axis, from a point that is `shift` from the probe's centre. */
static inline float4 kn_gaps(uint low, uint high, float cell, float origin, float margin,
                             float4 shift)
{
    const float4 below = kn_planes(low, cell, origin - margin) - shift;
    return fmax(fmax(below, shift - kn_planes(high, cell, origin + margin)), 0.0f);
}

/* A slab's bytes count steps of `size` from `start`, which is measured from the node's origin. */
typedef struct kn_slab_scale {
    float3 direction; /* no longer than 1 */
    float start, size;
} kn_slab_scale;

static inline kn_slab_scale kn_slab_scale_of(float3 cell, uint2 direction)
{
    kn_slab_scale scale;
    scale.direction = convert_float4(as_short4(direction)).xyz * 0x1p-15f;
    scale.size = dot(fabs(scale.direction), cell);
    scale.start = 127.5f * (dot(scale.direction, cell) - scale.size);
    return scale;
}

/* Each child's squared distance from a point is at least that to its slab, plus that from the
 * nearest point of the slab to its box. */
static inline float4 kn_slab_distances(kn_node node, uint4 slabs, float3 point)
{
    const float3 origin = node.origin - point, cell = node.cell;
    const float margin = kn_node_slack(origin, cell);
    const kn_slab_scale scale = kn_slab_scale_of(cell, slabs.xy);
    const float3 way = scale.direction;
    const float start = dot(way, origin) + scale.start;
    const float4 across = fmax(kn_planes(slabs.z, scale.size, start - 2 * margin), 0.0f) +
                          fmin(kn_planes(slabs.w, scale.size, start + 2 * margin), 0.0f);
    const float4 x = kn_gaps(node.low.x, node.high.x, cell.x, origin.x, margin, across * way.x);
    const float4 y = kn_gaps(node.low.y, node.high.y, cell.y, origin.y, margin, across * way.y);
    const float4 z = kn_gaps(node.low.z, node.high.z, cell.z, origin.z, margin, across * way.z);
    return select((float4)(KN_MISSED), across * across + x * x + y * y + z * z,
                  kn_full_children(node));
}

static inline void kn_clip_steps(uint low, uint high, float cell, float origin, float margin,
                                 float inverse, float4 *enters, float4 *leaves)
{
    const float start = origin * inverse, early = margin * fabs(inverse);
    *enters = fmax(*enters, kn_planes(inverse < 0 ? high : low, cell * inverse, start - early));
    *leaves = fmin(*leaves, kn_planes(inverse < 0 ? low : high, cell * inverse, start + early));
}

static inline float4 kn_child_distances(kn_node node, kn_probe probe)
{
    const float3 origin = node.origin - probe.center, cell = node.cell;
    const float3 margin = probe.half_size + kn_node_slack(origin, cell);
    const uint3 low = node.low, high = node.high;
    const int4 full = kn_full_children(node);
    if (!probe.moves) {
        const float4 x = kn_gaps(low.x, high.x, cell.x, origin.x, margin.x, (float4)(0));
        const float4 y = kn_gaps(low.y, high.y, cell.y, origin.y, margin.y, (float4)(0));
        const float4 z = kn_gaps(low.z, high.z, cell.z, origin.z, margin.z, (float4)(0));
        return select((float4)(KN_MISSED), x * x + y * y + z * z, full);
    }
    const float3 inverse = probe.inverse_step;
    float4 enters = 0, leaves = FLT_MAX;
    kn_clip_steps(low.x, high.x, cell.x, origin.x, margin.x, inverse.x, &enters, &leaves);
    kn_clip_steps(low.y, high.y, cell.y, origin.y, margin.y, inverse.y, &enters, &leaves);
    kn_clip_steps(low.z, high.z, cell.z, origin.z, margin.z, inverse.z, &enters, &leaves);
    return select((float4)(KN_MISSED), enters, full && enters <= leaves);
}

/* ---- In a placement ------------------------------------------------------------------------- */

typedef struct kn_extent {
    float3 low, high;
} kn_extent;

static inline kn_extent kn_extent_of(float3 low, float3 high)
{
    kn_extent box;
    box.low = low;
    box.high = high;
    return box;
}

static inline kn_extent kn_join_extents(kn_extent a, kn_extent b)
{
    return kn_extent_of(fmin(a.low, b.low), fmax(a.high, b.high));
}

static inline float3 kn_times_sizes(kn_affine m, float3 v)
{
    return (float3)(dot(fabs(m.x.xyz), v), dot(fabs(m.y.xyz), v), dot(fabs(m.z.xyz), v));
}

/* The box around a transformed one, after Arvo, "Transforming Axis-Aligned Bounding Boxes" (1990).
 */
static inline kn_extent kn_transform_extent(kn_affine m, float3 center, float3 half_size)
{
    const float3 middle = kn_apply_affine(m, center), size = kn_times_sizes(m, half_size);
    const float3 grown = size + KN_BOX_SLACK * fabs(middle);
    return kn_extent_of(middle - grown, middle + grown);
}

/* A child's box in the world. Taking the query into the mesh's space would be tighter, but holds
 * for neither a transform that changes nor one that has no inverse. With `moved`, it encloses the
 * box under the transform before as well. */
static inline kn_extent kn_placed_extent(kn_node node, uint child,
                                         global const kn_placed_mesh *placed, bool moved)
{
    const float3 low = convert_float3(node.low >> 8 * child & 255);
    const float3 high = convert_float3(node.high >> 8 * child & 255);
    const float3 center = node.origin + 0.5f * node.cell * (low + high);
    const float3 half_size =
        0.5f * node.cell * (high - low) + KN_BOX_SLACK * (fabs(node.origin) + 255 * node.cell);
    const kn_extent now = kn_transform_extent(placed->now, center, half_size);
    return moved ? kn_join_extents(now, kn_transform_extent(placed->before, center, half_size))
                 : now;
}

static inline bool kn_child_is_empty(kn_node node, uint child)
{
    return (node.low.x >> 8 * child & 255) > (node.high.x >> 8 * child & 255);
}

static inline float kn_extent_distance(kn_extent box, kn_probe probe)
{
    const float3 low = box.low - probe.center, high = box.high - probe.center;
    const float3 margin = probe.half_size + KN_BOX_SLACK * kn_largest(fmax(-low, high));
    if (!probe.moves) {
        const float3 gap = fmax(fmax(low, -high) - margin, 0.0f);
        return dot(gap, gap);
    }
    const float3 a = (low - margin) * probe.inverse_step, b = (high + margin) * probe.inverse_step;
    const float enters = fmax(kn_largest(fmin(a, b)), 0.0f), leaves = -kn_largest(-fmax(a, b));
    return enters <= leaves ? enters : KN_MISSED;
}

static inline float4 kn_placed_distances(kn_node node, kn_probe probe,
                                         global const kn_placed_mesh *placed, bool moved)
{
    float4 distances = 0;
    /* Unrolled, it takes so many registers that a GPU runs every query of any tree more slowly. */
#pragma unroll 1
    for (uint child = 0; child < 4; child++) {
        const float distance =
            kn_extent_distance(kn_placed_extent(node, child, placed, moved), probe);
        distances = (float4)(distances.yzw, kn_child_is_empty(node, child) ? KN_MISSED : distance);
    }
    return distances;
}

#endif
