/* A mesh's rest pose on the host, and what is worked out from it. */
#ifndef KNEAD_DEFORM_MESH_H
#define KNEAD_DEFORM_MESH_H

#include "views.h"

typedef struct kn_host_mesh {
    size_t vertex_count, index_count;
    float *positions, *normals; /* packed; there may be no normals */
    uint32_t *indices;
} kn_host_mesh;

/* Checks the descriptor. Free the mesh even if this fails. */
kn_status kn_read_host_mesh(kn_context *kn, const kn_topology_desc *desc, kn_host_mesh *mesh);
void kn_free_host_mesh(kn_context *kn, kn_host_mesh *mesh);

/* Gives each vertex the first of those that are one smooth vertex with it. */
kn_status kn_find_smooth_groups(kn_context *kn, const kn_host_mesh *mesh, uint32_t *group);

/* Gives each vertex the first of those at its place, across hard edges too. */
kn_status kn_find_shared_places(kn_context *kn, const kn_host_mesh *mesh, uint32_t *group);

typedef struct kn_pair {
    uint32_t first, second;
} kn_pair;

typedef struct kn_topology_record {
    kn_buffer spans, fans; /* what kernels/knead/deform/fans.cl gathers over */
    kn_buffer indices;     /* 32 bits each */
    size_t vertex_count, index_count;
} kn_topology_record;

void kn_make_fans(kn_call *call, const kn_host_mesh *mesh, kn_topology_record *topology);

/* As kn_get_record. */
const kn_topology_record *kn_get_topology(kn_call *call, kn_topology topology);

/* A mesh in which the vertices at one place are one point, so that it has no seams. */
typedef struct kn_surface {
    kn_host_mesh mesh;
    size_t point_count;
    uint32_t *point_of;  /* for each vertex */
    uint32_t *vertex_of; /* for each point, its first */
    uint32_t *starts;    /* for each point and one more: where its triangles are in `corners` */
    kn_pair *corners;    /* each triangle's two other points */
    uint32_t *seen;      /* for kn_list_neighbours */
} kn_surface;

/* Waits. Free the surface even if this fails. */
kn_status kn_read_surface(kn_context *kn, const kn_topology_record *topology, kn_view positions,
                          kn_surface *surface);
void kn_free_surface(kn_context *kn, kn_surface *surface);

/* Writes the points that share an edge with this one, at most two for each of its triangles, and
 * returns how many. It sets `seen` to point + 1 for them and the point, so call it once a point. */
size_t kn_list_neighbours(const kn_surface *surface, uint32_t point, uint32_t *neighbours);

/* As kn_create_topology_buffer. */
kn_buffer kn_find_neighbours(kn_call *call, kn_topology handle, kn_view positions);

#endif
