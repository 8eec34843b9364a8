/* Each vertex gathers from the triangles around it in a fixed order, so no two work items write
 * one place and the result repeats exactly. */
#ifndef KNEAD_DEFORM_FANS_CL
#define KNEAD_DEFORM_FANS_CL

#include <knead/deform/view.cl>

/* In a fan, this marks a change of the vertex at the centre: fans cross UV seams. */
#define NEW_CENTRE 0xffffffffu

typedef struct fan {
    global const uint2 *entries; /* the two other corners of each triangle */
    uint2 span;                  /* where this vertex's start and end */
    global const float *positions;
    ulong2 positions_at;
    uint first, vertex; /* the instance's first vertex, and this one within it */
} fan;

static inline float3 fan_point(fan around, uint vertex)
{
    return load_xyz(around.positions, around.positions_at, around.first + vertex);
}

static inline float3 fan_normal(fan around)
{
    float3 centre = fan_point(around, around.vertex);
    float3 sum = 0;
    for (uint i = around.span.x; i < around.span.y; i++) {
        const uint2 corners = around.entries[i];
        const float3 last = fan_point(around, corners.y);
        if (corners.x == NEW_CENTRE)
            centre = last;
        else
            sum += cross(fan_point(around, corners.x) - centre, last - centre);
    }
    return unit_or_up(sum);
}

/* A seam's two sides have different tangents, so only the vertex's own triangles count. */
static inline float4 fan_tangent(fan around, float3 normal, global const float *uvs, ulong2 uvs_at)
{
    const float3 centre = fan_point(around, around.vertex);
    const float2 uv = vload2(0, uvs + word_of(uvs_at, around.vertex));
    float3 sum = 0;
    float side = 0;
    bool own = true;
    for (uint i = around.span.x; i < around.span.y; i++) {
        const uint2 corners = around.entries[i];
        if (corners.x == NEW_CENTRE) own = corners.y == around.vertex;
        if (corners.x == NEW_CENTRE || !own) continue;
        const float3 a = fan_point(around, corners.x) - centre;
        const float3 b = fan_point(around, corners.y) - centre;
        const float2 s = vload2(0, uvs + word_of(uvs_at, corners.x)) - uv;
        const float2 t = vload2(0, uvs + word_of(uvs_at, corners.y)) - uv;
        const float turn = sign(s.x * t.y - s.y * t.x);
        sum += (a * t.y - b * s.y) * turn;
        side += turn * sign(dot(cross(a, b), normal));
    }
    const float3 axis = fabs(normal.x) < 0.9f ? (float3)(1, 0, 0) : (float3)(0, 1, 0);
    const float3 across = unit_or(cross(normal, sum), cross(normal, axis));
    const float3 tangent = unit_or(cross(across, normal), axis);
    return (float4)(tangent, side < 0 ? -1 : 1);
}

#endif
