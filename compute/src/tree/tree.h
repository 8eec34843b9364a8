/* What the layers above need of a tree. Their kernels walk it with <knead/tree/walk.cl>. */
#ifndef KN_TREE_TREE_H
#define KN_TREE_TREE_H

#include <knead/tree.h>

#include "kit/call.h"

typedef struct kn_tree_state {
    kn_buffer buffer; /* for a `global const kn_tree *`; one handle for all the tree's life */
    uint64_t refits;  /* while this stays the same, the motion that the tree holds is an old one */
} kn_tree_state;

/* If there is no such tree, the first fails the call with KN_ERROR_HANDLE. Both then give zeros. */
kn_tree_state kn_get_tree_state(kn_call *call, kn_tree tree);
kn_tree_state kn_find_tree_state(kn_context *kn, kn_tree tree);

#endif
