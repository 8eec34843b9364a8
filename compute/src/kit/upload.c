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

/* The block is about to be used again, so the batch's write from it gets a copy. */
static kn_status close_block(kn_context *kn, uploads *self)
{
    if (self->batch != kn->frame->batch) return KN_OK;
    void *kept = kn_arena_copy(&kn->frame->arena, self->block, self->write->data_size);
    if (!kept) return kn_fail_memory(kn);
    self->write->data = kept;
    self->batch = 0;
    return KN_OK;
}

/* In pieces that kn_write takes without waiting. */
static kn_status write_parts(kn_context *kn, kn_buffer buffer, const kn_upload_part *parts,
                             size_t count)
{
    for (size_t i = 0, start = 0; i < count; start += parts[i++].size)
        for (size_t done = 0; done < parts[i].size; done += KN_LARGEST_STAGED_WRITE)
            KN_TRY(kn_write(kn, buffer, start + done,
                            KN_MIN(parts[i].size - done, KN_LARGEST_STAGED_WRITE),
                            (const char *)parts[i].data + done));
    return KN_OK;
}

static void gather(unsigned char *to, const kn_upload_part *parts, size_t count)
{
    for (size_t i = 0; i < count; to += parts[i++].size)
        if (parts[i].size) memcpy(to, parts[i].data, parts[i].size);
}

static kn_status start_write(kn_context *kn, uploads *self, kn_buffer buffer,
                             const kn_upload_part *parts, size_t count, size_t size)
{
    KN_TRY(close_block(kn, self));
    if (size > BLOCK_SIZE) return write_parts(kn, buffer, parts, count);
    gather(self->block, parts, count);
    if (!kn->in_pair) return kn_write(kn, buffer, 0, size, self->block);
    KN_TRY(kn_write(kn, buffer, 0, 1, self->block));
    self->write = &kn->frame->last->transfer;
    self->write->data = self->block;
    self->write->data_size = self->write->region[0] = size;
    self->batch = kn->frame->batch;
    return KN_OK;
}

kn_view kn_upload_parts(kn_call *call, const kn_upload_part *parts, size_t count)
{
    size_t size = 0;
    for (size_t i = 0; i < count; i++) size += parts[i].size;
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
        call->status = start_write(kn, self, view.buffer, parts, count, size);
        return view;
    }
    gather(self->block + end, parts, count);
    self->write->data_size = self->write->region[0] = end + size;
    view.offset = end;
    return view;
}

kn_view kn_upload(kn_call *call, const void *data, size_t size)
{
    return kn_upload_parts(call, &(kn_upload_part){data, size}, 1);
}
