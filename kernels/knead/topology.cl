/* A mesh's connections, from kn_create_topology_buffer or a scene file. Since 0.2.0.
 *
 * Vertices that started at one place, as at a UV seam or a hard edge, have the same neighbours in
 * the same order. So a kernel that treats them alike gives them the same bits, and seams stay shut.
 *
 *     for (uint k = 0; k < kn_neighbour_count(topology, i); k++)
 *         sum += vload3(kn_neighbour(topology, i, k), position);
 */
#ifndef KNEAD_TOPOLOGY_CL
#define KNEAD_TOPOLOGY_CL

/* Three words for each vertex follow it, and then the lists of neighbours. Those are not public. */
typedef struct kn_topology {
    uint vertex_count, triangle_count;
} kn_topology;

static inline global const uint *kn_topology_words(global const kn_topology *topology)
{
    return (global const uint *)(topology + 1);
}

/* The lowest-numbered vertex at this one's place. */
static inline uint kn_welded_vertex(global const kn_topology *topology, uint vertex)
{
    return kn_topology_words(topology)[3 * vertex];
}

static inline uint kn_neighbour_count(global const kn_topology *topology, uint vertex)
{
    return kn_topology_words(topology)[3 * vertex + 1];
}

/* A welded vertex that shares an edge with this one. */
static inline uint kn_neighbour(global const kn_topology *topology, uint vertex, uint k)
{
    global const uint *words = kn_topology_words(topology);
    return words[words[3 * vertex + 2] + k];
}

#endif
