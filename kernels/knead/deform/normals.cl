/* Each vertex gathers from the triangles around it in a fixed order, so no two work items write
 * one place and the result repeats exactly. `spans` is where a vertex's fan starts and ends in
 * `fans`, whose entries are the two other corners of each triangle. */
#include <knead/deform/view.cl>

/* In a fan, this marks a change of the vertex at the centre: fans cross UV seams. */
#define NEW_CENTRE 0xffffffffu

kernel void rebuild_normals(global const uint2 *spans, global const uint2 *fans, uint count,
                            global const float *positions, ulong2 positions_at,
                            global float *normals, ulong2 normals_at)
{
    const uint id = get_global_id(0), vertex = id % count, first = id - vertex;
    const uint2 span = spans[vertex];
    float3 centre = load_xyz(positions, positions_at, id);
    float3 sum = 0;
    for (uint i = span.x; i < span.y; i++) {
        const uint2 corners = fans[i];
        const float3 last = load_xyz(positions, positions_at, first + corners.y);
        if (corners.x == NEW_CENTRE)
            centre = last;
        else
            sum +=
                cross(load_xyz(positions, positions_at, first + corners.x) - centre, last - centre);
    }
    store_xyz(unit_or_up(sum), normals, normals_at, id);
}

/* A seam's two sides have different tangents, so only the vertex's own triangles count. */
kernel void rebuild_tangents(global const uint2 *spans, global const uint2 *fans, uint count,
                             global const float *positions, ulong2 positions_at,
                             global const float *normals, ulong2 normals_at,
                             global const float *uvs, ulong2 uvs_at, global float *tangents,
                             ulong2 tangents_at)
{
    const uint id = get_global_id(0), vertex = id % count, first = id - vertex;
    const uint2 span = spans[vertex];
    const float3 centre = load_xyz(positions, positions_at, id);
    const float3 normal = load_xyz(normals, normals_at, id);
    const float2 uv = vload2(0, uvs + word_of(uvs_at, vertex));
    float3 sum = 0;
    float side = 0;
    bool own = true;
    for (uint i = span.x; i < span.y; i++) {
        const uint2 corners = fans[i];
        if (corners.x == NEW_CENTRE) own = corners.y == vertex;
        if (corners.x == NEW_CENTRE || !own) continue;
        const float3 a = load_xyz(positions, positions_at, first + corners.x) - centre;
        const float3 b = load_xyz(positions, positions_at, first + corners.y) - centre;
        const float2 s = vload2(0, uvs + word_of(uvs_at, corners.x)) - uv;
        const float2 t = vload2(0, uvs + word_of(uvs_at, corners.y)) - uv;
        const float turn = sign(s.x * t.y - s.y * t.x);
        sum += (a * t.y - b * s.y) * turn;
        side += turn * sign(dot(cross(a, b), normal));
    }
    const float3 axis = fabs(normal.x) < 0.9f ? (float3)(1, 0, 0) : (float3)(0, 1, 0);
    const float3 across = unit_or(cross(normal, sum), cross(normal, axis));
    const float3 tangent = unit_or(cross(across, normal), axis);
    vstore4((float4)(tangent, side < 0 ? -1 : 1), 0, tangents + word_of(tangents_at, id));
}
