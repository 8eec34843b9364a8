/* Work on triangle meshes in the game's own vertex layout. The rules atop compute.h hold here
 * too: with shared buffers, call these between kn_begin and kn_end. */
#ifndef KNEAD_DEFORM_H
#define KNEAD_DEFORM_H

#include <knead/layer.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Which triangles meet at each vertex. It serves any number of poses of one mesh. */
/* clang-format off */
typedef struct kn_topology { uint64_t id; } kn_topology;
/* clang-format on */

typedef struct kn_topology_desc {
    kn_view positions; /* three floats each, in the rest pose */
    kn_view normals;   /* the same. Vertices at one place are one smooth vertex if their normals
                          agree, as at a UV seam, and a hard edge if not. Without normals, they
                          are one if their triangles meet at less than 60 degrees */
    kn_buffer indices; /* without them, each three vertices are a triangle */
    size_t index_offset;
    size_t index_count;
    size_t index_size; /* 2 or 4; by default 4 */
} kn_topology_desc;

/* Reads the mesh back once, so it waits, and keeps none of the descriptor's buffers.
 * KN_ERROR_USAGE if the counts do not match or make whole triangles; KN_ERROR_RANGE if a view
 * lies outside its buffer or an index names no vertex. */
KN_API kn_topology kn_create_topology_sized(kn_context *kn, const kn_topology_desc *desc,
                                            size_t desc_size);
static inline kn_topology kn_create_topology(kn_context *kn, const kn_topology_desc *desc)
{
    return kn_create_topology_sized(kn, desc, sizeof *desc);
}

/* A null handle is ignored. */
KN_API kn_status kn_destroy_topology(kn_context *kn, kn_topology topology);

/* Writes three floats a vertex to `normals`, and no other byte: the unit mean of the triangles
 * around it, weighted by area, or +Y where they have none. The same positions give the same bits.
 * The views may share a buffer. KN_ERROR_USAGE unless both have the topology's vertex count. */
KN_API kn_status kn_rebuild_normals(kn_context *kn, kn_topology topology, kn_view positions,
                                    kn_view normals);

#ifdef __cplusplus
}
#endif

#endif
