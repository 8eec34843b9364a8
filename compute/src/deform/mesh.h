/* A mesh's rest pose on the host, and the fans of triangles worked out from it. */
#ifndef KNEAD_DEFORM_MESH_H
#define KNEAD_DEFORM_MESH_H

#include <knead/deform.h>

typedef struct kn_host_mesh {
    size_t vertex_count, index_count;
    float *positions, *normals; /* packed; there may be no normals */
    uint32_t *indices;
} kn_host_mesh;

/* kn_check_view, for three floats a vertex that do not overlap. */
kn_status kn_check_xyz_view(kn_context *kn, kn_view *view, const char *what);

/* Checks the descriptor. Free the mesh even if this fails. */
kn_status kn_read_host_mesh(kn_context *kn, const kn_topology_desc *desc, kn_host_mesh *mesh);
void kn_free_host_mesh(kn_context *kn, kn_host_mesh *mesh);

/* Gives each vertex the first of those that are one smooth vertex with it. */
kn_status kn_find_smooth_groups(kn_context *kn, const kn_host_mesh *mesh, uint32_t *group);

/* What kernels/knead/deform/normals.cl gathers over. */
typedef struct kn_fans {
    kn_buffer spans, entries;
} kn_fans;

kn_status kn_make_fans(kn_context *kn, const kn_host_mesh *mesh, kn_fans *fans);

#endif
