/* Tests of one triangle. Its corners are given as seen from the query's own point. */
#ifndef KNEAD_TREE_TRIANGLE_CL
#define KNEAD_TREE_TRIANGLE_CL

/* a * b - c * d by Kahan's method: its sign is exact, and no compiler can contract it. */
static inline float kn_product_difference(float a, float b, float c, float d)
{
    const float rounded = c * d;
    return fma(a, b, -rounded) + fma(-c, d, rounded);
}

/* Twice the area, along the normal. It is exactly zero if two corners are the same. */
static inline float3 kn_area_vector(float3 a, float3 b, float3 c)
{
    const float3 u = b - a, v = c - a;
    return (float3)(kn_product_difference(u.y, v.z, u.z, v.y),
                    kn_product_difference(u.z, v.x, u.x, v.z),
                    kn_product_difference(u.x, v.y, u.y, v.x));
}

static inline bool kn_has_area(const float3 *corners)
{
    const float3 size = fabs(kn_area_vector(corners[0], corners[1], corners[2]));
    return size.x + size.y + size.z > 1e-36f;
}

/* Scaling first keeps the squares of a tiny or huge vector in range. */
static inline float3 kn_unit_vector(float3 v)
{
    v *= 1 / (fabs(v.x) + fabs(v.y) + fabs(v.z));
    return v * rsqrt(dot(v, v));
}

/* ---- Rays ----------------------------------------------------------------------------------- */

/* After Woop, Benthin and Wald, "Watertight Ray/Triangle Intersection" (2013). Each corner is
 * sheared, by itself, into a space in which the ray is the z axis. Two triangles then agree exactly
 * on which side of their common edge it passes. */
typedef struct kn_ray_shear {
    uint axis; /* along which the ray runs fastest */
    float3 factors;
} kn_ray_shear;

static inline float3 kn_axis_last(float3 v, uint axis)
{
    return axis == 0 ? v.yzx : axis == 1 ? v.zxy : v;
}

static inline kn_ray_shear kn_shear_along(float3 direction)
{
    const float3 size = fabs(direction);
    kn_ray_shear shear;
    shear.axis = size.x > fmax(size.y, size.z) ? 0 : size.y > size.z ? 1 : 2;
    const float3 turned = kn_axis_last(direction, shear.axis);
    shear.factors = (float3)(-turned.xy, 1) / turned.z;
    return shear;
}

static inline float3 kn_sheared(kn_ray_shear shear, float3 corner)
{
    const float3 p = kn_axis_last(corner, shear.axis), by = shear.factors;
    return (float3)(fma(by.x, p.z, p.x), fma(by.y, p.z, p.y), by.z * p.z);
}

/* The corners' weights, and then the distance, which is negative for a miss. */
static inline float4 kn_ray_meets(kn_ray_shear shear, float3 a, float3 b, float3 c)
{
    a = kn_sheared(shear, a);
    b = kn_sheared(shear, b);
    c = kn_sheared(shear, c);
    const float u = kn_product_difference(b.x, c.y, b.y, c.x);
    const float v = kn_product_difference(c.x, a.y, c.y, a.x);
    const float w = kn_product_difference(a.x, b.y, a.y, b.x);
    const float sum = u + v + w;
    const bool inside = (fmin(fmin(u, v), w) >= 0 || fmax(fmax(u, v), w) <= 0) && sum != 0;
    const float3 weights = (float3)(u, v, w) * (1 / sum);
    return (float4)(weights, inside ? dot(weights, (float3)(a.z, b.z, c.z)) : -1);
}

/* ---- Closest points ------------------------------------------------------------------------- */

/* How far along the edge its closest point is, and then the squared distance to that. */
static inline float2 kn_closest_on_edge(float3 start, float3 edge)
{
    const float along = fmin(fmax(-dot(start, edge) / dot(edge, edge), 0.0f), 1.0f);
    const float3 point = start + along * edge;
    return (float2)(along, dot(point, point));
}

/* The corners' weights at the closest point, and then the squared distance. Each candidate is a
 * point of the triangle and is measured as one, so a sliver cannot seem nearer than it is. */
static inline float4 kn_closest_on_triangle(float3 a, float3 b, float3 c)
{
    const float3 ab = b - a, bc = c - b, ca = a - c;
    const float2 on_ab = kn_closest_on_edge(a, ab), on_bc = kn_closest_on_edge(b, bc),
                 on_ca = kn_closest_on_edge(c, ca);
    const float least = fmin(fmin(on_ab.y, on_bc.y), on_ca.y);
    const float3 on_edge = least == on_ab.y   ? (float3)(1 - on_ab.x, on_ab.x, 0)
                           : least == on_bc.y ? (float3)(0, 1 - on_bc.x, on_bc.x)
                                              : (float3)(on_ca.x, 0, 1 - on_ca.x);

    const float3 normal = cross(ca, ab), turned = cross(normal, a);
    const float scale = 1 / dot(normal, normal);
    const float v = dot(turned, ca) * scale, w = dot(turned, ab) * scale;
    const float3 point = a + v * ab - w * ca;
    const float squared = dot(point, point);
    const bool inside = (fmin(v, w) >= 0) & (v + w <= 1) & (squared < least);
    return inside ? (float4)(1 - (v + w), v, w, squared) : (float4)(on_edge, least);
}

/* ---- Swept spheres -------------------------------------------------------------------------- */

/* When a point that leaves the origin at `velocity` comes within `radius` of `center`, or a
 * negative number. It goes by the nearest approach, which keeps its precision far away. */
static inline float kn_time_to_reach(float3 center, float3 velocity, float radius)
{
    const float inverse = 1 / fmax(dot(velocity, velocity), FLT_MIN);
    const float nearest = dot(center, velocity) * inverse;
    const float3 gap = center - nearest * velocity;
    const float inside = radius * radius - dot(gap, gap);
    /* One that starts a rounding error inside, and goes in, meets it at once. */
    return inside >= 0 && nearest > 0 ? fmax(nearest - sqrt(inside * inverse), 0.0f) : -1;
}

static inline float kn_earlier(float a, float b)
{
    return a < 0 || (b >= 0 && b < a) ? b : a;
}

/* The same for an edge and its first corner. */
static inline float kn_time_to_edge(float3 start, float3 edge, float3 velocity, float radius)
{
    const float3 axis = edge / fmax(dot(edge, edge), FLT_MIN);
    const float start_along = dot(start, axis), speed_along = dot(velocity, axis);
    const float time =
        kn_time_to_reach(start - start_along * edge, velocity - speed_along * edge, radius);
    const float along = time * speed_along - start_along;
    return kn_earlier(along >= 0 && along <= 1 ? time : -1,
                      kn_time_to_reach(start, velocity, radius));
}

/* When a sphere first touches a triangle that has an area, or a negative number. */
static inline float kn_sphere_meets(kn_ray_shear shear, float3 velocity, float radius, float3 a,
                                    float3 b, float3 c)
{
    if (kn_closest_on_triangle(a, b, c).w <= radius * radius) return 0;
    /* The face is met by the sphere's point that is nearest to its plane. */
    const float3 normal = kn_unit_vector(kn_area_vector(a, b, c));
    const float3 lead = normal * copysign(radius, dot(normal, a));
    const float4 met = kn_ray_meets(shear, a - lead, b - lead, c - lead);
    float time = met.w;
    /* Rounding may leave a sphere that rests on the face just past it, and yet not touching. */
    const bool rests = fabs(dot(normal, a)) >= radius * (1 - 0x1p-10f) && dot(lead, velocity) > 0;
    if (rests && fmin(fmin(met.x, met.y), met.z) >= 0) time = fmax(time, 0.0f);
    time = kn_earlier(time, kn_time_to_edge(a, b - a, velocity, radius));
    time = kn_earlier(time, kn_time_to_edge(b, c - b, velocity, radius));
    return kn_earlier(time, kn_time_to_edge(c, a - c, velocity, radius));
}

#endif
