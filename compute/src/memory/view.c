/* Checking a view against its buffer. */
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
