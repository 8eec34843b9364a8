#include "mesh.h"

#include <string.h>

static kn_status read_vectors(kn_context *kn, kn_view view, const char *what, float **vectors)
{
    KN_TRY(kn_check_view(kn, &view, KN_XYZ, what));
    const size_t span = (view.count - 1) * view.stride + KN_XYZ;
    *vectors = kn_allocate(kn, span, 1);
    if (!*vectors) return KN_ERROR_MEMORY;
    char *bytes = (char *)*vectors;
    const kn_status read = kn_read(kn, view.buffer, view.offset, span, bytes);
    for (size_t i = 1; view.stride != KN_XYZ && i < view.count; i++)
        memmove(bytes + i * KN_XYZ, bytes + i * view.stride, KN_XYZ);
    return read;
}

static void widen(uint32_t *indices, size_t count)
{
    for (size_t i = count; i-- > 0;) {
        uint16_t narrow;
        memcpy(&narrow, (const char *)indices + i * sizeof narrow, sizeof narrow);
        indices[i] = narrow;
    }
}

static kn_status read_indices(kn_context *kn, const kn_topology_desc *desc, kn_host_mesh *mesh)
{
    mesh->indices = kn_allocate(kn, mesh->index_count, sizeof *mesh->indices);
    if (!mesh->indices) return KN_ERROR_MEMORY;
    if (!desc->indices.id) {
        for (size_t i = 0; i < mesh->index_count; i++) mesh->indices[i] = (uint32_t)i;
        return KN_OK;
    }
    const size_t size = desc->index_size ? desc->index_size : sizeof(uint32_t);
    KN_TRY(kn_read(kn, desc->indices, desc->index_offset, mesh->index_count * size, mesh->indices));
    if (size == sizeof(uint16_t)) widen(mesh->indices, mesh->index_count);
    for (size_t i = 0; i < mesh->index_count; i++)
        if (mesh->indices[i] >= mesh->vertex_count)
            return kn_fail(kn, KN_ERROR_RANGE,
                           "kn_create_topology: index %zu is %u, but there are %zu vertices", i,
                           mesh->indices[i], mesh->vertex_count);
    return KN_OK;
}

static kn_status check_counts(kn_context *kn, const kn_topology_desc *desc,
                              const kn_host_mesh *mesh)
{
    if (desc->index_size != 0 && desc->index_size != 2 && desc->index_size != 4)
        return kn_fail(kn, KN_ERROR_USAGE, "kn_create_topology: index_size is %zu, not 2 or 4",
                       desc->index_size);
    if (!desc->indices.id && desc->index_count)
        return kn_fail(kn, KN_ERROR_USAGE, "kn_create_topology: an index_count needs indices");
    if (!mesh->vertex_count || !mesh->index_count || mesh->index_count % 3)
        return kn_fail(kn, KN_ERROR_USAGE,
                       "kn_create_topology: %zu corners on %zu vertices are not whole triangles",
                       mesh->index_count, mesh->vertex_count);
    if (desc->normals.buffer.id && desc->normals.count != mesh->vertex_count)
        return kn_fail(kn, KN_ERROR_USAGE, "kn_create_topology: %zu positions, but %zu normals",
                       mesh->vertex_count, desc->normals.count);
    /* Fans number their entries in 32 bits, and have up to one a vertex and one a corner. */
    if (mesh->vertex_count > KN_MOST_VERTICES || mesh->index_count > KN_MOST_VERTICES)
        return kn_fail(kn, KN_ERROR_RANGE, "kn_create_topology: at most %d vertices and indices",
                       KN_MOST_VERTICES);
    return KN_OK;
}

kn_status kn_read_host_mesh(kn_context *kn, const kn_topology_desc *desc, kn_host_mesh *mesh)
{
    *mesh =
        (kn_host_mesh){.vertex_count = desc->positions.count,
                       .index_count = desc->indices.id ? desc->index_count : desc->positions.count};
    kn_status status = check_counts(kn, desc, mesh);
    if (status == KN_OK)
        status =
            read_vectors(kn, desc->positions, "kn_create_topology: positions", &mesh->positions);
    if (status == KN_OK && desc->normals.buffer.id)
        status = read_vectors(kn, desc->normals, "kn_create_topology: normals", &mesh->normals);
    return status == KN_OK ? read_indices(kn, desc, mesh) : status;
}

void kn_free_host_mesh(kn_context *kn, kn_host_mesh *mesh)
{
    kn_free(kn, mesh->positions);
    kn_free(kn, mesh->normals);
    kn_free(kn, mesh->indices);
}
