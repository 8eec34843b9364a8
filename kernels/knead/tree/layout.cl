/* What a tree's buffer holds. It is counted in rows of 16 bytes, and starts with a kn_tree.
 *
 * An item is a row: a triangle's three vertex numbers and then its own, or in a level a placement's
 * slot in that last word. Items are sorted so that each node covers one range of them.
 *
 * A vertex is a row: its position, and then 1, or 0 if triangles that use it are skipped.
 *
 * A node is four rows, and has four children. Their boxes are stored as bytes on a grid over the
 * node's own, after Ylitie, Karras and Laine, "Efficient Incoherent Ray Traversal on GPUs Through
 * Compressed Wide BVHs" (2017). The first node is the root.
 *
 * A slanted triangle fills little of its box, so a search for the closest would try dozens. A
 * mesh's node therefore has a row of slabs: a direction, as four shorts, and then a byte a child
 * for each of the two planes across it between which the child now lies.
 *
 * A level also holds a copy of each placed mesh's whole buffer. */
#ifndef KNEAD_TREE_LAYOUT_CL
#define KNEAD_TREE_LAYOUT_CL

/* The rows at which its parts start, from its own. As kn_tree_header in record.h. */
typedef struct kn_tree {
    uint nodes, items;
    uint vertices, previous_vertices; /* the same in a level's copy of a mesh that is still */
    uint placements;                  /* 0 in a mesh's tree */
    uint ranges; /* a uint2 a node: its first item, and the one after its last */
    uint slabs;  /* a row a node; 0 in a level */
    uint node_count;
} kn_tree;

/* As in record.h. */
#define KN_NODE_ROWS 4
#define KN_MESH_DEPTH 18 /* the most nodes on a way down from the root */
#define KN_LEVEL_DEPTH 13

#define KN_FARTHEST 1e15f

/* A child is a node's number, or a leaf: the sign bit, its first item times 4, and one less than
 * its count. A leaf of a level has one item. */
#define KN_NO_CHILD (-1)

static inline int kn_leaf(uint first, uint count)
{
    return as_int(0x80000000u | first << 2 | (count - 1));
}

static inline uint kn_leaf_first(int leaf)
{
    return (leaf & INT_MAX) >> 2;
}

static inline uint kn_leaf_count(int leaf)
{
    return (leaf & 3) + 1;
}

/* The three rows of an affine matrix. */
typedef struct kn_affine {
    float4 x, y, z;
} kn_affine;

/* As in level.c. */
typedef struct kn_placed_mesh {
    uint4 facts; /* the row of its mesh, or 0 in a free slot; its id; its mask; its flags */
    kn_affine now, before;
} kn_placed_mesh;

#define KN_PLACEMENT_ROWS 7
#define KN_PLACEMENT_MOVED 1 /* `before` differs from `now` */
#define KN_PLACEMENT_NEW 2   /* it is still, whatever its mesh did */
#define KN_PLACEMENT_MIRRORED 4

/* Spelt with fma, so that no compiler rounds one vertex in two ways. */
static inline float3 kn_apply_affine(kn_affine m, float3 p)
{
    return (float3)(fma(m.x.x, p.x, fma(m.x.y, p.y, fma(m.x.z, p.z, m.x.w))),
                    fma(m.y.x, p.x, fma(m.y.y, p.y, fma(m.y.z, p.z, m.y.w))),
                    fma(m.z.x, p.x, fma(m.z.y, p.y, fma(m.z.z, p.z, m.z.w))));
}

#endif
