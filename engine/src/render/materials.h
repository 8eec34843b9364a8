#ifndef KNEAD_ENGINE_MATERIALS_H
#define KNEAD_ENGINE_MATERIALS_H

#include "model/material.h"
#include "state.h"

typedef struct kn_drawn_part {
    size_t first_index, index_count;
    bool has_material;
    kn_material_data data;         /* whose pixels may have been freed */
    GLuint textures[KN_MAP_COUNT]; /* parts may share one */
    GLuint samplers[KN_MAP_COUNT];
} kn_drawn_part;

struct kn_materials {
    bool is_rich;    /* a part needs more than a colour and a texture with holes */
    bool is_blended; /* a part is */
    GLuint vertices; /* of kn_material_vertex, or 0 */
    size_t vertex_count, part_count;
    kn_drawn_part parts[];
};

#endif
