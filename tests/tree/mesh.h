/* Meshes that lie on both the host and the device. */
#ifndef KNEAD_TEST_TREE_MESH_H
#define KNEAD_TEST_TREE_MESH_H

#include <knead/tree.h>

#include <algorithms/data.h>

typedef struct mesh {
    float (*now)[3], (*before)[3];
    uint32_t *indices;
    size_t vertex_count, triangle_count;
    kn_buffer positions;
    kn_tree tree;
} mesh;

/* Fill it in, and then plant it. At first each three vertices are a triangle. */
mesh new_mesh(size_t vertex_count, size_t triangle_count);
void plant(mesh *shape);
void free_mesh(const mesh *shape); /* the host's side */

/* Closed, bumpy and about the origin, with a radius near 1. It is not planted. */
mesh new_ball(uint32_t rings);

/* Moves each vertex by up to `amount`, smoothly, and writes the buffer. The second then refits. */
void bend(mesh *shape, float amount);
void refit(mesh *shape, float amount);

/* Both have room for an element even if `count` is 0. */
void *zeros(size_t count, size_t size);
kn_buffer buffer_of(const void *data, size_t count, size_t size);

#endif
