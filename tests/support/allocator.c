#include "support.h"

typedef union header {
    size_t size;
    max_align_t alignment;
} header;

/* The header also makes it a crash to pass one of these blocks to free(), or the reverse. */
void *test_reallocate(void *hooks, void *memory, size_t size)
{
    test_allocator *allocator = &((test_hooks *)hooks)->allocator;
    header *old = memory ? (header *)memory - 1 : NULL;
    const long old_size = old ? (long)old->size : 0;
    if (size == 0) {
        allocator->live_blocks -= old != NULL;
        allocator->live_bytes -= old_size;
        free(old);
        return NULL;
    }
    if (++allocator->calls == allocator->fail_at || size > PTRDIFF_MAX - sizeof(header))
        return NULL;
    header *block = realloc(old, sizeof(header) + size);
    if (!block) return NULL;
    block->size = size;
    allocator->live_blocks += memory == NULL;
    allocator->live_bytes += (long)size - old_size;
    return block + 1;
}
