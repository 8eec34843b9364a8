/* Bytes on disk under a key. Any entry may be missing, so nothing here fails. */
#ifndef KN_CACHE_H
#define KN_CACHE_H

#include "base/hash.h"
#include "base/heap.h"

/* The start of every key: this version of Knead, the device, its driver and platform. */
kn_hash kn_cache_key(const kn_context *kn, const char *options);

/* NULL unless a whole, undamaged entry is there. */
const char *kn_cache_get(const kn_context *kn, kn_arena *arena, kn_hash key, size_t *size);
void kn_cache_put(const kn_context *kn, kn_hash key, const void *bytes, size_t size);

#endif
