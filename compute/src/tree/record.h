/* What the host keeps of a tree. knead/tree/layout.cl describes its buffer. */
#ifndef KN_TREE_RECORD_H
#define KN_TREE_RECORD_H

#include "kit/records.h"
#include "tree.h"

enum { KN_ROW = 16, KN_NODE_ROWS = 4, KN_MESH_DEPTH = 18, KN_LEVEL_DEPTH = 13 };

/* The header has a node's room, so that no node straddles two cache lines. */
enum { KN_HEADER_ROWS = KN_NODE_ROWS };

typedef struct kn_tree_header {
    uint32_t nodes, items, vertices, previous_vertices, placements, ranges, slabs, node_count;
} kn_tree_header;

typedef struct kn_tree_record kn_tree_record;

/* What a mesh's tree and a level do differently. */
typedef struct kn_tree_kind {
    uint32_t leaf_size, depth;
    void (*update)(kn_call *call, kn_tree_record *tree, bool rebuild);
    void (*release)(kn_context *kn, kn_tree_record *tree); /* optional */
} kn_tree_kind;

struct kn_tree_record {
    const kn_tree_kind *kind;
    kn_tree_state state;
    kn_tree_header header; /* only the device knows its node_count */
    size_t rows;           /* of the buffer */
    size_t item_count;
    kn_tree_desc mesh;      /* of a mesh's tree */
    struct kn_level *level; /* of a level */
};

extern const kn_record_type kn_tree_type;

/* ---- build.c -------------------------------------------------------------------------------- */

/* The host never learns how many a tree has, so it leaves room for this many. */
size_t kn_most_nodes(const kn_tree_kind *kind, size_t items);

/* Gives the header places for the nodes, ranges and items of `capacity` items, from the row
 * `start` on. Returns the row after them. */
size_t kn_lay_out_nodes(const kn_tree_kind *kind, kn_tree_header *header, size_t start,
                        size_t capacity);

/* Leaves the tree empty until it is built. */
void kn_write_tree_header(kn_call *call, const kn_tree_record *tree);

/* Sorts the items and makes the nodes, which must then be fitted. */
void kn_build_nodes(kn_call *call, const kn_tree_record *tree);
void kn_fit_nodes(kn_call *call, const kn_tree_record *tree);

#endif
