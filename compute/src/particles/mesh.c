#include "mesh.h"

#include <knead/algorithms.h>

#include <stdio.h>

/* Each gathered triangle takes an area and three corners. */
enum { TRIANGLE_FLOATS = 10 };

static kn_status check_corners(const kn_call *call, kn_view positions, kn_buffer indices,
                               size_t offset, size_t corners, size_t size)
{
    kn_context *kn = call->kn;
    if (!positions.count || !corners || corners % 3)
        return kn_fail(kn, KN_ERROR_USAGE,
                       "%s: %zu corners on %zu vertices are not whole triangles", call->name,
                       corners, positions.count);
    if ((size != 2 && size != 4) || offset % size)
        return kn_fail(kn, KN_ERROR_USAGE, "%s: index_size must be 2 or 4, and divide index_offset",
                       call->name);
    kn_buffer_info info = {0};
    if (indices.id && kn_get_buffer_info(kn, indices, &info)) return kn_last_status(kn);
    if (positions.count > INT32_MAX || corners > INT32_MAX || positions.stride > UINT32_MAX ||
        (indices.id && (offset > info.size || corners > (info.size - offset) / size)))
        return kn_fail(kn, KN_ERROR_RANGE,
                       "%s: %zu corners are too many, or lie outside mesh_indices", call->name,
                       corners);
    return KN_OK;
}

kn_emitter_mesh kn_lay_out_mesh(kn_call *call, kn_view positions, kn_buffer indices,
                                size_t index_offset, size_t index_count, size_t index_size)
{
    char what[64];
    snprintf(what, sizeof what, "%s: mesh_positions", call->name);
    const size_t corners = indices.id ? index_count : positions.count;
    const size_t size = index_size ? index_size : sizeof(uint32_t);
    if (!kn_keep_status(call, kn_check_view(call->kn, &positions, sizeof(float[3]), what)) ||
        !kn_keep_status(call, check_corners(call, positions, indices, index_offset, corners, size)))
        return (kn_emitter_mesh){0};
    return (kn_emitter_mesh){positions.buffer, indices,
                             .layout = {.position_offset = positions.offset / sizeof(float),
                                        .index_offset = index_offset / size,
                                        .stride = (uint32_t)(positions.stride / sizeof(float)),
                                        .vertex_count = (uint32_t)positions.count,
                                        .index_size = indices.id ? (uint32_t)size : 0,
                                        .triangle_count = (uint32_t)(corners / 3)}};
}

bool kn_gather_mesh(kn_gathered *meshes, kn_emitter_mesh *mesh)
{
    if (!mesh->layout.triangle_count || mesh->tried_in > meshes->update) return mesh->is_gathered;
    kn_call call = kn_start_call(meshes->call.kn, meshes->call.name);
    const uint64_t first = (uint64_t)meshes->count * TRIANGLE_FLOATS;
    const kn_view areas = {
        kn_scratch(&call, "emitter triangles", meshes->room * sizeof(float[TRIANGLE_FLOATS])),
        (size_t)first * sizeof(float), .count = mesh->layout.triangle_count};
    kn_choose_kernel(&call, "particles/triangles", "gather_triangles");
    kn_pass_buffer(&call, "positions", mesh->positions);
    kn_pass_buffer(&call, "indices", mesh->indices);
    kn_pass_bytes(&call, "mesh", &mesh->layout, sizeof mesh->layout);
    kn_pass_buffer(&call, "triangles", areas.buffer);
    kn_pass_bytes(&call, "first", &first, sizeof first);
    if (kn_launch_items(&call, areas.count) == KN_OK)
        call.status =
            kn_scan(call.kn, &(kn_scan_desc){areas, .scalar = KN_FLOAT, .inclusive = true});
    kn_keep_status(&meshes->call, call.status);
    if (!call.status) meshes->buffer = areas.buffer;
    mesh->tried_in = meshes->update + 1;
    mesh->is_gathered = !call.status;
    mesh->first_triangle = (uint32_t)meshes->count;
    meshes->count += areas.count;
    return mesh->is_gathered;
}
