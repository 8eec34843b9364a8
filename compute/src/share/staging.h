/* Host memory that both sides can reach by DMA, in two slots: one fills while the other empties. */
#ifndef KN_STAGING_H
#define KN_STAGING_H

#include "share/share.h"

typedef struct kn_staging {
    size_t slot_size;
    unsigned char *bytes;
    cl_mem pinned;    /* mapped at `bytes`, which is what makes the driver lock those pages */
    GLuint gl_buffer; /* mapped there too; if 0, GL copies to and from `bytes` at once */
    GLsync busy[2];   /* GL's latest work on each slot */
} kn_staging;

/* Locks pages by mapping a buffer on them. With `memory` NULL, the driver allocates. */
kn_status kn_pin_memory(kn_context *kn, void *memory, size_t size, cl_mem *pinned,
                        unsigned char **bytes, kn_problem *problem);
void kn_unpin_memory(kn_context *kn, cl_mem pinned, unsigned char *bytes);

/* Makes the slots at least this large. On failure they stay as they were. */
kn_status kn_reserve_staging(kn_context *kn, kn_staging *staging, size_t slot_size,
                             kn_problem *problem);
void kn_free_staging(kn_context *kn, kn_staging *staging);

/* Starts GL's work on a slot; and waits for it. */
void kn_fence_slot(kn_context *kn, kn_staging *staging, size_t slot);
void kn_wait_for_slot(kn_context *kn, kn_staging *staging, size_t slot);

#endif
