#include "records.h"

#include "context/pool.h"

typedef struct entry {
    const kn_record_type *type;
    _Alignas(8) unsigned char record[];
} entry;

static char pool_key;

static void release(kn_context *kn, entry *ended)
{
    ended->type->release(kn, ended->record);
    kn_free(kn, ended);
}

static void release_pool(kn_context *kn, void *pool)
{
    entry *ended;
    for (size_t cursor = 0; (ended = kn_pool_next(pool, &cursor));) release(kn, ended);
    kn_free(kn, pool);
}

static entry *entry_of(void *record)
{
    return (entry *)((char *)record - offsetof(entry, record));
}

void *kn_new_record(kn_call *call, const kn_record_type *type)
{
    if (call->status) return NULL;
    const bool has_pool = kn_layer_state(call->kn, &pool_key, sizeof(kn_pool), release_pool);
    entry *made = has_pool ? kn_allocate(call->kn, 1, sizeof *made + type->size) : NULL;
    if (!made) {
        call->status = KN_ERROR_MEMORY;
        return NULL;
    }
    made->type = type;
    return made->record;
}

uint64_t kn_add_record(kn_call *call, void *record)
{
    if (!record) return 0;
    kn_pool *pool = kn_attached(call->kn, &pool_key);
    const uint64_t id = call->status ? 0 : kn_pool_add(call->kn, pool, entry_of(record));
    if (!kn_keep_made(call, id)) release(call->kn, entry_of(record));
    return id;
}

void *kn_find_record(kn_context *kn, const kn_record_type *type, uint64_t id)
{
    const kn_pool *pool = kn_attached(kn, &pool_key);
    entry *found = pool ? kn_pool_find(pool, id) : NULL;
    return found && found->type == type ? found->record : NULL;
}

void *kn_get_record(kn_call *call, const kn_record_type *type, uint64_t id)
{
    if (call->status) return NULL;
    void *record = kn_find_record(call->kn, type, id);
    if (!record)
        call->status =
            kn_fail(call->kn, KN_ERROR_HANDLE, "%s: the %s is null, destroyed or another context's",
                    call->name, type->name);
    return record;
}

kn_status kn_destroy_record(kn_call call, const kn_record_type *type, uint64_t id)
{
    void *record = id ? kn_get_record(&call, type, id) : NULL;
    if (!record) return call.status;
    kn_pool_remove(kn_attached(call.kn, &pool_key), id);
    release(call.kn, entry_of(record));
    return KN_OK;
}
