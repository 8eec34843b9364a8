/* The context owns everything. Each concern keeps its state in a struct of its own header. */
#ifndef KN_CONTEXT_H
#define KN_CONTEXT_H

#include "base/heap.h"
#include "base/problem.h"
#include "context/pool.h"
#include "device/device.h"
#include "launch/frame.h"
#include "launch/timing.h"
#include "program/builder.h"
#include "share/share.h"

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

    kn_sharing sharing;
    kn_frame frame;
    kn_stopwatch stopwatch;
    kn_builder builder;

    uint64_t serial;
    kn_pool buffers, images, programs, kernels;
    KN_ARRAY(kn_attachment) attachments;

    kn_context_info counters;
    kn_problem last_error;
    kn_problem loss; /* once the device is lost, no more work is submitted */
    char last_logged[KN_MESSAGE_SIZE];
};

/* Reports a problem as "SUBJECT: TEXT", and returns its status. */
kn_status kn_report(kn_context *kn, const char *subject, const kn_problem *problem);
kn_status kn_fail_memory(kn_context *kn);

/* After a failed OpenCL call: whether the device is lost. It may wait for the queue to find out. */
bool kn_check_for_loss(kn_context *kn, kn_status failure);
kn_status kn_report_loss(kn_context *kn); /* KN_OK if there is none */

/* KN_ERROR_USAGE, naming `what`, if the context or the pointer is null. */
static inline kn_status kn_require(kn_context *kn, const void *pointer, const char *what)
{
    if (kn && pointer) return KN_OK;
    kn_fail(kn, KN_ERROR_USAGE, "%s is NULL", what);
    return KN_ERROR_USAGE;
}

/* For a call whose handle was not found, which has been reported if there is a context. */
static inline kn_status kn_bad_handle(const kn_context *kn)
{
    return kn ? KN_ERROR_HANDLE : KN_ERROR_USAGE;
}

#endif
