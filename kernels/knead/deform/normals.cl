/* Each vertex gathers from the triangles around it in a fixed order, so no two work items write
 * one place and the result repeats exactly. */

/* In a fan, this marks a change of the vertex at the centre: fans cross UV seams. */
#define NEW_CENTRE 0xffffffffu

/* vload3 may read a fourth float, which the last vertex of a game's buffer lacks. */
static float3 load_xyz(global const float *floats, uint stride, uint index)
{
    global const float *at = floats + (size_t)index * stride;
    return (float3)(at[0], at[1], at[2]);
}

/* Offsets and strides are in floats. `span` is where a vertex's fan starts and ends in `fans`,
 * whose entries are the two other corners of each triangle. */
kernel void rebuild_normals(global const uint2 *span, global const uint2 *fans,
                            global const float *positions, ulong position_offset,
                            uint position_stride, global float *normals, ulong normal_offset,
                            uint normal_stride)
{
    const uint vertex = get_global_id(0);
    const uint2 range = span[vertex];
    positions += position_offset;

    float3 centre = load_xyz(positions, position_stride, vertex);
    float3 sum = 0;
    for (uint i = range.x; i < range.y; i++) {
        const uint2 corners = fans[i];
        const float3 last = load_xyz(positions, position_stride, corners.y);
        if (corners.x == NEW_CENTRE)
            centre = last;
        else
            sum += cross(load_xyz(positions, position_stride, corners.x) - centre, last - centre);
    }

    /* Scaling first keeps the squares of a tiny or huge mesh's sum in range. */
    const float3 size = fabs(sum);
    const float scale = size.x + size.y + size.z;
    sum = scale > 1e-36f && scale < 1e36f ? sum * (1 / scale) : (float3)(0, 1, 0);
    sum *= rsqrt(dot(sum, sum));

    global float *normal = normals + normal_offset + (size_t)vertex * normal_stride;
    normal[0] = sum.x;
    normal[1] = sum.y;
    normal[2] = sum.z;
}
