/* Bounds and picking. Each takes a minimum, so the order in which groups finish does not matter. */
#include <knead/deform/view.cl>

#define GROUP 64 /* as in queries.c */

/* Floats of one sign are ordered as their bits are, or in reverse. */
static void lower_to(volatile global float *least, float value)
{
    if (as_int(value) >= 0)
        atomic_min((volatile global int *)least, as_int(value));
    else
        atomic_max((volatile global uint *)least, as_uint(value));
}

static void raise_to(volatile global float *most, float value)
{
    if (as_int(value) >= 0)
        atomic_max((volatile global int *)most, as_int(value));
    else
        atomic_min((volatile global uint *)most, as_uint(value));
}

/* An instance has `count` vertices and `groups` groups. */
__attribute__((reqd_work_group_size(GROUP, 1, 1))) kernel void
find_bounds(global const float *positions, ulong2 positions_at, uint count, uint groups,
            global float *bounds)
{
    local float8 boxes[GROUP];
    const uint lane = get_local_id(0), instance = get_group_id(0) / groups;
    float3 low = INFINITY, high = -INFINITY;
    for (uint i = get_group_id(0) % groups * GROUP + lane; i < count; i += groups * GROUP) {
        const float3 p = load_xyz(positions, positions_at, instance * count + i);
        low = fmin(low, p);
        high = fmax(high, p);
    }
    boxes[lane] = (float8)(low, -high, 0, 0);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lane >= 6) return;
    float least = INFINITY;
    for (uint i = 0; i < GROUP; i++) least = fmin(least, ((local float *)&boxes[i])[lane]);
    if (lane < 3)
        lower_to(bounds + 6 * (size_t)instance + lane, least);
    else
        raise_to(bounds + 6 * (size_t)instance + lane, -least);
}

typedef struct triangle {
    uint3 corners;
    float3 start, along, across;
} triangle;

/* `counts` is an instance's vertices and triangles. */
static triangle load_triangle(global const uint *indices, uint2 counts,
                              global const float *positions, ulong2 view, uint id)
{
    global const uint *at = indices + 3 * (size_t)(id % counts.y);
    const uint first = id / counts.y * counts.x;
    triangle found;
    found.corners = (uint3)(at[0], at[1], at[2]);
    found.start = load_xyz(positions, view, first + at[0]);
    found.along = load_xyz(positions, view, first + at[1]) - found.start;
    found.across = load_xyz(positions, view, first + at[2]) - found.start;
    return found;
}

/* The three corners' weights, and the distance, where the ray meets the triangle's plane. */
static float4 meet(triangle face, float3 origin, float3 direction)
{
    const float3 away = origin - face.start;
    const float3 normal = cross(face.along, face.across), swept = cross(away, direction);
    const float3 found =
        (float3)(-dot(face.across, swept), dot(face.along, swept), -dot(away, normal)) /
        dot(direction, normal);
    return (float4)(1 - found.x - found.y, found);
}

#define MISS ULONG_MAX

/* A key is a distance's bits over a triangle's number: the least is the first hit. */
__attribute__((reqd_work_group_size(GROUP, 1, 1))) kernel void
cast_ray(global const uint *indices, uint2 counts, uint total, global const float *positions,
         ulong2 positions_at, float3 origin, float3 direction, global ulong *keys)
{
    local ulong best[GROUP];
    ulong key = MISS;
    for (uint id = get_global_id(0); id < total; id += get_global_size(0)) {
        const triangle face = load_triangle(indices, counts, positions, positions_at, id);
        const float4 met = meet(face, origin, direction);
        /* The slack keeps a ray from slipping between two triangles by rounding. */
        const float slack = -1e-3f;
        if (met.x >= slack && met.y >= slack && met.z >= slack && met.w >= 0 && met.w < INFINITY)
            key = min(key, upsample(as_uint(fabs(met.w)), id));
    }
    best[get_local_id(0)] = key;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) != 0) return;
    for (uint i = 1; i < GROUP; i++) key = min(key, best[i]);
    keys[get_group_id(0)] = key;
}

/* kn_hit */
typedef struct hit {
    uint found, instance, triangle, vertex;
    float weights[3], distance, point[3], normal[3];
} hit;

kernel void describe_hit(global const uint *indices, uint2 counts, global const float *positions,
                         ulong2 positions_at, float3 origin, float3 direction,
                         global const ulong *keys, uint key_count, global hit *answer)
{
    ulong key = MISS;
    for (uint i = 0; i < key_count; i++) key = min(key, keys[i]);
    hit first = {0};
    if (key != MISS) {
        const uint id = (uint)key;
        const triangle face = load_triangle(indices, counts, positions, positions_at, id);
        const float4 met = meet(face, origin, direction);
        first.found = 1;
        first.instance = id / counts.y;
        first.triangle = id % counts.y;
        first.vertex = met.x >= fmax(met.y, met.z) ? face.corners.x
                       : met.y >= met.z            ? face.corners.y
                                                   : face.corners.z;
        first.distance = met.w;
        vstore3(met.xyz, 0, first.weights);
        vstore3(origin + direction * met.w, 0, first.point);
        vstore3(unit_or_up(cross(face.along, face.across)), 0, first.normal);
    }
    *answer = first;
}
