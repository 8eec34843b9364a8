/* The looks' meshes in GL's memory: built in, or supplied by the game. */
#ifndef KNEAD_DRAW_MESHES_H
#define KNEAD_DRAW_MESHES_H

#include "drawer.h"

typedef struct kn_mesh_vertex {
    float position[3], normal[3], uv[2];
} kn_mesh_vertex;

typedef struct kn_mesh {
    struct kn_mesh *next;
    uint32_t number;
    GLuint vertices, indices;
    GLsizei index_count;
    bool supplied;
    bool used; /* by the looks that the shaders have */
    char name[];
} kn_mesh;

/* One that is neither supplied nor built in is a cube, with a warning. NULL for lack of memory. */
kn_mesh *kn_find_mesh(kn_drawer *drawer, const char *path);

void kn_free_meshes(kn_drawer *drawer);

#endif
