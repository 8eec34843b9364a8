#include "context/context.h"
#include "memory/object.h"

kn_status kn_check_view(kn_context *kn, kn_view *view, size_t element_size, const char *what)
{
    KN_TRY(kn_require(kn, view, "the view"));
    KN_TRY(kn_require(kn, what, "the view's name"));
    const kn_object *buffer = kn_pool_find(&kn->buffers, view->buffer.id);
    if (!buffer) return kn_fail(kn, KN_ERROR_HANDLE, "%s: its buffer is null or stale", what);
    if (!view->stride) view->stride = element_size;
    if (view->offset % 4 || (view->stride != element_size && view->stride % 4) || !element_size ||
        view->stride < element_size)
        return kn_fail(kn, KN_ERROR_USAGE,
                       "%s: the offset (%zu) and stride (%zu) must be multiples of 4, and the "
                       "stride at least an element's %zu bytes",
                       what, view->offset, view->stride, element_size);
    if (!view->count) return KN_OK;
    if (!kn_range_fits(view->offset, element_size, buffer->size) ||
        view->count - 1 > (buffer->size - view->offset - element_size) / view->stride)
        return kn_fail(kn, KN_ERROR_RANGE,
                       "%s: %zu elements, %zu bytes apart from byte %zu, do not fit in %s, which "
                       "has %zu bytes",
                       what, view->count, view->stride, view->offset, buffer->title, buffer->size);
    return KN_OK;
}

void *kn_allocate(kn_context *kn, size_t count, size_t size)
{
    void *memory = kn ? kn_heap_zeroed(&kn->heap, count, size) : NULL;
    if (!memory) kn_fail_memory(kn);
    return memory;
}

void kn_free(kn_context *kn, void *memory)
{
    if (kn) kn_heap_free(&kn->heap, memory);
}

static kn_attachment *find_attachment(kn_context *kn, const void *key)
{
    for (size_t i = 0; i < kn->attachments.count; i++)
        if (kn->attachments.items[i].key == key) return &kn->attachments.items[i];
    return NULL;
}

kn_status kn_attach(kn_context *kn, const void *key, void *data,
                    void (*release)(kn_context *kn, void *data))
{
    KN_TRY(kn_require(kn, key, "the key"));
    if (find_attachment(kn, key))
        return kn_fail(kn, KN_ERROR_STATE, "something is attached under this key already");
    kn_attachment *attachment = KN_PUSH(&kn->arena, kn->attachments);
    if (!attachment) return kn_fail_memory(kn);
    *attachment = (kn_attachment){key, data, release};
    return KN_OK;
}

void *kn_attached(kn_context *kn, const void *key)
{
    const kn_attachment *attachment = kn ? find_attachment(kn, key) : NULL;
    return attachment ? attachment->data : NULL;
}

kn_status kn_detach(kn_context *kn, const void *key)
{
    if (!kn) return KN_ERROR_USAGE;
    kn_attachment *found = find_attachment(kn, key);
    if (!found) return kn_fail(kn, KN_ERROR_HANDLE, "nothing is attached under this key");
    const kn_attachment attachment = *found;
    const kn_attachment *last = &kn->attachments.items[--kn->attachments.count];
    memmove(found, found + 1, (size_t)(last - found) * sizeof *found);
    if (attachment.release) attachment.release(kn, attachment.data);
    return KN_OK;
}
