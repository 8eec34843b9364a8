/* Submitting the batch: its shared objects are taken from GL, used and given back. */
#include "context/context.h"
#include "launch/enqueue.h"
#include "launch/progress.h"
#include "launch/timing.h"
#include "program/kernel.h"
#include "share/share.h"

static const char *subject_of(const kn_command *command)
{
    switch (command->kind) {
    case KN_COMMAND_LAUNCH: return command->launch.kernel->title;
    case KN_COMMAND_NATIVE: return command->native.label;
    default: return command->transfer.object->title;
    }
}

static kn_status run_commands(kn_context *kn, kn_command *first)
{
    kn_status first_failure = KN_OK;
    size_t launches = 0;
    const kn_launch_command *previous = NULL;
    const kn_command *next_run = first;
    for (kn_command *command = first; command; command = command->next) {
        if (command == next_run) next_run = kn_start_run(kn, command);
        const bool is_launch = command->kind == KN_COMMAND_LAUNCH;
        if (is_launch) command->launch.previous = previous;
        const bool sampled = is_launch && kn_should_time(kn, &command->launch, launches++);
        const bool tracked = sampled || command->ticket || kn->desc.trace;
        const uint64_t queued = tracked ? kn_now() : 0;
        kn_events events = {0}, *wanted = tracked ? &events : NULL;
        kn_problem problem;
        kn_status status = is_launch && kn->desc.validate
                               ? kn_enqueue_checked(kn, &command->launch, wanted, &problem)
                               : kn_enqueue(kn, command, wanted, &problem);
        previous = is_launch && status == KN_OK && !kn->desc.validate ? &command->launch : NULL;
        if (tracked) kn_track_command(kn, command, events, status, queued);
        if (status == KN_OK && command->next == next_run)
            status = kn_end_run(kn, !next_run, &problem);
        if (status != KN_OK) kn_report(kn, subject_of(command), &problem);
        if (first_failure == KN_OK) first_failure = status;
    }
    return first_failure;
}

static void skip_commands(kn_context *kn, const kn_command *first, kn_status why)
{
    for (const kn_command *command = first; command; command = command->next)
        if (command->ticket) kn_track_command(kn, command, (kn_events){0}, why, 0);
}

/* NVIDIA's card switches to GL and back, which costs as much as a second hand-over, if it waits for
 * its copy engine inside a hand-over. It does the same for an inline write outside one. */
static bool goes_outside(const kn_command *command)
{
    const kn_transfer_command *transfer = &command->transfer;
    const bool by_copy_engine =
        command->kind == KN_COMMAND_READ ||
        (command->kind == KN_COMMAND_WRITE && transfer->data_size > KN_LARGEST_INLINE_WRITE);
    return by_copy_engine && !transfer->object->shared;
}

/* The batch's commands in their order, as three lists. */
typedef struct parts {
    kn_command *before, *inside, *after;
} parts;

static parts split_batch(kn_command *first)
{
    parts cut = {.before = first};
    kn_command **start = &cut.before;
    while (*start && goes_outside(*start)) start = &(*start)->next;
    cut.inside = *start;
    *start = NULL;
    kn_command **end = &cut.inside;
    for (kn_command *command = cut.inside; command; command = command->next)
        if (!goes_outside(command)) end = &command->next;
    cut.after = *end;
    *end = NULL;
    return cut;
}

static kn_status either(kn_status first, kn_status second)
{
    return first != KN_OK ? first : second;
}

static kn_status hand_over_and_run(kn_context *kn)
{
    kn_problem problem;
    const parts cut = split_batch(kn->frame->first);
    kn_status status = run_commands(kn, cut.before);
    if (kn_start_hand_over(kn, &problem) == KN_OK) {
        status = either(status, run_commands(kn, cut.inside));
        if (kn_end_hand_over(kn, &problem) != KN_OK)
            status = kn_report(kn, "giving objects back to GL", &problem);
        status = either(status, run_commands(kn, cut.after));
    } else {
        status = kn_report(kn, "taking objects from GL", &problem);
        skip_commands(kn, cut.inside, status);
        skip_commands(kn, cut.after, status);
    }
    kn_advance_timing(kn);
    if (KN_CL(&problem, clFlush, kn->queue)) return kn_report(kn, "submitting work", &problem);
    return status;
}

kn_status kn_submit(kn_context *kn)
{
    kn_frame *frame = kn->frame;
    void (*const last_commands)(kn_context * kn) = frame->before_submit;
    frame->before_submit = NULL;
    if (last_commands) last_commands(kn);
    kn_status status = kn_report_loss(kn);
    if (status != KN_OK) {
        skip_commands(kn, frame->first, status);
    } else if (frame->first) {
        const uint64_t start = kn->desc.trace ? kn_now() : 0;
        const uint64_t hand_overs = kn->counters.hand_overs;
        if (!kn->in_pair) kn_gather_timings(kn); /* as there may never be a kn_begin to do it */
        kn_watch_call(kn, true);
        status = hand_over_and_run(kn);
        kn_watch_call(kn, false);
        if (kn->desc.trace)
            kn_trace(kn, kn->counters.hand_overs == hand_overs ? "submit" : "hand-over",
                     KN_TRACK_HOST, start, kn_now());
    }
    kn_drop_hand_over(kn);
    frame->first = frame->last = NULL;
    frame->launch_count = 0;
    frame->batch++;
    return status;
}

kn_status kn_finish(kn_context *kn)
{
    if (!kn) return KN_ERROR_USAGE;
    const kn_status status = kn_submit(kn);
    kn_problem problem;
    kn_watch_call(kn, true);
    const bool finished = kn_finish_queue(kn, &problem) == KN_OK;
    kn_watch_call(kn, false);
    return finished ? status : kn_report(kn, "kn_finish", &problem);
}
