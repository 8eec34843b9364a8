/* The `copy` route: CL has its own memory, and what changed hands goes through the host. */
#include "context/context.h"
#include "share/gl_object.h"

typedef struct copy_state {
    void *staging;
    size_t capacity;
} copy_state;

static kn_status open_copy(kn_context *kn, void **state, kn_problem *problem)
{
    *state = kn_arena_take(&kn->arena, 1, sizeof(copy_state));
    return *state ? kn_open_queue(kn, NULL, problem) : kn_blame_memory(problem);
}

static void close_copy(kn_context *kn, void *state)
{
    kn_heap_free(&kn->heap, ((copy_state *)state)->staging);
}

static kn_status attach_copy(kn_context *kn, void *state, kn_object *object, kn_problem *problem)
{
    copy_state *copy = state;
    if (copy->capacity < object->size) {
        void *grown = kn_heap_resize(&kn->heap, copy->staging, object->size);
        if (!grown) return kn_blame_memory(problem);
        *copy = (copy_state){grown, object->size};
    }
    KN_TRY(kn_create_mem(kn, object, KN_SLACK, &object->mem, problem));
    if (object->is_image || !object->gl.owned || kn_gl_create(kn, object, problem) == KN_OK)
        return KN_OK;
    clReleaseMemObject(object->mem);
    return problem->status;
}

static void detach_copy(kn_context *kn, void *state, kn_object *object)
{
    (void)kn;
    (void)state;
    clReleaseMemObject(object->mem);
}

static kn_status acquire_copy(kn_context *kn, void *state, const kn_objects *objects,
                              kn_problem *problem)
{
    const copy_state *copy = state;
    for (size_t i = 0; i < objects->count; i++) {
        const kn_object *object = objects->items[i];
        if (!object->stale) continue;
        kn_gl_download(kn, object, 0, copy->staging);
        KN_TRY(kn_write_mem(kn, object, object->mem, copy->staging, problem));
        kn->counters.bytes_fetched += object->size;
    }
    return KN_OK;
}

static kn_status release_copy(kn_context *kn, void *state, const kn_objects *objects,
                              kn_problem *problem)
{
    const copy_state *copy = state;
    for (size_t i = 0; i < objects->count; i++) {
        const kn_object *object = objects->items[i];
        if (!object->written) continue;
        KN_TRY(kn_read_mem(kn, object, object->mem, copy->staging, problem));
        kn_gl_upload(kn, object, 0, copy->staging);
        kn->counters.bytes_returned += object->size;
    }
    return KN_OK;
}

const kn_route kn_copy_route = {KN_SHARE_COPY, open_copy,    close_copy,  attach_copy,
                                detach_copy,   acquire_copy, release_copy};
