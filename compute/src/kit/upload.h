/* Data for a launch or two, such as a step's settings. All that a batch uploads goes to the device
 * in one write, however many small things it updates. */
#ifndef KN_KIT_UPLOAD_H
#define KN_KIT_UPLOAD_H

#include "call.h"

/* Copies the bytes, and returns where kernels find them: a view of words, at a multiple of 16
 * bytes. Only launches that are recorded before the context's next upload may use it. */
kn_view kn_upload(kn_call *call, const void *data, size_t size);

#endif
