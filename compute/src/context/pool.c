#include "context/pool.h"

#include "context/context.h"

enum { INDEX_BITS = 24, MOST_SLOTS = (1 << INDEX_BITS) - 1 };

/* The low bits hold the index plus one, so that no id is 0. */
static size_t index_of(uint64_t id)
{
    return (size_t)(id & MOST_SLOTS) - 1;
}

uint64_t kn_pool_add(kn_context *kn, kn_pool *pool, void *item)
{
    if (!pool->first_free) {
        if (pool->slots.count == MOST_SLOTS || !KN_PUSH(&kn->arena, pool->slots)) {
            kn_fail(kn, KN_ERROR_MEMORY, "there is no room for another handle");
            return 0;
        }
        pool->first_free = pool->slots.count;
    }
    kn_slot *slot = &pool->slots.items[pool->first_free - 1];
    slot->id = ++kn->serial << INDEX_BITS | pool->first_free;
    slot->item = item;
    pool->first_free = slot->next_free;
    return slot->id;
}

void kn_pool_remove(kn_pool *pool, uint64_t id)
{
    if (!kn_pool_find(pool, id)) return;
    pool->slots.items[index_of(id)] = (kn_slot){.next_free = pool->first_free};
    pool->first_free = index_of(id) + 1;
}

void *kn_pool_find(const kn_pool *pool, uint64_t id)
{
    const size_t index = index_of(id);
    if (index >= pool->slots.count || pool->slots.items[index].id != id) return NULL;
    return pool->slots.items[index].item;
}

void *kn_pool_get(kn_context *kn, const kn_pool *pool, uint64_t id, const char *noun)
{
    void *item = kn_pool_find(pool, id);
    if (item) return item;
    if (id)
        kn_fail(kn, KN_ERROR_HANDLE,
                "the %s handle is stale: it was destroyed, or is another context's", noun);
    else
        kn_fail(kn, KN_ERROR_HANDLE, "the %s handle is null: see why the call that made it failed",
                noun);
    return NULL;
}

void *kn_pool_next(const kn_pool *pool, size_t *cursor)
{
    while (*cursor < pool->slots.count) {
        void *item = pool->slots.items[(*cursor)++].item;
        if (item) return item;
    }
    return NULL;
}
