/* Checks of a tree against brute force. */
#ifndef KNEAD_TEST_WORLD_H
#define KNEAD_TEST_WORLD_H

#include "mesh.h"

/* What the tree should hold of one mesh. Ids are the props' indices. */
typedef struct prop {
    const mesh *shape; /* NULL if it has been removed */
    float now[16], before[16];
    uint32_t mask;
    bool mesh_moved;
    kn_placement placement;
} prop;

/* Each asks `count` queries of every kind near the triangles, at distances of about `scale`, and
 * checks the private walks too. */
void check_level(kn_tree tree, const prop *props, size_t prop_count, size_t count, double scale);
void check_mesh(const mesh *shape, size_t count, double scale);

/* Aims rays from a point inside a closed prop at its every vertex and along its every edge. */
void check_watertight(kn_tree tree, const prop *closed, const float inside[3]);

kn_tree_hit cast(kn_tree tree, kn_ray ray);

/* A kernel of queries.cl. */
kn_kernel query_kernel(const char *name);

/* Runs `ask`, whose tree is set, for one closest point. */
kn_tree_hit closest_by(kn_kernel ask, const float at[3]);

#endif
