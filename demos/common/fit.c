#include "demo.h"

demo_fit demo_fit_model(kn_model *model, float radius, bool by_top, float y)
{
    const kn_camera box = kn_frame_bounds(model->bounds_min, model->bounds_max);
    const float scale = radius / box.radius;
    const demo_fit fit = {scale,
                          {-box.target[0] * scale,
                           y - (by_top ? model->bounds_max : model->bounds_min)[1] * scale,
                           -box.target[2] * scale}};
    for (size_t i = 0; i < 3 * model->vertex_count; i++)
        model->positions[i] = model->positions[i] * scale + fit.shift[i % 3];
    for (size_t axis = 0; axis < 3; axis++) {
        model->bounds_min[axis] = model->bounds_min[axis] * scale + fit.shift[axis];
        model->bounds_max[axis] = model->bounds_max[axis] * scale + fit.shift[axis];
    }
    return fit;
}

void demo_export_unfitted(const demo_start *start, const demo_mesh *mesh, demo_fit fit,
                          kn_geometry *copy)
{
    if (!demo_exports(start)) return;
    kn_context *kn = start->kn;
    const size_t count = 3 * mesh->positions.count, size = count * sizeof(float);
    float *positions = kn_allocate(kn, count, sizeof *positions);
    if (!positions) return;
    kn_begin(kn);
    kn_read(kn, mesh->positions.buffer, 0, size, positions);
    kn_end(kn);
    for (size_t i = 0; i < count; i++) positions[i] = (positions[i] - fit.shift[i % 3]) / fit.scale;
    *copy = mesh->geometry;
    copy->position.gl_buffer =
        kn_gl_buffer(kn, demo_shared_buffer(kn, "exported", size, positions));
    start->info->geometry = copy;
    kn_free(kn, positions);
}
