#include "read_back.h"

#include <cglm/cglm.h>
#include <stdlib.h>

static void *read_gl_buffer(const GladGLContext *gl, GLuint buffer, size_t offset, size_t size,
                            const char *what, kn_error *error)
{
    GLint64 held = 0;
    if (gl->IsBuffer(buffer)) {
        gl->BindBuffer(GL_COPY_READ_BUFFER, buffer);
        gl->GetBufferParameteri64v(GL_COPY_READ_BUFFER, GL_BUFFER_SIZE, &held);
    }
    const bool fits = offset <= (size_t)held && size <= (size_t)held - offset;
    void *bytes = fits && size ? malloc(size) : NULL;
    if (bytes)
        gl->GetBufferSubData(GL_COPY_READ_BUFFER, (GLintptr)offset, (GLsizeiptr)size, bytes);
    else
        kn_set_error(error, "cannot export the %s: %s", what,
                     fits ? "out of memory" : "their GL buffer is too small");
    gl->BindBuffer(GL_COPY_READ_BUFFER, 0);
    return bytes;
}

static bool read_column(const GladGLContext *gl, kn_attribute attribute, size_t count,
                        const char *what, kn_column *out, kn_error *error)
{
    if (!attribute.gl_buffer || !count) return true;
    if (attribute.lanes < 1 || attribute.lanes > 4 || attribute.stride % sizeof(float))
        return kn_set_error(error, "cannot export the %s: they must be 1 to 4 whole floats", what);
    out->count = count;
    out->lanes = attribute.lanes;
    out->stride = attribute.stride ? attribute.stride / sizeof(float) : attribute.lanes;
    const size_t size = ((count - 1) * out->stride + out->lanes) * sizeof(float);
    out->floats = read_gl_buffer(gl, attribute.gl_buffer, attribute.offset, size, what, error);
    return out->floats;
}

static void read_cell(const kn_column *from, size_t row, float *out, size_t lanes, float absent)
{
    for (size_t lane = 0; lane < lanes; lane++)
        out[lane] = !from->floats        ? absent
                    : lane < from->lanes ? from->floats[row % from->count * from->stride + lane]
                                         : 0;
}

static void place_in_copy(const kn_host_geometry *geometry, size_t copy, kn_host_vertex *vertex)
{
    versor rotation;
    vec3 place, color;
    float size;
    read_cell(&geometry->copy_rotation, copy, rotation, 4, 0);
    read_cell(&geometry->copy_position, copy, place, 3, 0);
    read_cell(&geometry->copy_color, copy, color, 3, 1);
    read_cell(&geometry->copy_size, copy, &size, 1, 1);
    glm_quat_rotatev(rotation, vertex->normal, vertex->normal);
    glm_quat_rotatev(rotation, vertex->position, vertex->position);
    for (size_t i = 0; i < 3; i++) {
        vertex->position[i] = place[i] + size * vertex->position[i];
        vertex->color[i] *= color[i];
    }
}

kn_host_vertex kn_vertex_at(const kn_host_geometry *geometry, size_t vertex)
{
    kn_host_vertex out;
    read_cell(&geometry->position, vertex, out.position, 3, 0);
    read_cell(&geometry->normal, vertex, out.normal, 3, 0);
    read_cell(&geometry->uv, vertex, out.uv, 2, 0);
    read_cell(&geometry->color, vertex, out.color, 3, 1);
    if (geometry->copy_position.floats)
        place_in_copy(geometry, vertex / geometry->vertices_each, &out);
    return out;
}

size_t kn_corner_at(const kn_host_geometry *geometry, size_t corner)
{
    return geometry->indices[corner % geometry->indices_each] +
           corner / geometry->indices_each * geometry->vertices_each;
}

static bool is_white(const kn_column *color)
{
    for (size_t i = 0; color->floats && i < color->count; i++) {
        float lanes[3];
        read_cell(color, i, lanes, 3, 1);
        if (lanes[0] != 1 || lanes[1] != 1 || lanes[2] != 1) return false;
    }
    return true;
}

/* Cuts the drawable down to what the device counts. */
static bool apply_count(const GladGLContext *gl, kn_drawable *drawable, kn_error *error)
{
    if (!drawable->gl_count) return true;
    uint32_t *counts = read_gl_buffer(gl, drawable->gl_count, 0, 8, "counts", error);
    if (!counts) return false;
    kn_geometry *geometry = &drawable->geometry;
    if (drawable->copies.count) {
        drawable->copies.count = counts[0];
        if (!counts[0]) geometry->vertex_count = geometry->index_count = 0;
    } else if (geometry->index_count) {
        geometry->index_count = counts[0];
        geometry->vertex_count = counts[1];
    } else {
        geometry->vertex_count = counts[0];
    }
    free(counts);
    return true;
}

static bool read_copies(const GladGLContext *gl, const kn_copies *copies, kn_host_geometry *out,
                        kn_error *error)
{
    const size_t count = copies->count;
    return read_column(gl, copies->position, count, "points", &out->copy_position, error) &&
           read_column(gl, copies->rotation, count, "rotations", &out->copy_rotation, error) &&
           read_column(gl, copies->color, count, "colours", &out->copy_color, error) &&
           read_column(gl, copies->size, count, "sizes", &out->copy_size, error);
}

bool kn_read_back(const GladGLContext *gl, const kn_drawable *given, kn_host_geometry *out,
                  kn_error *error)
{
    kn_drawable drawable = *given;
    const kn_geometry *geometry = &drawable.geometry;
    *out = (kn_host_geometry){.name = drawable.name};
    if (!apply_count(gl, &drawable, error)) return false;
    const size_t instances = geometry->gl_indices && geometry->instances ? geometry->instances : 1;
    const size_t times = drawable.copies.count ? drawable.copies.count : instances;
    const size_t count = out->vertices_each = geometry->vertex_count, posed = count * instances;
    if (!read_column(gl, geometry->position, posed, "positions", &out->position, error) ||
        !read_column(gl, geometry->normal, posed, "normals", &out->normal, error) ||
        !read_column(gl, geometry->uv, count, "uvs", &out->uv, error) ||
        !read_column(gl, geometry->color, count, "colours", &out->color, error) ||
        !read_copies(gl, &drawable.copies, out, error))
        return false;
    out->has_normals = out->normal.floats;
    out->has_uvs = out->uv.floats;
    out->has_colors = !is_white(&out->color) || !is_white(&out->copy_color);
    out->vertex_count = count * times;
    out->indices_each = geometry->gl_indices ? geometry->index_count / 3 * 3 : 0;
    out->triangle_count = out->indices_each / 3 * times;
    if (!out->triangle_count) return true;
    out->indices = read_gl_buffer(gl, geometry->gl_indices, 0, out->indices_each * sizeof(uint32_t),
                                  "indices", error);
    return out->indices;
}

void kn_free_host_geometry(const kn_host_geometry *geometry)
{
    const kn_column *const columns[] = {
        &geometry->position,   &geometry->normal,        &geometry->uv,
        &geometry->color,      &geometry->copy_position, &geometry->copy_rotation,
        &geometry->copy_color, &geometry->copy_size};
    for (size_t i = 0; i < sizeof columns / sizeof(const kn_column *); i++)
        free(columns[i]->floats);
    free(geometry->indices);
}
