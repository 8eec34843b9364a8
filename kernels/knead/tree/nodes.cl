/* Makes nodes over items that are sorted by their keys. A range is split where the highest bit of
 * its keys changes, after Lauterbach et al., "Fast BVH Construction on GPUs" (2009), and then its
 * largest part again, until it has four.
 *
 * No work item waits for another: each goes down from the root by itself. A node is known by its
 * last item if it is a first child, and otherwise by its first, which no two nodes then share.
 * That is after Karras, "Maximizing Parallelism in the Construction of BVHs, Octrees, and k-d
 * Trees" (2012). */
#include <knead/tree/layout.cl>

#define RUN 8 /* the items of a work item that marks nodes, as in build.c */

typedef struct span {
    uint first, end;
    uint depth_left; /* how many nodes may still follow it on a way down */
    uint name;       /* the item that it is known by */
} span;

static uint find_split(global const uint *keys, uint first, uint end, bool evenly)
{
    const uint last_key = keys[end - 1], differing = keys[first] ^ last_key;
    if (evenly || !differing) return (first + end) / 2;
    const uint least = last_key & UINT_MAX << (31 - clz(differing));
    uint below = first, above = end - 1;
    while (above - below > 1) {
        const uint middle = (below + above) / 2;
        if (keys[middle] >= least)
            above = middle;
        else
            below = middle;
    }
    return above;
}

/* Where each child starts, and the last ends. With fewer than four items, some are empty. */
static void find_children(global const uint *keys, span node, uint *edges)
{
    /* Even splits keep a tree of awkward keys within the depth that a walk's stack allows. */
    const bool evenly = node.end - node.first > 1ul << 2 * node.depth_left;
    edges[0] = node.first;
    edges[1] = edges[2] = edges[3] = edges[4] = node.end;
    for (uint round = 0; round < 3; round++) {
        uint first = edges[0], end = edges[1];
        for (uint i = 1; i < 3; i++) {
            if (edges[i + 1] - edges[i] > end - first) {
                first = edges[i];
                end = edges[i + 1];
            }
        }
        uint edge = end - first > 1 ? find_split(keys, first, end, evenly) : node.end;
        for (uint i = 1; i < 4; i++) {
            const uint later = max(edges[i], edge);
            edges[i] = min(edges[i], edge);
            edge = later;
        }
    }
}

static span child_of(span node, const uint *edges, uint i)
{
    const span child = {edges[i], edges[i + 1], node.depth_left - 1, i ? edges[i] : edges[1] - 1};
    return child;
}

/* Gives each item of a run whether a node is known by it, and then that node's span. */
kernel void mark_nodes(global const uint *keys, uint count, uint leaf_size, uint depth,
                       global uint *marks, global uint4 *spans)
{
    const uint first = get_global_id(0) * RUN, end = min(first + RUN, count);
    for (uint i = first; i < end; i++) marks[i] = 0;
    /* These are apart, and each has two items or more and one of the run's. */
    span pending[RUN / 2 + 1] = {{0, count, depth - 1, 0}};
    for (uint waiting = 1; waiting;) {
        const span node = pending[--waiting];
        if (node.name >= first && node.name < end) {
            marks[node.name] = 1;
            spans[node.name] = (uint4)(node.first, node.end, node.depth_left, 0);
        }
        uint edges[5];
        find_children(keys, node, edges);
        for (uint i = 0; i < 4; i++) {
            const span child = child_of(node, edges, i);
            if (child.end - child.first > leaf_size && child.first < end && child.end > first)
                pending[waiting++] = child;
        }
    }
}

/* `numbers` is the marks after a scan. */
kernel void link_nodes(global const uint *keys, uint count, uint leaf_size,
                       global const uint *numbers, global const uint4 *spans, global uint4 *rows)
{
    global const kn_tree *tree = (global const kn_tree *)rows;
    const uint name = get_global_id(0), number = numbers[name];
    if (number == (name + 1 < count ? numbers[name + 1] : tree->node_count)) return;
    const span node = {spans[name].x, spans[name].y, spans[name].z, name};
    uint edges[5];
    find_children(keys, node, edges);
    int children[4];
    for (uint i = 0; i < 4; i++) {
        const span child = child_of(node, edges, i);
        const uint size = child.end - child.first;
        children[i] = size > leaf_size ? (int)numbers[child.name]
                      : size           ? kn_leaf(child.first, size)
                                       : KN_NO_CHILD;
    }
    rows[tree->nodes + KN_NODE_ROWS * number + 3] =
        (uint4)(children[0], children[1], children[2], children[3]);
    ((global uint2 *)(rows + tree->ranges))[number] = (uint2)(node.first, node.end);
}
