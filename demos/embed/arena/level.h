/* The ground and the stonework, and the tree in which everything that can be hit is placed. */
#ifndef ARENA_LEVEL_H
#define ARENA_LEVEL_H

#include "shapes.h"

#include <knead/deform.h>

enum { ARENA_RADIUS = 13, BRAZIERS = 8, MOST_STONES = 96 };
enum { GROUND_MASK = 1, STONE_MASK = 2, FIGHTER_MASK = 4 };

typedef struct level {
    kn_context *kn;
    mesh shapes[SHAPES], ground;
    piece stones[MOST_STONES];
    size_t stone_count;
    vec3s braziers[BRAZIERS];
    kn_tree tree, shape_trees[SHAPES], ground_tree;
    kn_topology topology;
    kn_kernel dig;
    bool was_dug;
} level;

/* These three work on shared buffers, so they go between kn_begin and kn_end. */
void open_level(level *self, kn_context *kn);
void dig_crater(level *self, vec3s centre);
void refit_level(level *self);

/* The nearest place to this one at which a fighter can stand. */
vec3s keep_clear(const level *self, vec3s position);

#endif
