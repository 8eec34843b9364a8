#include "context/context.h"
#include "launch/enqueue.h"

enum { LARGEST_CL_PATTERN = 128 };

/* Moves on to the next part of the ring, once the device has read all that it held. */
static kn_status next_staging_part(kn_context *kn, kn_problem *problem)
{
    kn_frame *frame = kn->frame;
    KN_TRY(KN_CL(problem, clEnqueueMarkerWithWaitList, kn->queue, 0, NULL,
                 &frame->staging_done[frame->staging_part]));
    frame->staging_part = (frame->staging_part + 1) % KN_STAGING_PARTS;
    frame->staging_used = 0;
    cl_event *done = &frame->staging_done[frame->staging_part];
    if (!*done) return KN_OK;
    const kn_status status = KN_CL(problem, clWaitForEvents, 1, done);
    clReleaseEvent(*done);
    *done = NULL;
    return status;
}

/* The data in a place where it stays until the device has read it. */
static kn_status lasting_data(kn_context *kn, const kn_transfer_command *transfer, void **data,
                              kn_problem *problem)
{
    kn_frame *frame = kn->frame;
    *data = transfer->data;
    if (transfer->data_rule != KN_DATA_COPIED) return KN_OK;
    if (!frame->staging) frame->staging = kn_heap_resize(&kn->heap, NULL, KN_STAGING_SIZE);
    if (!frame->staging) return kn_set_out_of_memory(problem);
    if (transfer->data_size > KN_LARGEST_STAGED_WRITE - frame->staging_used)
        KN_TRY(next_staging_part(kn, problem));
    const bool pins = frame->pinned && transfer->data_size > KN_LARGEST_INLINE_WRITE;
    unsigned char *ring = pins ? frame->pinned_staging : frame->staging;
    *data = ring + frame->staging_part * KN_LARGEST_STAGED_WRITE + frame->staging_used;
    frame->staging_used += transfer->data_size;
    memcpy(*data, transfer->data, transfer->data_size);
    return KN_OK;
}

static kn_status enqueue_read(kn_context *kn, const kn_transfer_command *transfer,
                              kn_events *events, kn_problem *problem)
{
    const cl_bool wait = transfer->data_rule == KN_DATA_WAIT;
    if (transfer->object->is_image)
        return KN_CL(problem, clEnqueueReadImage, kn->queue, transfer->object->mem, wait,
                     transfer->origin, transfer->region, 0, 0, transfer->data, 0, NULL,
                     kn_next_event(events));
    return KN_CL(problem, clEnqueueReadBuffer, kn->queue, transfer->object->mem, wait,
                 transfer->origin[0], transfer->region[0], transfer->data, 0, NULL,
                 kn_next_event(events));
}

static kn_status enqueue_write(kn_context *kn, const kn_transfer_command *transfer,
                               kn_events *events, kn_problem *problem)
{
    const cl_bool wait = transfer->data_rule == KN_DATA_WAIT;
    void *data;
    KN_TRY(lasting_data(kn, transfer, &data, problem));
    if (transfer->object->is_image)
        return KN_CL(problem, clEnqueueWriteImage, kn->queue, transfer->object->mem, wait,
                     transfer->origin, transfer->region, 0, 0, data, 0, NULL,
                     kn_next_event(events));
    return KN_CL(problem, clEnqueueWriteBuffer, kn->queue, transfer->object->mem, wait,
                 transfer->origin[0], transfer->data_size, data, 0, NULL, kn_next_event(events));
}

static kn_status enqueue_copy(kn_context *kn, const kn_transfer_command *transfer,
                              kn_events *events, kn_problem *problem)
{
    cl_mem from = transfer->source->mem, to = transfer->object->mem;
    if (transfer->object->is_image)
        return KN_CL(problem, clEnqueueCopyImage, kn->queue, from, to, transfer->source_origin,
                     transfer->origin, transfer->region, 0, NULL, kn_next_event(events));
    return KN_CL(problem, clEnqueueCopyBuffer, kn->queue, from, to, transfer->source_origin[0],
                 transfer->origin[0], transfer->region[0], 0, NULL, kn_next_event(events));
}

static kn_status enqueue_fill(kn_context *kn, const kn_transfer_command *transfer,
                              kn_events *events, kn_problem *problem)
{
    cl_mem mem = transfer->object->mem;
    const size_t pattern = transfer->data_size, start = transfer->origin[0];
    const size_t size = transfer->region[0];
    if (pattern <= LARGEST_CL_PATTERN && (pattern & (pattern - 1)) == 0 && start % pattern == 0 &&
        transfer->object->size <= KN_LARGEST_FILLED_BUFFER)
        return KN_CL(problem, clEnqueueFillBuffer, kn->queue, mem, transfer->data, pattern, start,
                     size, 0, NULL, kn_next_event(events));

    /* The driver cannot be left to do it, so the pattern is written once and then doubled. */
    KN_TRY(enqueue_write(kn, transfer, events, problem));
    for (size_t filled = pattern; filled < size; filled *= 2)
        KN_TRY(KN_CL(problem, clEnqueueCopyBuffer, kn->queue, mem, mem, start, start + filled,
                     KN_MIN(filled, size - filled), 0, NULL, kn_next_event(events)));
    return KN_OK;
}

kn_status kn_enqueue_transfer(kn_context *kn, const kn_command *command, kn_events *events,
                              kn_problem *problem)
{
    const kn_transfer_command *transfer = &command->transfer;
    if (transfer->region[0] == 0) return KN_OK;
    switch (command->kind) {
    case KN_COMMAND_READ: return enqueue_read(kn, transfer, events, problem);
    case KN_COMMAND_WRITE: return enqueue_write(kn, transfer, events, problem);
    case KN_COMMAND_COPY: return enqueue_copy(kn, transfer, events, problem);
    default: return enqueue_fill(kn, transfer, events, problem);
    }
}
