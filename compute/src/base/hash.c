#include "base/hash.h"

#include <string.h>

#define XXH_INLINE_ALL /* so that no symbol clashes with a game's own xxHash */
#include <xxhash.h>

kn_hash kn_hash_bytes(const void *bytes, size_t size)
{
    const XXH128_hash_t hash = XXH3_128bits(bytes, size);
    return (kn_hash){hash.low64, hash.high64};
}

kn_hash kn_hash_more(kn_hash so_far, const void *bytes, size_t size)
{
    const kn_hash both[] = {so_far, kn_hash_bytes(bytes, size)};
    return kn_hash_bytes(both, sizeof both);
}

kn_hash kn_hash_string(kn_hash so_far, const char *text)
{
    return kn_hash_more(so_far, text, strlen(text));
}
