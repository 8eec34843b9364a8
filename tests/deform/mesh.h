/* A tube in a game's GL buffers. Its first and last columns of vertices meet at a UV seam. */
#ifndef KNEAD_TEST_MESH_H
#define KNEAD_TEST_MESH_H

#include <knead/deform.h>

#include <algorithms/data.h>

enum {
    COLUMNS = 17,
    ROWS = 11,
    VERTICES = COLUMNS * ROWS,
    CORNERS = 6 * (COLUMNS - 1) * (ROWS - 1)
};
enum { MOST_INSTANCES = 3 };

typedef double vector[3];

/* Of radius 0.5, from y = -1 to 1. */
typedef struct tube {
    float positions[VERTICES][3], normals[VERTICES][3], uvs[VERTICES][2];
    uint32_t indices[CORNERS];
} tube;

const tube *rest_tube(void);

/* Interleaved, it lies in a range of one buffer among other attributes, and has 16-bit indices. */
typedef struct mesh {
    kn_view positions, normals, tangents, uvs;
    kn_topology topology;
    size_t instances;
} mesh;

mesh make_mesh(bool interleaved, size_t instances);
kn_stack make_stack(const mesh *of);

/* In a pair of its own. */
void deform(kn_stack stack, const kn_deformer *deformers, size_t count);

/* Through GL. They last until the second call after. It asserts that no other attribute changed. */
typedef float lanes[4];
const lanes *read_view(kn_view view, size_t lane_count);

kn_view upload_view(const void *data, size_t count, size_t element_size);

#endif
