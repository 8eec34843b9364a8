/* Opening and closing a pair. */
#include "launch/frame.h"

#include "context/context.h"
#include "launch/timing.h"
#include "program/program.h"
#include "share/staging.h"

kn_status kn_poll(kn_context *kn)
{
    if (!kn) return KN_ERROR_USAGE;
    if (kn->in_pair)
        return kn_fail(
            kn, KN_ERROR_STATE,
            "kn_begin and kn_poll cannot come before the open pair's kn_end: pairs do not nest");
    kn_gather_timings(kn);
    kn_take_rebuilds(kn);
    return KN_OK;
}

kn_status kn_begin(kn_context *kn)
{
    KN_TRY(kn_poll(kn));
    kn->in_pair = true;
    kn->first_failure.status = KN_OK;
    return KN_OK;
}

kn_status kn_end(kn_context *kn)
{
    if (!kn) return KN_ERROR_USAGE;
    if (!kn->in_pair) return kn_fail(kn, KN_ERROR_STATE, "kn_end has no kn_begin");
    void (*const before_end)(kn_context * kn) = kn->frame->before_end;
    kn->frame->before_end = NULL;
    if (before_end && kn->frame->launch_count) before_end(kn);
    kn_submit(kn);
    kn->in_pair = false;
    if (kn->first_failure.status != KN_OK) kn->last_error = kn->first_failure;
    return kn->first_failure.status;
}

/* A card with memory of its own reads a large write twice as fast from pinned pages. Pinning waits
 * for the queue, so it cannot be left until the first write. If it fails, the heap will do. */
void kn_open_frame(kn_context *kn)
{
    kn_frame *frame = kn->frame;
    if (!kn->device.info.host_memory)
        kn_pin_memory(kn, NULL, KN_STAGING_SIZE, &frame->pinned, &frame->pinned_staging,
                      &(kn_problem){0});
}

void kn_close_frame(kn_context *kn)
{
    for (size_t i = 0; i < KN_STAGING_PARTS; i++)
        if (kn->frame->staging_done[i]) clReleaseEvent(kn->frame->staging_done[i]);
    if (kn->frame->pinned) kn_unpin_memory(kn, kn->frame->pinned, kn->frame->pinned_staging);
    kn_free(kn, kn->frame->staging);
    kn_arena_free(&kn->frame->arena);
}
