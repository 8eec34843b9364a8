/* Data that a layer keeps in a context. */
#include "context/context.h"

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
