#ifndef KN_HASH_H
#define KN_HASH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct kn_hash {
    uint64_t low, high;
} kn_hash;

kn_hash kn_hash_bytes(const void *bytes, size_t size);

/* The hash of a sequence: everything in `so_far`, then these bytes. */
kn_hash kn_hash_more(kn_hash so_far, const void *bytes, size_t size);
kn_hash kn_hash_string(kn_hash so_far, const char *text);

static inline bool kn_same_hash(kn_hash a, kn_hash b)
{
    return a.low == b.low && a.high == b.high;
}

#endif
