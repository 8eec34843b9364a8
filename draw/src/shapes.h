/* The built-in meshes. */
#ifndef KNEAD_DRAW_SHAPES_H
#define KNEAD_DRAW_SHAPES_H

#include <knead/draw.h>

enum { KN_SHAPE_VERTICES = 128, KN_SHAPE_INDICES = 6 * KN_SHAPE_VERTICES };

typedef struct kn_built_in_mesh {
    kn_mesh_desc desc; /* of the arrays below */
    float positions[KN_SHAPE_VERTICES][3], uvs[KN_SHAPE_VERTICES][2];
    uint32_t indices[KN_SHAPE_INDICES];
} kn_built_in_mesh;

/* Makes the shape whose name ends the path, and returns that name; NULL if there is none. */
const char *kn_make_shape(const char *path, kn_built_in_mesh *shape);

#endif
