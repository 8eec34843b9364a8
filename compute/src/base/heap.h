/* Memory from the game's allocator: single blocks, arrays, arenas and growing text. */
#ifndef KN_HEAP_H
#define KN_HEAP_H

#include "common/sized.h"

#include <knead/layer.h>

#include <string.h>

#define KN_COUNT(array) (sizeof(array) / sizeof *(array))
#define KN_MIN(a, b) ((a) < (b) ? (a) : (b))
#define KN_MAX(a, b) ((a) > (b) ? (a) : (b))

typedef struct kn_heap {
    void *(*reallocate)(void *user, void *memory, size_t size); /* NULL: the C library's */
    void *user;
} kn_heap;

void *kn_heap_resize(const kn_heap *heap, void *memory, size_t size);
void *kn_heap_zeroed(const kn_heap *heap, size_t count, size_t size);
void kn_heap_free(const kn_heap *heap, void *memory);

/* Many small blocks that end together. After a failure `failed` stays set, so a long job can
 * return early wherever it gets NULL and report once. */
typedef struct kn_arena {
    const kn_heap *heap;
    struct kn_arena_chunk *first, *current;
    bool failed;
} kn_arena;

void *kn_arena_take(kn_arena *arena, size_t count, size_t size);      /* zeroed */
void *kn_arena_copy(kn_arena *arena, const void *bytes, size_t size); /* followed by a zero byte */
char *kn_arena_string(kn_arena *arena, const char *text);
char *kn_arena_format(kn_arena *arena, const char *format, ...) KN_PRINTF(2, 3);
/* Two lists that end with NULL, or are NULL, as one. */
const char *const *kn_arena_strings(kn_arena *arena, const char *const *first,
                                    const char *const *second);
void kn_arena_reset(kn_arena *arena); /* keeps its memory, so a steady frame allocates nothing */
void kn_arena_free(kn_arena *arena);

/* An array in an arena. Growing moves the items. */
#define KN_ARRAY(type)                                                                             \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

/* Appends an item and returns its address, zeroed; NULL if there is no memory. */
#define KN_PUSH(arena, array)                                                                      \
    kn_array_push(arena, &(array).items, &(array).count, &(array).capacity, sizeof *(array).items)
void *kn_array_push(kn_arena *arena, void *items, size_t *count, size_t *capacity, size_t size);

/* Bytes in an arena, always followed by a zero. */
typedef struct kn_text {
    kn_arena *arena;
    char *bytes;
    size_t size, capacity;
} kn_text;

void kn_text_add(kn_text *text, const void *bytes, size_t size);
void kn_text_format(kn_text *text, const char *format, ...) KN_PRINTF(2, 3);
const char *kn_text_string(const kn_text *text);

#endif
