/* Geometry as GL holds it now, in the host's memory. */
#ifndef KNEAD_ENGINE_READ_BACK_H
#define KNEAD_ENGINE_READ_BACK_H

#include "state.h"

/* An attribute's floats; `floats` is NULL if it is left out. */
typedef struct kn_column {
    float *floats;
    size_t lanes, stride; /* in floats */
    size_t count;         /* after which it repeats, since instances share some attributes */
} kn_column;

typedef struct kn_host_geometry {
    const char *name;
    size_t vertex_count, triangle_count; /* of all instances or copies */
    size_t vertices_each, indices_each;
    bool has_normals, has_uvs, has_colors; /* white counts as none */
    kn_column position, normal, uv, color;
    kn_column copy_position, copy_rotation, copy_color, copy_size;
    uint32_t *indices;
} kn_host_geometry;

typedef struct kn_host_vertex {
    float position[3], normal[3], uv[2], color[3];
} kn_host_vertex;

/* It waits for GL. Free `out` even if it fails. */
bool kn_read_back(const GladGLContext *gl, const kn_drawable *drawable, kn_host_geometry *out,
                  kn_error *error);
void kn_free_host_geometry(const kn_host_geometry *geometry);

kn_host_vertex kn_vertex_at(const kn_host_geometry *geometry, size_t vertex);
size_t kn_corner_at(const kn_host_geometry *geometry, size_t corner); /* three a triangle */

#endif
