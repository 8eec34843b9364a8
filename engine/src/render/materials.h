#ifndef KNEAD_ENGINE_MATERIALS_H
#define KNEAD_ENGINE_MATERIALS_H

#include "state.h"

typedef struct kn_drawn_part {
    size_t first_index, index_count;
    bool has_material;
    float color[4];
    float alpha_cutoff;
    GLuint texture; /* parts may share one */
} kn_drawn_part;

struct kn_materials {
    size_t part_count;
    kn_drawn_part parts[];
};

#endif
