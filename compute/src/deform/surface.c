/* Welds a mesh by position, for work that must not open its seams or hard edges. */
#include "mesh.h"

/* `point_of` holds each vertex's first twin, which is never a later vertex. */
static void number_points(kn_surface *surface)
{
    uint32_t *point_of = surface->point_of;
    for (uint32_t vertex = 0; vertex < surface->mesh.vertex_count; vertex++) {
        if (point_of[vertex] == vertex) {
            surface->vertex_of[surface->point_count] = vertex;
            point_of[vertex] = (uint32_t)surface->point_count++;
        } else {
            point_of[vertex] = point_of[point_of[vertex]];
        }
    }
}

static void list_triangles(const kn_surface *surface)
{
    const kn_host_mesh *mesh = &surface->mesh;
    const uint32_t *point_of = surface->point_of;
    uint32_t *starts = surface->starts;
    for (size_t i = 0; i < mesh->index_count; i++) starts[point_of[mesh->indices[i]]]++;
    for (size_t i = 0; i < surface->point_count; i++) starts[i + 1] += starts[i];

    /* Filling each list from its end leaves `starts` at its start. */
    for (size_t i = 0; i < mesh->index_count; i += 3) {
        const uint32_t a = point_of[mesh->indices[i]], b = point_of[mesh->indices[i + 1]],
                       c = point_of[mesh->indices[i + 2]];
        surface->corners[--starts[a]] = (kn_pair){b, c};
        surface->corners[--starts[b]] = (kn_pair){c, a};
        surface->corners[--starts[c]] = (kn_pair){a, b};
    }
}

kn_status kn_read_surface(kn_context *kn, const kn_topology_record *topology, kn_view positions,
                          kn_surface *surface)
{
    const size_t count = topology->vertex_count;
    const kn_topology_desc desc = {
        .positions = positions, .indices = topology->indices, .index_count = topology->index_count};
    *surface = (kn_surface){.point_of = kn_allocate(kn, count, sizeof(uint32_t)),
                            .vertex_of = kn_allocate(kn, count, sizeof(uint32_t)),
                            .starts = kn_allocate(kn, count + 1, sizeof(uint32_t)),
                            .corners = kn_allocate(kn, desc.index_count, sizeof(kn_pair)),
                            .seen = kn_allocate(kn, count, sizeof(uint32_t))};
    if (!surface->point_of || !surface->vertex_of || !surface->starts || !surface->corners ||
        !surface->seen)
        return KN_ERROR_MEMORY;
    KN_TRY(kn_read_host_mesh(kn, &desc, &surface->mesh));
    KN_TRY(kn_find_shared_places(kn, &surface->mesh, surface->point_of));
    number_points(surface);
    list_triangles(surface);
    return KN_OK;
}

void kn_free_surface(kn_context *kn, kn_surface *surface)
{
    kn_free_host_mesh(kn, &surface->mesh);
    kn_free(kn, surface->point_of);
    kn_free(kn, surface->vertex_of);
    kn_free(kn, surface->starts);
    kn_free(kn, surface->corners);
    kn_free(kn, surface->seen);
}

size_t kn_list_neighbours(const kn_surface *surface, uint32_t point, uint32_t *neighbours)
{
    size_t count = 0;
    surface->seen[point] = point + 1;
    for (uint32_t i = surface->starts[point]; i < surface->starts[point + 1]; i++) {
        const uint32_t others[2] = {surface->corners[i].first, surface->corners[i].second};
        for (size_t side = 0; side < 2; side++) {
            if (surface->seen[others[side]] != point + 1) neighbours[count++] = others[side];
            surface->seen[others[side]] = point + 1;
        }
    }
    return count;
}
