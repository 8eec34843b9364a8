#include "context/errors.h"
#include "objects/storage.h"
#include "share/share.h"

kn_buffer kn_create_buffer_sized(kn_context *kn, const kn_buffer_desc *given, size_t desc_size)
{
    if (kn_require(kn, given, "the buffer's descriptor")) return (kn_buffer){0};
    kn_buffer_desc desc;
    kn_copy_struct(&desc, sizeof desc, given, desc_size);
    kn_object buffer = {.size = desc.size,
                        .element_size = desc.element_size,
                        .memory = desc.memory,
                        .shared = desc.shared,
                        .gl.owned = desc.shared};
    if (kn_describe_object(kn, &buffer, desc.label, desc.access, desc.fetch)) return (kn_buffer){0};

    if (!desc.size)
        kn_fail(kn, KN_ERROR_USAGE, "%s: its size is 0", buffer.title);
    else if (desc.memory && (desc.data || desc.shared))
        kn_fail(kn, KN_ERROR_USAGE, "%s: `memory` goes with neither `data` nor `shared`",
                buffer.title);
    else
        return (kn_buffer){kn_add_object(kn, &buffer, desc.data)};
    return (kn_buffer){0};
}

kn_buffer kn_wrap_range_sized(kn_context *kn, const kn_range_desc *given, size_t desc_size)
{
    if (kn_require(kn, given, "the range's descriptor")) return (kn_buffer){0};
    kn_range_desc desc;
    kn_copy_struct(&desc, sizeof desc, given, desc_size);
    kn_object buffer = {
        .size = desc.size,
        .element_size = desc.element_size,
        .shared = true,
        .gl = {.name = desc.gl_buffer, .offset = desc.offset, .to_end = !desc.size}};
    if (kn_describe_object(kn, &buffer, desc.label, desc.access, desc.fetch)) return (kn_buffer){0};
    if (desc.offset % 4 == 0) return (kn_buffer){kn_add_object(kn, &buffer, NULL)};
    kn_fail(kn, KN_ERROR_USAGE, "%s: the offset (%zu) must be a multiple of 4", buffer.title,
            desc.offset);
    return (kn_buffer){0};
}

kn_buffer kn_wrap_buffer(kn_context *kn, uint32_t gl_buffer)
{
    return kn_wrap_range(kn, &(kn_range_desc){.gl_buffer = gl_buffer});
}

kn_status kn_rewrap(kn_context *kn, kn_buffer buffer)
{
    kn_object *object = kn_buffer_of(kn, buffer);
    return object ? kn_rewrap_object(kn, object) : kn_bad_handle(kn);
}

kn_status kn_touch(kn_context *kn, kn_buffer buffer)
{
    kn_object *object = kn_buffer_of(kn, buffer);
    if (!object) return kn_bad_handle(kn);
    object->stale = true;
    return KN_OK;
}

uint32_t kn_gl_buffer(kn_context *kn, kn_buffer buffer)
{
    const kn_object *object = kn_buffer_of(kn, buffer);
    return object ? object->gl.name : 0;
}

kn_status kn_destroy_buffer(kn_context *kn, kn_buffer buffer)
{
    if (kn && !buffer.id) return KN_OK;
    kn_object *object = kn_buffer_of(kn, buffer);
    return object ? kn_destroy_object(kn, object) : kn_bad_handle(kn);
}

kn_status kn_get_buffer_info_sized(kn_context *kn, kn_buffer buffer, kn_buffer_info *info,
                                   size_t info_size)
{
    KN_TRY(kn_require(kn, info, "info"));
    const kn_object *object = kn_buffer_of(kn, buffer);
    if (!object) return KN_ERROR_HANDLE;
    const kn_buffer_info facts = {.label = object->label,
                                  .size = object->size,
                                  .element_size = object->element_size,
                                  .access = object->access,
                                  .share = object->route ? object->route->share : KN_SHARE_NONE,
                                  .reason = object->reason,
                                  .zero_copy = object->zero_copy,
                                  .gl_buffer = object->gl.name,
                                  .gl_offset = object->gl.offset,
                                  .memory = object->memory};
    kn_copy_struct(info, info_size, &facts, sizeof facts);
    return KN_OK;
}
