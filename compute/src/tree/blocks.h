/* The parts of a level's buffer: a copy of each placed mesh's tree, and the level's own nodes. */
#ifndef KN_TREE_BLOCKS_H
#define KN_TREE_BLOCKS_H

#include "record.h"

typedef struct kn_tree_block {
    uint32_t start, rows;
    size_t users; /* it is freed at the first refit with none */

    /* Of a mesh's copy: */
    kn_tree source;
    uint64_t refits;   /* the source's, when it was copied */
    uint32_t vertices; /* from its header */
    bool moving;       /* it has previous vertices of its own */
} kn_tree_block;

typedef struct kn_tree_blocks {
    kn_tree_block *items; /* in the buffer's order */
    size_t count, capacity;
} kn_tree_blocks;

/* These two return the start of a block that has one more user, or 0 if the call fails. The level's
 * buffer grows if it must. */
uint32_t kn_use_new_block(kn_call *call, kn_tree_record *level, kn_tree_blocks *blocks,
                          size_t rows);
uint32_t kn_use_mesh_block(kn_call *call, kn_tree_record *level, kn_tree_blocks *blocks,
                           kn_tree mesh);

void kn_leave_block(kn_tree_blocks *blocks, uint32_t start);

/* Frees unused blocks, copies the meshes that were refitted, and makes the others still. Returns
 * whether any box may have changed. */
bool kn_refresh_blocks(kn_call *call, const kn_tree_record *level, kn_tree_blocks *blocks);

#endif
