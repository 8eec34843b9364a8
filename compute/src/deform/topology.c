/* Topologies, and the normals and tangents that are rebuilt over them. */
#include "mesh.h"

static void release(kn_context *kn, void *record)
{
    const kn_topology_record *self = record;
    kn_destroy_buffer(kn, self->spans);
    kn_destroy_buffer(kn, self->fans);
    kn_destroy_buffer(kn, self->indices);
}

static kn_status build(kn_context *kn, void *record, const void *desc, kn_buffer *handle)
{
    kn_topology_record *self = record;
    kn_host_mesh mesh;
    kn_status status = kn_read_host_mesh(kn, desc, &mesh);
    if (status == KN_OK) status = kn_make_fans(kn, &mesh, self);
    if (status == KN_OK)
        status = kn_make_deform_buffer(kn, &self->indices, mesh.indices,
                                       mesh.index_count * sizeof(uint32_t), "a topology's indices");
    self->vertex_count = mesh.vertex_count;
    self->index_count = mesh.index_count;
    kn_free_host_mesh(kn, &mesh);
    *handle = self->spans;
    return status;
}

static const kn_record_type type = {"topology", sizeof(kn_topology_record), release, build};

kn_topology kn_create_topology_sized(kn_context *kn, const kn_topology_desc *given,
                                     size_t desc_size)
{
    kn_topology_desc desc;
    kn_take_deform_struct(&desc, sizeof desc, given, desc_size);
    return (kn_topology){kn_create_record(kn, &type, &desc)};
}

kn_status kn_destroy_topology(kn_context *kn, kn_topology topology)
{
    return kn_destroy_record(kn, &type, topology.id);
}

const kn_topology_record *kn_find_topology(kn_context *kn, kn_topology topology)
{
    return kn_find_record(kn, &type, topology.id);
}

static kn_call call_over_fans(kn_context *kn, kn_deform_kernel kernel,
                              const kn_topology_record *mesh, kn_view positions, kn_view normals)
{
    kn_call call = kn_call_deform_kernel(kn, kernel);
    kn_call_with_buffer(&call, "spans", mesh->spans);
    kn_call_with_buffer(&call, "fans", mesh->fans);
    kn_call_with_count(&call, "count", mesh->vertex_count);
    KN_CALL_WITH_VIEW(&call, "positions", positions);
    KN_CALL_WITH_VIEW(&call, "normals", normals);
    return call;
}

kn_status kn_rebuild_normals(kn_context *kn, kn_topology topology, kn_view positions,
                             kn_view normals)
{
    if (!kn) return KN_ERROR_USAGE;
    const kn_topology_record *mesh = kn_find_topology(kn, topology);
    if (!mesh) return KN_ERROR_HANDLE;
    const size_t total = positions.count;
    KN_CHECK(
        kn_check_instances(kn, &positions, mesh->vertex_count, "kn_rebuild_normals: positions"));
    KN_CHECK(kn_check_vertex_view(kn, &normals, KN_XYZ, total, "kn_rebuild_normals: normals"));
    kn_call call = call_over_fans(kn, KN_RUN_NORMALS, mesh, positions, normals);
    return kn_call_over(&call, total);
}

kn_status kn_rebuild_tangents(kn_context *kn, kn_topology topology, kn_view positions,
                              kn_view normals, kn_view uvs, kn_view tangents)
{
    if (!kn) return KN_ERROR_USAGE;
    const kn_topology_record *mesh = kn_find_topology(kn, topology);
    if (!mesh) return KN_ERROR_HANDLE;
    const size_t count = mesh->vertex_count, total = positions.count;
    KN_CHECK(kn_check_instances(kn, &positions, count, "kn_rebuild_tangents: positions"));
    KN_CHECK(kn_check_vertex_view(kn, &normals, KN_XYZ, total, "kn_rebuild_tangents: normals"));
    KN_CHECK(kn_check_vertex_view(kn, &uvs, 2 * sizeof(float), count, "kn_rebuild_tangents: uvs"));
    KN_CHECK(kn_check_vertex_view(kn, &tangents, 4 * sizeof(float), total,
                                  "kn_rebuild_tangents: tangents"));
    kn_call call = call_over_fans(kn, KN_RUN_TANGENTS, mesh, positions, normals);
    KN_CALL_WITH_VIEW(&call, "uvs", uvs);
    KN_CALL_WITH_VIEW(&call, "tangents", tangents);
    return kn_call_over(&call, total);
}
