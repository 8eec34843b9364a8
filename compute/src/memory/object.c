/* Finding a buffer's or an image's record, and filling one in. */
#include "memory/object.h"

#include "context/context.h"

#include <stdio.h>

kn_object *kn_buffer_of(kn_context *kn, kn_buffer buffer)
{
    return kn ? kn_pool_get(kn, &kn->buffers, buffer.id, "buffer") : NULL;
}

kn_object *kn_image_of(kn_context *kn, kn_image image)
{
    return kn ? kn_pool_get(kn, &kn->images, image.id, "image") : NULL;
}

kn_status kn_describe_object(kn_context *kn, kn_object *object, const char *label, kn_access access,
                             kn_fetch fetch)
{
    const char *noun = object->is_image ? "image" : "buffer";
    snprintf(object->label, sizeof object->label, "%s", label ? label : "");
    if (*object->label)
        snprintf(object->title, sizeof object->title, "%s '%s'", noun, object->label);
    else if (object->shared && !object->gl.owned)
        snprintf(object->title, sizeof object->title, "GL %s %u", noun, object->gl.name);
    else
        snprintf(object->title, sizeof object->title, "an unlabelled %s", noun);

    if ((uint32_t)access > KN_WRITE_ONLY || (uint32_t)fetch > KN_WHEN_TOLD)
        return kn_fail(kn, KN_ERROR_USAGE, "%s: `access` (%d) or `fetch` (%d) is not in its enum",
                       object->title, (int)access, (int)fetch);
    object->access = access;
    object->when_told = (fetch ? fetch : kn->desc.fetch) == KN_WHEN_TOLD;
    return KN_OK;
}
