#include "context/pool.h"

#include "context/context.h"

enum { INDEX_BITS = 24, MOST_SLOTS = (1 << INDEX_BITS) - 1 };

/* The low bits hold the index plus one, so that no id is 0. */
static size_t index_of(uint64_t id)
{
    return (size_t)(id & MOST_SLOTS) - 1;
}

static size_t lowest_bit(size_t number)
{
    return number & (~number + 1);
}

static void set_listed(kn_pool *pool, size_t index, bool listed)
{
    kn_slot *slots = pool->slots.items;
    if (slots[index].listed == listed) return;
    slots[index].listed = listed;
    for (size_t node = index + 1; node <= pool->slots.count; node += lowest_bit(node))
        slots[node - 1].sum = listed ? slots[node - 1].sum + 1 : slots[node - 1].sum - 1;
}

static bool add_slot(kn_context *kn, kn_pool *pool)
{
    kn_slot *slot = pool->slots.count < MOST_SLOTS ? KN_PUSH(&kn->arena, pool->slots) : NULL;
    if (!slot) return false;
    for (size_t step = 1; step < lowest_bit(pool->slots.count); step *= 2)
        slot->sum += (slot - step)->sum;
    pool->first_free = pool->slots.count;
    return true;
}

uint64_t kn_pool_add(kn_context *kn, kn_pool *pool, void *item)
{
    if (!pool->first_free && !add_slot(kn, pool)) {
        kn_fail(kn, KN_ERROR_MEMORY, "there is no room for another handle");
        return 0;
    }
    kn_slot *slot = &pool->slots.items[pool->first_free - 1];
    slot->id = ++kn->serial << INDEX_BITS | pool->first_free;
    slot->item = item;
    pool->first_free = slot->next_free;
    set_listed(pool, index_of(slot->id), true);
    return slot->id;
}

void kn_pool_remove(kn_pool *pool, uint64_t id)
{
    if (!kn_pool_find(pool, id)) return;
    set_listed(pool, index_of(id), false);
    kn_slot *slot = &pool->slots.items[index_of(id)];
    *slot = (kn_slot){.next_free = pool->first_free, .sum = slot->sum};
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

void *kn_pool_at(const kn_pool *pool, size_t rank)
{
    size_t index = 0;
    for (size_t step = (size_t)1 << (INDEX_BITS - 1); step; step /= 2) {
        if (index + step > pool->slots.count || pool->slots.items[index + step - 1].sum > rank)
            continue;
        index += step;
        rank -= pool->slots.items[index - 1].sum;
    }
    return index < pool->slots.count ? pool->slots.items[index].item : NULL;
}

void kn_pool_unlist(kn_pool *pool, uint64_t id)
{
    if (kn_pool_find(pool, id)) set_listed(pool, index_of(id), false);
}
