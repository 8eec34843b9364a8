/* Data for a launch or two, such as a step's settings. All that a batch uploads goes to the device
 * in one write, however many small things it updates. */
#ifndef KN_KIT_UPLOAD_H
#define KN_KIT_UPLOAD_H

#include "call.h"

/* Copies the bytes, and returns where kernels find them: a view of words, at a multiple of 16
 * bytes. Only launches that are recorded before the context's next upload may use it. */
kn_view kn_upload(kn_call *call, const void *data, size_t size);

/* The same for several arrays, which end up one after another. */
typedef struct kn_upload_part {
    const void *data;
    size_t size;
} kn_upload_part;

kn_view kn_upload_parts(kn_call *call, const kn_upload_part *parts, size_t count);

#endif
