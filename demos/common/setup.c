/* What most demos do as they open. */
#include "demo.h"

#include <string.h>

size_t demo_points(const demo_start *start, size_t on_gpu, size_t on_cpu)
{
    /* No device holds this many, and no demo's sizes in bytes can overflow. */
    const size_t too_many = SIZE_MAX / 1024, given = start->options->points;
    if (given) return given < too_many ? given : too_many;
    return start->on_cpu ? on_cpu : on_gpu;
}

kn_buffer demo_buffer(kn_context *kn, const char *label, size_t size, const void *data)
{
    return kn_create_buffer(kn, &(kn_buffer_desc){size, .data = data, .label = label});
}

kn_buffer demo_shared_buffer(kn_context *kn, const char *label, size_t size, const void *data)
{
    return kn_create_buffer(kn, &(kn_buffer_desc){size, .data = data, .shared = true,
                                                  .fetch = KN_WHEN_TOLD, .label = label});
}

uint32_t demo_upload_indices(kn_context *kn, const kn_model *model)
{
    const size_t size = model->index_count * sizeof *model->indices;
    return kn_gl_buffer(kn, demo_shared_buffer(kn, "indices", size, model->indices));
}

void demo_show(const demo_start *start, const kn_geometry *geometry, const float min[3],
               const float max[3])
{
    kn_scene_info *info = start->info;
    const size_t instances = geometry->instances ? geometry->instances : 1;
    info->geometry = geometry;
    info->elements = geometry->vertex_count * instances;
    info->triangles = geometry->index_count / 3 * instances;
    memcpy(info->bounds_min, min, sizeof info->bounds_min);
    memcpy(info->bounds_max, max, sizeof info->bounds_max);
}
