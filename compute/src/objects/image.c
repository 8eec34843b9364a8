#include "context/context.h"
#include "objects/storage.h"
#include "share/share.h"

static kn_status check_shape(kn_context *kn, const kn_object *image)
{
    const size_t *extent = image->extent;
    if (!kn_facts_of(image->format) || (uint32_t)image->shape > KN_IMAGE_2D_ARRAY)
        return kn_fail(kn, KN_ERROR_USAGE, "%s: `format` (%d) or `shape` (%d) is not in its enum",
                       image->title, (int)image->format, (int)image->shape);
    if (!extent[0] || !extent[1])
        return kn_fail(kn, KN_ERROR_USAGE, "%s: its width or height is 0", image->title);
    if (image->shape == KN_IMAGE_2D && extent[2] > 1)
        return kn_fail(kn, KN_ERROR_USAGE, "%s: a depth needs the shape KN_IMAGE_3D or _2D_ARRAY",
                       image->title);
    if (!kn->device.info.images)
        return kn_fail(kn, KN_ERROR_UNSUPPORTED, "%s: the device has no images", image->title);
    for (size_t axis = 0; axis < 3; axis++) {
        const size_t limit = kn->device.max_image[image->shape][axis];
        if (extent[axis] > limit)
            return kn_fail(kn, KN_ERROR_RANGE,
                           "%s: %zu pixels along one side are too many; the device allows %zu",
                           image->title, extent[axis], limit);
    }
    return KN_OK;
}

kn_image kn_create_image_sized(kn_context *kn, const kn_image_desc *given, size_t desc_size)
{
    if (kn_require(kn, given, "the image's descriptor")) return (kn_image){0};
    kn_image_desc desc;
    kn_copy_struct(&desc, sizeof desc, given, desc_size);
    kn_object image = {.is_image = true,
                       .extent = {desc.width, desc.height, KN_MAX(desc.depth, 1)},
                       .shape = desc.shape,
                       .format = desc.format,
                       .shared = desc.shared,
                       .gl.owned = desc.shared};
    if (kn_describe_object(kn, &image, desc.label, desc.access, desc.fetch) ||
        check_shape(kn, &image))
        return (kn_image){0};
    image.size = kn_pixel_bytes(&image, image.extent);
    return (kn_image){kn_add_object(kn, &image, desc.data)};
}

kn_image kn_wrap_texture_sized(kn_context *kn, const kn_texture_desc *given, size_t desc_size)
{
    if (kn_require(kn, given, "the texture's descriptor")) return (kn_image){0};
    kn_texture_desc desc;
    kn_copy_struct(&desc, sizeof desc, given, desc_size);
    kn_object image = {.is_image = true,
                       .shared = true,
                       .gl = {.name = desc.gl_name,
                              .target = desc.gl_target ? desc.gl_target : GL_TEXTURE_2D,
                              .level = desc.level}};
    if (kn_describe_object(kn, &image, desc.label, desc.access, desc.fetch)) return (kn_image){0};
    return (kn_image){kn_add_object(kn, &image, NULL)};
}

kn_status kn_rewrap_image(kn_context *kn, kn_image image)
{
    kn_object *object = kn_image_of(kn, image);
    return object ? kn_rewrap_object(kn, object) : kn_bad_handle(kn);
}

kn_status kn_touch_image(kn_context *kn, kn_image image)
{
    kn_object *object = kn_image_of(kn, image);
    if (!object) return kn_bad_handle(kn);
    object->stale = true;
    return KN_OK;
}

uint32_t kn_gl_texture(kn_context *kn, kn_image image)
{
    const kn_object *object = kn_image_of(kn, image);
    return object ? object->gl.name : 0;
}

kn_status kn_destroy_image(kn_context *kn, kn_image image)
{
    if (kn && !image.id) return KN_OK;
    kn_object *object = kn_image_of(kn, image);
    return object ? kn_destroy_object(kn, object) : kn_bad_handle(kn);
}

kn_status kn_get_image_info_sized(kn_context *kn, kn_image image, kn_image_info *info,
                                  size_t info_size)
{
    KN_TRY(kn_require(kn, info, "info"));
    const kn_object *object = kn_image_of(kn, image);
    if (!object) return KN_ERROR_HANDLE;
    const kn_image_info facts = {.label = object->label,
                                 .width = (uint32_t)object->extent[0],
                                 .height = (uint32_t)object->extent[1],
                                 .depth = (uint32_t)object->extent[2],
                                 .shape = object->shape,
                                 .format = object->format,
                                 .access = object->access,
                                 .share = object->route ? object->route->share : KN_SHARE_NONE,
                                 .reason = object->reason,
                                 .zero_copy = object->zero_copy,
                                 .gl_name = object->gl.name,
                                 .size = object->size};
    kn_copy_struct(info, info_size, &facts, sizeof facts);
    return KN_OK;
}
