/* Public structs grow, so each call that takes one is told the size that its caller knows. */
#ifndef KN_SIZED_H
#define KN_SIZED_H

#include <string.h>

/* Copies a struct between the caller's size and ours, and zeroes what `from`, which may be NULL,
 * lacks. */
static inline void kn_copy_struct(void *to, size_t to_size, const void *from, size_t from_size)
{
    memset(to, 0, to_size);
    if (from) memcpy(to, from, from_size < to_size ? from_size : to_size);
}

#endif
