/* A context's topologies, and the kernel that they share. */
#include "mesh.h"

#include <string.h>

/* Its handle is that of its spans, so the core's rules make a stale or foreign one unknown. */
typedef struct topology {
    struct topology *next;
    kn_fans fans;
    size_t vertex_count;
} topology;

typedef struct layer {
    topology *topologies;
    kn_kernel normals;
} layer;

static const char layer_key = 0;

static void destroy(kn_context *kn, topology *ended)
{
    kn_destroy_buffer(kn, ended->fans.spans);
    kn_destroy_buffer(kn, ended->fans.entries);
    kn_free(kn, ended);
}

static void release_layer(kn_context *kn, void *data)
{
    layer *self = data;
    while (self->topologies) {
        topology *ended = self->topologies;
        self->topologies = ended->next;
        destroy(kn, ended);
    }
    kn_free(kn, self);
}

static layer *open_layer(kn_context *kn)
{
    layer *self = kn_attached(kn, &layer_key);
    if (!self) {
        self = kn_allocate(kn, 1, sizeof *self);
        if (!self) return NULL;
        if (kn_attach(kn, &layer_key, self, release_layer) != KN_OK) {
            kn_free(kn, self);
            return NULL;
        }
    }
    if (!self->normals.id)
        self->normals = kn_load_kernel(kn, "knead/deform/normals.cl", "rebuild_normals");
    return self->normals.id ? self : NULL;
}

/* The link that points to it. */
static topology **find(kn_context *kn, kn_topology handle, const char *caller)
{
    layer *self = kn_attached(kn, &layer_key);
    for (topology **link = self ? &self->topologies : NULL; link && *link; link = &(*link)->next)
        if ((*link)->fans.spans.id == handle.id) return link;
    kn_fail(kn, KN_ERROR_HANDLE, "%s: the topology is null, destroyed or another context's",
            caller);
    return NULL;
}

kn_topology kn_create_topology_sized(kn_context *kn, const kn_topology_desc *given,
                                     size_t desc_size)
{
    if (!kn) return (kn_topology){0};
    kn_topology_desc desc = {0};
    if (given) memcpy(&desc, given, desc_size < sizeof desc ? desc_size : sizeof desc);

    kn_host_mesh mesh;
    layer *self = kn_read_host_mesh(kn, &desc, &mesh) == KN_OK ? open_layer(kn) : NULL;
    topology *made = self ? kn_allocate(kn, 1, sizeof *made) : NULL;
    const bool built = made && kn_make_fans(kn, &mesh, &made->fans) == KN_OK;
    kn_free_host_mesh(kn, &mesh);
    if (!built) {
        if (made) destroy(kn, made);
        return (kn_topology){0};
    }
    made->vertex_count = desc.positions.count;
    made->next = self->topologies;
    self->topologies = made;
    return (kn_topology){made->fans.spans.id};
}

kn_status kn_destroy_topology(kn_context *kn, kn_topology handle)
{
    if (!kn) return KN_ERROR_USAGE;
    if (!handle.id) return KN_OK;
    topology **link = find(kn, handle, "kn_destroy_topology");
    if (!link) return KN_ERROR_HANDLE;
    topology *ended = *link;
    *link = ended->next;
    destroy(kn, ended);
    return KN_OK;
}

typedef struct view_names {
    const char *what, *buffer, *offset, *stride;
} view_names;

static kn_status set_view(kn_context *kn, kn_kernel kernel, const view_names *names, kn_view view,
                          size_t vertex_count)
{
    kn_status status = kn_check_xyz_view(kn, &view, names->what);
    if (status != KN_OK) return status;
    if (view.count != vertex_count)
        return kn_fail(kn, KN_ERROR_USAGE, "%s: there are %zu, but the topology has %zu vertices",
                       names->what, view.count, vertex_count);
    const uint64_t offset = view.offset / sizeof(float);
    status = kn_set_buffer(kn, kernel, names->buffer, view.buffer);
    if (status == KN_OK) status = kn_set_vector(kn, kernel, names->offset, KN_ULONG, 1, &offset);
    if (status != KN_OK) return status;
    return kn_set_uint(kn, kernel, names->stride, (uint32_t)(view.stride / sizeof(float)));
}

kn_status kn_rebuild_normals(kn_context *kn, kn_topology handle, kn_view positions, kn_view normals)
{
    static const view_names in = {"kn_rebuild_normals: positions", "positions", "position_offset",
                                  "position_stride"};
    static const view_names out = {"kn_rebuild_normals: normals", "normals", "normal_offset",
                                   "normal_stride"};
    if (!kn) return KN_ERROR_USAGE;
    topology **link = find(kn, handle, "kn_rebuild_normals");
    if (!link) return KN_ERROR_HANDLE;
    const topology *mesh = *link;
    const kn_kernel kernel = ((const layer *)kn_attached(kn, &layer_key))->normals;

    kn_status status = set_view(kn, kernel, &in, positions, mesh->vertex_count);
    if (status == KN_OK) status = set_view(kn, kernel, &out, normals, mesh->vertex_count);
    if (status == KN_OK) status = kn_set_buffer(kn, kernel, "span", mesh->fans.spans);
    if (status == KN_OK) status = kn_set_buffer(kn, kernel, "fans", mesh->fans.entries);
    return status == KN_OK ? kn_run(kn, kernel, mesh->vertex_count) : status;
}
