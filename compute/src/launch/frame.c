#include "context/context.h"
#include "program/program.h"

kn_status kn_poll(kn_context *kn)
{
    if (!kn) return KN_ERROR_USAGE;
    if (kn->frame.open)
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
    kn->frame.open = true;
    kn->frame.first_failure.status = KN_OK;
    return KN_OK;
}

kn_status kn_end(kn_context *kn)
{
    if (!kn) return KN_ERROR_USAGE;
    kn_frame *frame = &kn->frame;
    if (!frame->open) return kn_fail(kn, KN_ERROR_STATE, "kn_end has no kn_begin");
    kn_submit(kn);
    frame->open = false;
    if (frame->first_failure.status != KN_OK) kn->last_error = frame->first_failure;
    return frame->first_failure.status;
}

kn_status kn_finish(kn_context *kn)
{
    if (!kn) return KN_ERROR_USAGE;
    const kn_status status = kn_submit(kn);
    kn_problem problem;
    if (KN_CL(&problem, clFinish, kn->queue)) return kn_report(kn, "kn_finish", &problem);
    kn_gather_timings(kn);
    return status;
}

kn_status kn_check_usable(kn_context *kn, const kn_object *object)
{
    if (object->mapping.bytes)
        return kn_fail(kn, KN_ERROR_STATE, "%s is mapped; call kn_unmap first", object->title);
    if (!object->mem)
        return kn_fail(kn, KN_ERROR_STATE, "%s has no storage since its re-wrap failed",
                       object->title);
    if (object->shared && !kn->frame.open)
        return kn_fail(kn, KN_ERROR_STATE,
                       "%s is shared with GL, so work on it goes between kn_begin and kn_end",
                       object->title);
    return KN_OK;
}

kn_command *kn_new_command(kn_context *kn, kn_command_kind kind)
{
    /* What failed calls left there is dropped, or a loop of them would grow without end. */
    if (!kn->frame.first) kn_arena_reset(&kn->frame.arena);
    kn_command *command = kn_arena_take(&kn->frame.arena, 1, sizeof *command);
    if (command)
        command->kind = kind;
    else
        kn_fail_memory(kn);
    return command;
}

kn_status kn_use_object(kn_context *kn, kn_object *object, bool writes)
{
    if (object->batch != kn->frame.batch) {
        if (object->shared && !kn_add_to_hand_over(kn, object)) return kn_fail_memory(kn);
        object->batch = kn->frame.batch;
        object->written = false;
    }
    object->written |= writes;
    return KN_OK;
}

kn_status kn_record(kn_context *kn, kn_command *command, kn_ticket *ticket)
{
    kn_frame *frame = &kn->frame;
    if (ticket) ticket->id = command->ticket = kn->stopwatch.next_ticket++;
    *(frame->first ? &frame->last->next : &frame->first) = command;
    frame->last = command;
    frame->launch_count += command->kind == KN_COMMAND_LAUNCH;
    return frame->open ? KN_OK : kn_submit(kn);
}

cl_event *kn_next_event(kn_events *events)
{
    if (!events) return NULL;
    if (!events->first) return &events->first;
    if (events->last) clReleaseEvent(events->last);
    events->last = NULL;
    return &events->last;
}

void kn_release_events(kn_events *events)
{
    if (events->first) clReleaseEvent(events->first);
    if (events->last) clReleaseEvent(events->last);
    *events = (kn_events){0};
}

kn_status kn_enqueue(kn_context *kn, const kn_command *command, kn_events *events,
                     kn_problem *problem)
{
    switch (command->kind) {
    case KN_COMMAND_LAUNCH: return kn_enqueue_launch(kn, &command->launch, events, problem);
    case KN_COMMAND_NATIVE: return kn_enqueue_native(kn, &command->native, events, problem);
    default: return kn_enqueue_transfer(kn, command, events, problem);
    }
}

static const char *subject_of(const kn_command *command)
{
    switch (command->kind) {
    case KN_COMMAND_LAUNCH: return command->launch.kernel->title;
    case KN_COMMAND_NATIVE: return command->native.label;
    default: return command->transfer.object->title;
    }
}

static kn_status run_commands(kn_context *kn)
{
    kn_status first_failure = KN_OK;
    size_t launches = 0;
    const kn_launch_command *previous = NULL;
    for (kn_command *command = kn->frame.first; command; command = command->next) {
        const bool is_launch = command->kind == KN_COMMAND_LAUNCH;
        if (is_launch) command->launch.previous = previous;
        const bool sampled = is_launch && kn_should_time(kn, &command->launch, launches++);
        const bool tracked = sampled || command->ticket || kn->desc.trace;
        const uint64_t queued = tracked ? kn_now() : 0;
        kn_events events = {0}, *wanted = tracked ? &events : NULL;
        kn_problem problem;
        const kn_status status = is_launch && kn->desc.validate
                                     ? kn_enqueue_checked(kn, &command->launch, wanted, &problem)
                                     : kn_enqueue(kn, command, wanted, &problem);
        previous = is_launch && status == KN_OK && !kn->desc.validate ? &command->launch : NULL;
        if (tracked) kn_track_command(kn, command, events, status, queued);
        if (status != KN_OK) kn_report(kn, subject_of(command), &problem);
        if (first_failure == KN_OK) first_failure = status;
    }
    kn_advance_timing(kn);
    return first_failure;
}

static kn_status skip_commands(kn_context *kn, kn_status why)
{
    for (const kn_command *command = kn->frame.first; command; command = command->next)
        if (command->ticket) kn_track_command(kn, command, (kn_events){0}, why, 0);
    return why;
}

static kn_status hand_over_and_run(kn_context *kn)
{
    kn_problem problem;
    if (kn_start_hand_over(kn, &problem) != KN_OK)
        return skip_commands(kn, kn_report(kn, "taking objects from GL", &problem));
    const kn_status status = run_commands(kn);
    if (kn_end_hand_over(kn, &problem) != KN_OK)
        return kn_report(kn, "giving objects back to GL", &problem);
    if (KN_CL(&problem, clFlush, kn->queue)) return kn_report(kn, "submitting work", &problem);
    return status;
}

kn_status kn_submit(kn_context *kn)
{
    kn_frame *frame = &kn->frame;
    void (*const last_commands)(kn_context * kn) = frame->before_submit;
    frame->before_submit = NULL;
    if (last_commands) last_commands(kn);
    kn_status status = kn_report_loss(kn);
    if (status != KN_OK) {
        skip_commands(kn, status);
    } else if (frame->first) {
        const uint64_t start = kn->desc.trace ? kn_now() : 0;
        const uint64_t hand_overs = kn->counters.hand_overs;
        if (!frame->open) kn_gather_timings(kn); /* as there may never be a kn_begin to do it */
        status = hand_over_and_run(kn);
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

void kn_close_frame(kn_context *kn)
{
    for (size_t i = 0; i < KN_STAGING_PARTS; i++)
        if (kn->frame.staging_done[i]) clReleaseEvent(kn->frame.staging_done[i]);
    kn_free(kn, kn->frame.staging);
    kn_arena_free(&kn->frame.arena);
}
