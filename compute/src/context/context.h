/* The context owns everything. It sees nothing of the floors above it: each keeps its state in a
 * struct of its own header. */
#ifndef KN_CONTEXT_H
#define KN_CONTEXT_H

#include "context/errors.h"
#include "context/pool.h"
#include "device/device.h"

typedef struct kn_attachment {
    const void *key;
    void *data;
    void (*release)(kn_context *kn, void *data);
} kn_attachment;

struct kn_context {
    kn_desc desc; /* with its defaults filled in, and its strings in `arena` */
    kn_heap heap;
    kn_arena arena; /* for what lasts as long as the context */

    kn_device device;
    cl_context cl;
    cl_command_queue queue;

    /* Never NULL: kn_create allocates them with the context. */
    struct kn_sharing *sharing;
    struct kn_frame *frame;
    struct kn_timer *timer;
    struct kn_builder *builder;
    struct kn_progress *progress;

    uint64_t serial;
    kn_pool buffers, images, programs, kernels;
    KN_ARRAY(kn_attachment) attachments;

    kn_context_info counters;
    bool in_pair;             /* between kn_begin and kn_end */
    kn_problem first_failure; /* of that pair */
    kn_problem last_error;
    kn_problem loss; /* once the device is lost, no more work is submitted */
    char last_logged[KN_MESSAGE_SIZE];

    /* Ends the message about a lost device, which any floor may be the first to notice. */
    void (*list_recent_kernels)(const kn_context *kn, char *names, size_t size);

    /* Comes before a build on the context's thread, lest a kernel be blamed for that time. */
    void (*before_build)(kn_context *kn);
};

/* Sets kn->cl and kn->queue. `properties` may be NULL. */
kn_status kn_open_queue(kn_context *kn, const cl_context_properties *properties,
                        kn_problem *problem);
void kn_close_queue(kn_context *kn);

static inline void kn_trace(kn_context *kn, const char *name, kn_track track, uint64_t start,
                            uint64_t end)
{
    if (kn->desc.trace) kn->desc.trace(kn->desc.user, &(kn_span){name, track, start, end});
}

#endif
