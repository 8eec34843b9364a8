/* Handles. An id is a slot's index under a serial number that is never used twice. Each context's
 * serials start somewhere random, so that another context's id matches nothing. */
#ifndef KN_POOL_H
#define KN_POOL_H

#include "base/heap.h"

typedef struct kn_slot {
    uint64_t id;
    void *item;       /* NULL if the slot is free */
    size_t next_free; /* an index plus one */
    bool listed;      /* kn_pool_at counts it */
    uint32_t sum;     /* of `listed`, as a node of a Fenwick tree */
} kn_slot;

typedef struct kn_pool {
    KN_ARRAY(kn_slot) slots;
    size_t first_free;
} kn_pool;

/* Returns the new id, or 0 with the failure reported. */
uint64_t kn_pool_add(kn_context *kn, kn_pool *pool, void *item);
void kn_pool_remove(kn_pool *pool, uint64_t id);
void *kn_pool_find(const kn_pool *pool, uint64_t id);

/* As kn_pool_find, but reports a miss. `noun` is "buffer", say. */
void *kn_pool_get(kn_context *kn, const kn_pool *pool, uint64_t id, const char *noun);

/* The next live item at or after `*cursor`, which starts at 0. Removing items meanwhile is safe. */
void *kn_pool_next(const kn_pool *pool, size_t *cursor);

/* The live item of that rank in slot order, or NULL, in logarithmic time. It skips unlisted ones.
 */
void *kn_pool_at(const kn_pool *pool, size_t rank);
void kn_pool_unlist(kn_pool *pool, uint64_t id);

#endif
