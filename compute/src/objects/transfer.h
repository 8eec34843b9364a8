/* Checking and recording reads, writes, copies, fills and mappings. */
#ifndef KN_TRANSFER_H
#define KN_TRANSFER_H

#include "memory/object.h"

/* Ends a mapping without writing a shared buffer's bytes back. */
kn_status kn_drop_mapping(kn_context *kn, kn_object *buffer);

#endif
