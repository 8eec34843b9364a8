#include "upload.h"

#include "context/context.h"
#include "launch/frame.h"

enum { BLOCK_SIZE = 256 * 1024, ALIGNMENT = 16 };

/* A recorded write takes its data only when it is submitted, so until then it can grow. */
typedef struct uploads {
    kn_transfer_command *write; /* from `block`, if it is in the present batch */
    uint64_t batch;
    unsigned char block[BLOCK_SIZE];
} uploads;

static char uploads_key;

static kn_status record_write(kn_context *kn, uploads *self, kn_buffer buffer, const void *data,
                              size_t size)
{
    kn_frame *frame = kn->frame;
    if (self->batch == frame->batch) {
        void *kept = kn_arena_copy(&frame->arena, self->block, self->write->data_size);
        if (!kept) return kn_fail_memory(kn);
        self->write->data = kept;
        self->batch = 0;
    }
    /* In pieces that kn_write takes without waiting. */
    for (size_t done = 0; done < size; done += KN_LARGEST_STAGED_WRITE)
        KN_TRY(kn_write(kn, buffer, done, KN_MIN(size - done, KN_LARGEST_STAGED_WRITE),
                        (const char *)data + done));
    if (!kn->in_pair || !size || size > BLOCK_SIZE) return KN_OK;
    self->write = &frame->last->transfer;
    self->write->data = memcpy(self->block, data, size);
    self->batch = frame->batch;
    return KN_OK;
}

kn_view kn_upload(kn_call *call, const void *data, size_t size)
{
    /* A scratch that grows submits the batch that uses it, so a write never outlives its buffer. */
    kn_view view = {kn_scratch(call, "uploads", KN_MAX(size, BLOCK_SIZE)), 0, 4, size / 4};
    if (call->status || !size) return view;
    kn_context *kn = call->kn;
    uploads *self = kn_layer_state(kn, &uploads_key, sizeof *self, kn_free);
    if (!kn_keep_made(call, self)) return view;

    const bool is_open = self->batch == kn->frame->batch;
    const size_t end =
        is_open ? (self->write->data_size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT : 0;
    if (!is_open || size > BLOCK_SIZE - end) {
        call->status = record_write(kn, self, view.buffer, data, size);
        return view;
    }
    memcpy(self->block + end, data, size);
    self->write->data_size = self->write->region[0] = end + size;
    view.offset = end;
    return view;
}
