#include "demo.h"

static size_t copies_of(const demo_mesh *mesh)
{
    return mesh->positions.count / mesh->model->vertex_count;
}

static void list_corners(const demo_mesh *mesh, size_t first_vertex, uint32_t *corners)
{
    const kn_model *model = mesh->model;
    for (size_t copy = 0; copy < copies_of(mesh); copy++, first_vertex += model->vertex_count)
        for (size_t i = 0; i < model->index_count; i++)
            *corners++ = (uint32_t)first_vertex + model->indices[i];
}

static kn_attribute join_views(kn_context *kn, kn_view first, kn_view second)
{
    const size_t each = sizeof(float[3]);
    const kn_buffer both =
        demo_shared_buffer(kn, "exported", (first.count + second.count) * each, NULL);
    kn_begin(kn);
    kn_copy(kn, both, 0, first.buffer, 0, first.count * each);
    kn_copy(kn, both, first.count * each, second.buffer, 0, second.count * each);
    kn_end(kn);
    return (kn_attribute){kn_gl_buffer(kn, both), .lanes = 3};
}

void demo_export_joined(const demo_start *start, const demo_mesh *first, const demo_mesh *second,
                        kn_geometry *both)
{
    if (!demo_exports(start)) return;
    kn_context *kn = start->kn;
    const size_t split = copies_of(first) * first->model->index_count;
    const size_t count = split + copies_of(second) * second->model->index_count;
    uint32_t *corners = kn_allocate(kn, count, sizeof *corners);
    if (!corners) return;
    list_corners(first, 0, corners);
    list_corners(second, first->positions.count, corners + split);
    *both = (kn_geometry){first->positions.count + second->positions.count, .index_count = count};
    both->position = join_views(kn, first->positions, second->positions);
    both->normal = join_views(kn, first->normals, second->normals);
    both->gl_indices =
        kn_gl_buffer(kn, demo_shared_buffer(kn, "exported", count * sizeof *corners, corners));
    start->info->geometry = both;
    kn_free(kn, corners);
}
