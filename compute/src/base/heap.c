#include "base/heap.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { ALIGNMENT = 16, CHUNK_SIZE = 16 * 1024 };

typedef struct kn_arena_chunk {
    struct kn_arena_chunk *next;
    size_t used, capacity;
    _Alignas(ALIGNMENT) unsigned char bytes[];
} kn_arena_chunk;

void *kn_heap_resize(const kn_heap *heap, void *memory, size_t size)
{
    size = KN_MAX(size, 1);
    return heap->reallocate ? heap->reallocate(heap->user, memory, size) : realloc(memory, size);
}

void *kn_heap_zeroed(const kn_heap *heap, size_t count, size_t size)
{
    if (size && count > SIZE_MAX / size) return NULL;
    void *memory = kn_heap_resize(heap, NULL, count * size);
    return memory ? memset(memory, 0, count * size) : NULL;
}

void kn_heap_free(const kn_heap *heap, void *memory)
{
    if (!heap->reallocate)
        free(memory);
    else if (memory)
        heap->reallocate(heap->user, memory, 0);
}

static kn_arena_chunk *chunk_with_room(kn_arena *arena, size_t size)
{
    kn_arena_chunk **link = arena->current ? &arena->current : &arena->first;
    while (*link && (*link)->capacity - (*link)->used < size) link = &(*link)->next;
    if (!*link) {
        const size_t capacity = KN_MAX(size, CHUNK_SIZE);
        *link = kn_heap_resize(arena->heap, NULL, sizeof **link + capacity);
        if (!*link) return NULL;
        **link = (kn_arena_chunk){.capacity = capacity};
    }
    return arena->current = *link;
}

void *kn_arena_take(kn_arena *arena, size_t count, size_t size)
{
    const bool overflows = size && count > SIZE_MAX / 2 / size;
    const size_t rounded = (count * size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    kn_arena_chunk *chunk = overflows ? NULL : chunk_with_room(arena, rounded);
    if (!chunk) {
        arena->failed = true;
        return NULL;
    }
    chunk->used += rounded;
    return memset(chunk->bytes + chunk->used - rounded, 0, rounded);
}

void *kn_arena_copy(kn_arena *arena, const void *bytes, size_t size)
{
    void *copy = kn_arena_take(arena, size + 1, 1);
    return copy && size ? memcpy(copy, bytes, size) : copy;
}

char *kn_arena_string(kn_arena *arena, const char *text)
{
    return text ? kn_arena_copy(arena, text, strlen(text)) : NULL;
}

const char *const *kn_arena_strings(kn_arena *arena, const char *const *first,
                                    const char *const *second)
{
    size_t first_count = 0, second_count = 0;
    while (first && first[first_count]) first_count++;
    while (second && second[second_count]) second_count++;
    const char **list = kn_arena_take(arena, first_count + second_count + 1, sizeof *list);
    for (size_t i = 0; list && i < first_count + second_count; i++)
        list[i] = kn_arena_string(arena, i < first_count ? first[i] : second[i - first_count]);
    return list;
}

void kn_arena_reset(kn_arena *arena)
{
    for (kn_arena_chunk *chunk = arena->first; chunk; chunk = chunk->next) chunk->used = 0;
    arena->current = NULL;
    arena->failed = false;
}

void kn_arena_free(kn_arena *arena)
{
    for (kn_arena_chunk *chunk = arena->first, *next; chunk; chunk = next) {
        next = chunk->next;
        kn_heap_free(arena->heap, chunk);
    }
    *arena = (kn_arena){.heap = arena->heap};
}

void *kn_array_push(kn_arena *arena, void *items, size_t *count, size_t *capacity, size_t size)
{
    unsigned char *bytes;
    memcpy(&bytes, items, sizeof bytes);
    if (*count == *capacity) {
        const size_t wanted = KN_MAX(2 * *capacity, 8);
        unsigned char *grown = kn_arena_take(arena, wanted, size);
        if (!grown) return NULL;
        if (*count) memcpy(grown, bytes, *count * size);
        bytes = grown;
        memcpy(items, &bytes, sizeof bytes);
        *capacity = wanted;
    }
    return memset(bytes + (*count)++ * size, 0, size);
}

/* Lengthens the text by `size` bytes, and returns where they go. */
static char *extend(kn_text *text, size_t size)
{
    if (!text->bytes || text->capacity - text->size <= size) {
        const size_t capacity = KN_MAX(2 * text->capacity, text->size + size + 1);
        char *grown = kn_arena_take(text->arena, capacity, 1);
        if (!grown) return NULL;
        if (text->bytes) memcpy(grown, text->bytes, text->size);
        text->bytes = grown;
        text->capacity = capacity;
    }
    text->size += size;
    text->bytes[text->size] = '\0';
    return text->bytes + text->size - size;
}

void kn_text_add(kn_text *text, const void *bytes, size_t size)
{
    char *end = extend(text, size);
    if (end && size) memcpy(end, bytes, size);
}

static void add_formatted(kn_text *text, const char *format, va_list values)
{
    va_list again;
    va_copy(again, values);
    const int size = vsnprintf(NULL, 0, format, values);
    char *end = size < 0 ? NULL : extend(text, (size_t)size);
    if (end) vsnprintf(end, (size_t)size + 1, format, again);
    va_end(again);
}

void kn_text_format(kn_text *text, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    add_formatted(text, format, values);
    va_end(values);
}

char *kn_arena_format(kn_arena *arena, const char *format, ...)
{
    kn_text text = {.arena = arena};
    va_list values;
    va_start(values, format);
    add_formatted(&text, format, values);
    va_end(values);
    return text.bytes;
}

const char *kn_text_string(const kn_text *text)
{
    return text->bytes ? text->bytes : "";
}
