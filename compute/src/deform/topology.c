/* Topologies, and the normals and tangents that are rebuilt over them. */
#include "mesh.h"

static void release(kn_context *kn, void *record)
{
    const kn_topology_record *self = record;
    kn_destroy_buffer(kn, self->spans);
    kn_destroy_buffer(kn, self->fans);
    kn_destroy_buffer(kn, self->indices);
}

static const kn_record_type type = {"topology", sizeof(kn_topology_record), release};

kn_topology kn_create_topology_sized(kn_context *kn, const kn_topology_desc *given,
                                     size_t desc_size)
{
    kn_call call = kn_start_call(kn, "kn_create_topology");
    kn_topology_record *self = kn_new_record(&call, &type);
    if (!self) return (kn_topology){0};
    kn_topology_desc desc;
    kn_copy_struct(&desc, sizeof desc, given, desc_size);
    kn_host_mesh mesh;
    if (kn_keep_status(&call, kn_read_host_mesh(kn, &desc, &mesh)))
        kn_make_fans(&call, &mesh, self);
    self->indices = kn_make_buffer(&call, mesh.indices, mesh.index_count * sizeof(uint32_t),
                                   "a topology's indices");
    self->vertex_count = mesh.vertex_count;
    self->index_count = mesh.index_count;
    kn_free_host_mesh(kn, &mesh);
    return (kn_topology){kn_add_record(&call, self)};
}

kn_status kn_destroy_topology(kn_context *kn, kn_topology topology)
{
    return kn_destroy_record(kn_start_call(kn, "kn_destroy_topology"), &type, topology.id);
}

const kn_topology_record *kn_get_topology(kn_call *call, kn_topology topology)
{
    return kn_get_record(call, &type, topology.id);
}

static void choose_over_fans(kn_call *call, const char *kernel, const kn_topology_record *mesh,
                             kn_view positions, kn_view normals)
{
    kn_choose_kernel(call, "deform/normals", kernel);
    kn_pass_buffer(call, "spans", mesh->spans);
    kn_pass_buffer(call, "fans", mesh->fans);
    kn_pass_uint(call, "count", mesh->vertex_count);
    kn_pass_view(call, "positions", positions);
    kn_pass_view(call, "normals", normals);
}

kn_status kn_rebuild_normals(kn_context *kn, kn_topology topology, kn_view positions,
                             kn_view normals)
{
    kn_call call = kn_start_call(kn, "kn_rebuild_normals");
    const kn_topology_record *mesh = kn_get_topology(&call, topology);
    if (!mesh) return call.status;
    const size_t total = positions.count;
    KN_TRY(kn_check_instances(kn, &positions, mesh->vertex_count, "kn_rebuild_normals: positions"));
    KN_TRY(kn_check_vertex_view(kn, &normals, KN_XYZ, total, "kn_rebuild_normals: normals"));
    choose_over_fans(&call, "rebuild_normals", mesh, positions, normals);
    return kn_launch_items(&call, total);
}

kn_status kn_rebuild_tangents(kn_context *kn, kn_topology topology, kn_view positions,
                              kn_view normals, kn_view uvs, kn_view tangents)
{
    kn_call call = kn_start_call(kn, "kn_rebuild_tangents");
    const kn_topology_record *mesh = kn_get_topology(&call, topology);
    if (!mesh) return call.status;
    const size_t count = mesh->vertex_count, total = positions.count;
    KN_TRY(kn_check_instances(kn, &positions, count, "kn_rebuild_tangents: positions"));
    KN_TRY(kn_check_vertex_view(kn, &normals, KN_XYZ, total, "kn_rebuild_tangents: normals"));
    KN_TRY(kn_check_vertex_view(kn, &uvs, 2 * sizeof(float), count, "kn_rebuild_tangents: uvs"));
    KN_TRY(kn_check_vertex_view(kn, &tangents, 4 * sizeof(float), total,
                                "kn_rebuild_tangents: tangents"));
    choose_over_fans(&call, "rebuild_tangents", mesh, positions, normals);
    kn_pass_view(&call, "uvs", uvs);
    kn_pass_view(&call, "tangents", tangents);
    return kn_launch_items(&call, total);
}
