#include "grow.h"

#include "launch/frame.h"
#include "memory/object.h"

void kn_grow_buffer(kn_call *call, kn_buffer buffer, size_t size)
{
    kn_context *kn = call->kn;
    kn_object *kept = call->status ? NULL : kn_buffer_of(kn, buffer);
    if (!kn_keep_made(call, kept) || !kept) return;
    const kn_buffer spare = kn_make_buffer(call, NULL, size, kept->label);
    if (call->status) return;
    /* Recorded work takes an object's memory only when it is submitted. */
    if (kn_keep_status(call, kn_copy(kn, spare, 0, buffer, 0, kept->size)) &&
        kn_keep_status(call, kn_submit(kn))) {
        kn_object *larger = kn_buffer_of(kn, spare);
        cl_mem old = kept->mem;
        kept->mem = larger->mem;
        larger->mem = old;
        larger->size = kept->size;
        kept->size = size;
    }
    kn_destroy_buffer(kn, spare);
}
