/* Finds equal vertices by hashing, so that the time grows only as their number does. */
#include "model.h"

#include <stdlib.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { LOOK_AHEAD = 16 };

bool kn_find_twins(const kn_vertex *vertices, size_t count, size_t size, uint32_t *first)
{
    const size_t slot_count = 2 * count + 1;
    uint32_t *slots = calloc(slot_count, sizeof *slots); /* a vertex's index plus one */
    if (!slots) return false;
    /* A large table misses the cache, so each slot is asked for some vertices ahead. */
    for (size_t i = 0; i < count; i++)
        first[i] = (uint32_t)(XXH3_64bits(&vertices[i], size) % slot_count);
    for (size_t i = 0; i < count; i++) {
#ifdef __GNUC__
        if (i + LOOK_AHEAD < count) __builtin_prefetch(&slots[first[i + LOOK_AHEAD]]);
#endif
        size_t slot = first[i];
        while (slots[slot] && memcmp(&vertices[slots[slot] - 1], &vertices[i], size) != 0)
            slot = slot + 1 < slot_count ? slot + 1 : 0;
        if (!slots[slot]) slots[slot] = (uint32_t)i + 1;
        first[i] = slots[slot] - 1;
    }
    free(slots);
    return true;
}

bool kn_weld(kn_draft *draft)
{
    uint32_t *moved = calloc(draft->vertex_count, sizeof *moved);
    if (!moved || !kn_find_twins(draft->vertices, draft->vertex_count, sizeof(kn_vertex), moved)) {
        free(moved);
        return false;
    }
    uint32_t kept = 0;
    for (size_t i = 0; i < draft->vertex_count; i++) {
        if (moved[i] == i) {
            draft->vertices[kept] = draft->vertices[i];
            moved[i] = kept++;
        } else {
            moved[i] = moved[moved[i]];
        }
    }
    for (size_t i = 0; i < draft->index_count; i++) draft->indices[i] = moved[draft->indices[i]];
    draft->vertex_count = kept;
    free(moved);
    return true;
}
