/* The life of a buffer or an image. */
#ifndef KN_STORAGE_H
#define KN_STORAGE_H

#include "memory/object.h"

/* Gives a described object its storage and first contents, and returns its id; or reports, and
 * returns 0. */
uint64_t kn_add_object(kn_context *kn, const kn_object *described, const void *data);
kn_status kn_rewrap_object(kn_context *kn, kn_object *object);
kn_status kn_destroy_object(kn_context *kn, kn_object *object);

#endif
