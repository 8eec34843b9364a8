/* Buffers that grow while kernels are bound to them. */
#ifndef KN_KIT_GROW_H
#define KN_KIT_GROW_H

#include "call.h"

/* Enlarges a buffer from kn_make_buffer with zeros, and keeps its handle and its bytes. It submits
 * what is recorded, but does not wait. */
void kn_grow_buffer(kn_call *call, kn_buffer buffer, size_t size);

#endif
