/* Gathers a mesh emitter's triangles, so that births need none of the game's buffers. */

/* Where a mesh lies in its buffers, counted in floats and in indices. */
typedef struct mesh_layout {
    ulong position_offset, index_offset;
    uint stride, vertex_count, index_size, triangle_count;
} mesh_layout;

/* An index that names no vertex takes the last, as kernels may write the indices. */
static float3 load_corner(global const float *positions, global const ushort *indices,
                          mesh_layout mesh, size_t corner)
{
    const size_t at = mesh.index_offset + corner;
    const uint vertex = mesh.index_size == 4   ? ((global const uint *)indices)[at]
                        : mesh.index_size == 2 ? indices[at]
                                               : (uint)corner;
    global const float *xyz =
        positions + mesh.position_offset + (size_t)min(vertex, mesh.vertex_count - 1) * mesh.stride;
    return (float3)(xyz[0], xyz[1], xyz[2]);
}

/* From `first` on, `triangles` gets each one's area, and then each one's three corners. */
kernel void gather_triangles(global const float *positions, global const ushort *indices,
                             mesh_layout mesh, global float *triangles, ulong first)
{
    const size_t i = get_global_id(0);
    float3 corners[3];
    for (uint k = 0; k < 3; k++) {
        corners[k] = load_corner(positions, indices, mesh, 3 * i + k);
        vstore3(corners[k], 3 * i + k, triangles + first + mesh.triangle_count);
    }
    const float area = length(cross(corners[1] - corners[0], corners[2] - corners[0]));
    triangles[first + i] = isfinite(area) ? area : 0;
}
