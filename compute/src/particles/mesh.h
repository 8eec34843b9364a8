/* The triangles that an emitter or a play emits from. */
#ifndef KNEAD_PARTICLES_MESH_H
#define KNEAD_PARTICLES_MESH_H

#include "kit/call.h"

/* As in triangles.cl. */
typedef struct kn_mesh_layout {
    uint64_t position_offset, index_offset;
    uint32_t stride, vertex_count, index_size, triangle_count;
} kn_mesh_layout;

typedef struct kn_emitter_mesh {
    kn_buffer positions, indices;
    kn_mesh_layout layout; /* with no triangles if there is no mesh */
    uint64_t tried_in;     /* the update that last tried to gather it, plus one */
    bool is_gathered;
    uint32_t first_triangle;
} kn_emitter_mesh;

/* The triangles of one update, which gathers each mesh once if it needs it. */
typedef struct kn_gathered {
    kn_call call; /* a mesh that is gone fails this, and the other emitters go on */
    uint64_t update;
    size_t room, count; /* in triangles */
    kn_buffer buffer;
} kn_gathered;

/* Checks the mesh's fields of a descriptor. */
kn_emitter_mesh kn_lay_out_mesh(kn_call *call, kn_view positions, kn_buffer indices,
                                size_t index_offset, size_t index_count, size_t index_size);

/* Returns whether the mesh's triangles are among the gathered ones now. */
bool kn_gather_mesh(kn_gathered *meshes, kn_emitter_mesh *mesh);

#endif
