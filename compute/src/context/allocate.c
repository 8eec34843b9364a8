/* Memory from the game's allocator, with a lack of it reported. */
#include "context/context.h"

void *kn_allocate(kn_context *kn, size_t count, size_t size)
{
    void *memory = kn ? kn_heap_zeroed(&kn->heap, count, size) : NULL;
    if (!memory) kn_fail_memory(kn);
    return memory;
}

void kn_free(kn_context *kn, void *memory)
{
    if (kn) kn_heap_free(&kn->heap, memory);
}
