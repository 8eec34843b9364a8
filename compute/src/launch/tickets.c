/* Asking whether a ticket's work is done, and waiting for it. */
#include "context/context.h"
#include "launch/progress.h"
#include "launch/timing.h"

static bool is_issued(const kn_context *kn, kn_ticket ticket)
{
    return ticket.id >= kn->timer->first_ticket && ticket.id < kn->timer->next_ticket;
}

static kn_status refuse_ticket(kn_context *kn)
{
    return kn_fail(kn, KN_ERROR_HANDLE, "the ticket is null, or another context's");
}

bool kn_done(kn_context *kn, kn_ticket ticket)
{
    if (!kn || !is_issued(kn, ticket)) {
        refuse_ticket(kn);
        return true;
    }
    kn_gather_timings(kn);
    return ticket.id < kn->timer->next_unfinished_ticket;
}

static void wait_until_collected(kn_context *kn, uint64_t ticket)
{
    kn_timer *timer = kn->timer;
    for (const kn_command *command = kn->frame->first; command; command = command->next) {
        if (command->ticket != ticket) continue;
        kn_submit(kn);
        break;
    }
    kn_watch_call(kn, true);
    while (timer->next_unfinished_ticket <= ticket && timer->pending.count) {
        cl_event oldest = kn_last_event(&timer->pending.items[0].events);
        if (oldest && clWaitForEvents(1, &oldest) != CL_SUCCESS)
            kn_check_for_loss(kn, KN_ERROR_DRIVER);
        kn_gather_timings(kn);
    }
    kn_watch_call(kn, false);
}

kn_status kn_wait(kn_context *kn, kn_ticket ticket, double *ms)
{
    if (ms) *ms = 0;
    if (!kn || !is_issued(kn, ticket)) return refuse_ticket(kn);
    wait_until_collected(kn, ticket.id);

    const kn_timer *timer = kn->timer;
    if (timer->next_ticket - ticket.id > KN_KEPT_TICKETS)
        return !ms ? KN_OK
                   : kn_fail(kn, KN_ERROR_RANGE, "only the latest %d tickets keep their times",
                             KN_KEPT_TICKETS);
    const kn_status status = timer->results[ticket.id % KN_KEPT_TICKETS].status;
    if (status == KN_ERROR_DEVICE_LOST) return kn_report_loss(kn);
    if (status != KN_OK) return kn_fail(kn, status, "the ticket's work failed");
    if (ms) *ms = timer->results[ticket.id % KN_KEPT_TICKETS].ms;
    return KN_OK;
}
