/* Signed distances to shapes, negative inside. Unless it is given ends, a shape is centred on the
 * origin with its axis along Y: move the point instead. min unites shapes, max intersects them,
 * and max(a, -b) cuts b from a. */
#ifndef KNEAD_DISTANCE_CL
#define KNEAD_DISTANCE_CL

static inline float kn_sphere_distance(float3 p, float radius)
{
    return length(p) - radius;
}

/* The plane lies `height` along its unit normal. */
static inline float kn_plane_distance(float3 p, float3 normal, float height)
{
    return dot(p, normal) - height;
}

static inline float kn_box_distance(float3 p, float3 half_size)
{
    const float3 beyond = fabs(p) - half_size;
    return length(fmax(beyond, 0.0f)) + fmin(fmax(beyond.x, fmax(beyond.y, beyond.z)), 0.0f);
}

static inline float kn_capsule_distance(float3 p, float3 start, float3 end, float radius)
{
    const float3 axis = end - start;
    const float along = dot(p - start, axis) / fmax(dot(axis, axis), FLT_MIN);
    return distance(p, start + axis * clamp(along, 0.0f, 1.0f)) - radius;
}

static inline float kn_cylinder_distance(float3 p, float radius, float half_height)
{
    const float2 beyond = (float2)(length(p.xz) - radius, fabs(p.y) - half_height);
    return length(fmax(beyond, 0.0f)) + fmin(fmax(beyond.x, beyond.y), 0.0f);
}

static inline float kn_torus_distance(float3 p, float ring_radius, float tube_radius)
{
    return length((float2)(length(p.xz) - ring_radius, p.y)) - tube_radius;
}

/* min(a, b), with the crease filled wherever the two differ by less than `width`. */
static inline float kn_smooth_union(float a, float b, float width)
{
    const float overlap = fmax(width - fabs(a - b), 0.0f);
    return fmin(a, b) - overlap * overlap / fmax(4 * width, FLT_MIN);
}

#endif
