#include "launch/timing.h"

#include "context/context.h"
#include "program/kernel.h"

#include <stdio.h>

enum { FIRST_SAMPLES = 3, MOST_SAMPLES_IN_FLIGHT = 256 };
enum { REST_NANOSECONDS = 5 * 1000 * 1000 };

/* An event costs the host more than its launch, so a batch times one launch, each in its turn, and
 * batches that come faster than frames time none. New code gets its first samples at once. */
bool kn_should_time(kn_context *kn, const kn_launch_command *launch, size_t index)
{
    kn_timer *timer = kn->timer;
    const uint64_t asked = launch->kernel->samples.asked;
    if (timer->pending.count >= MOST_SAMPLES_IN_FLIGHT) return false;
    if (asked < FIRST_SAMPLES) return true;
    if (index != timer->turn % kn->frame->launch_count) return false;
    const uint64_t now = kn_now();
    if (asked >= 2 * KN_SAMPLES_TO_COMPARE && now - timer->last_turn < REST_NANOSECONDS)
        return false;
    timer->last_turn = now;
    return true;
}

/* Turns are scattered, lest a frame of several batches give each the same one every time. */
void kn_advance_timing(kn_context *kn)
{
    kn->timer->turn = (size_t)(kn_hash_bytes(&kn->frame->batch, sizeof kn->frame->batch).low);
}

static uint64_t device_time(cl_event event, cl_profiling_info what)
{
    cl_ulong time = 0;
    if (event) clGetEventProfilingInfo(event, what, sizeof time, &time, NULL);
    return time;
}

static uint64_t nanoseconds_between(const kn_context *kn, uint64_t start, uint64_t end)
{
    return start && end > start ? (uint64_t)((double)(end - start) * kn->device.tick) : 0;
}

double kn_elapsed_ms(const kn_context *kn, const kn_events *events)
{
    const uint64_t start = device_time(events->first, CL_PROFILING_COMMAND_START);
    const uint64_t end = device_time(kn_last_event(events), CL_PROFILING_COMMAND_END);
    return (double)nanoseconds_between(kn, start, end) / 1e6;
}

/* The device has its own clock, so a span is placed by how long after its queueing it ran. That
 * comes out early if the host was held up in between, but the queue runs in order. */
static void trace_command(kn_context *kn, const kn_tracked_command *tracked, double ms)
{
    const uint64_t queued = device_time(tracked->events.first, CL_PROFILING_COMMAND_QUEUED);
    const uint64_t started = device_time(tracked->events.first, CL_PROFILING_COMMAND_START);
    uint64_t *end = &kn->timer->traced_until;
    const uint64_t start = KN_MAX(tracked->queued + nanoseconds_between(kn, queued, started), *end);
    *end = start + (uint64_t)(ms * 1e6);
    kn_trace(kn, tracked->name, KN_TRACK_DEVICE, start, *end);
}

static void collect(kn_context *kn, kn_tracked_command *tracked)
{
    kn_timer *timer = kn->timer;
    const bool ran = tracked->status == KN_OK && tracked->events.first;
    const double ms = ran ? kn_elapsed_ms(kn, &tracked->events) : 0;
    if (tracked->ticket) {
        timer->results[tracked->ticket % KN_KEPT_TICKETS].status = tracked->status;
        timer->results[tracked->ticket % KN_KEPT_TICKETS].ms = ms;
        timer->next_unfinished_ticket = tracked->ticket + 1;
    }
    kn_kernel_object *kernel = kn_pool_find(&kn->kernels, tracked->kernel);
    if (ran && kernel && kernel->code == tracked->code)
        kernel->samples.ms[kernel->samples.count++ % KN_KEPT_SAMPLES] = ms;
    if (ran && kn->desc.trace) trace_command(kn, tracked, ms);
    kn_release_events(&tracked->events);
}

static bool has_ended(kn_context *kn, kn_tracked_command *tracked)
{
    cl_int state = CL_COMPLETE;
    cl_event event = kn_last_event(&tracked->events);
    if (event && clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state,
                                NULL) != CL_SUCCESS)
        state = CL_INVALID_EVENT;
    if (state < 0 || kn->loss.status != KN_OK)
        tracked->status =
            kn_check_for_loss(kn, KN_ERROR_DRIVER) ? KN_ERROR_DEVICE_LOST : KN_ERROR_DRIVER;
    return state <= CL_COMPLETE || tracked->status == KN_ERROR_DEVICE_LOST;
}

void kn_gather_timings(kn_context *kn)
{
    kn_tracked_command *pending = kn->timer->pending.items;
    size_t *count = &kn->timer->pending.count, ended = 0;
    for (; ended < *count && has_ended(kn, &pending[ended]); ended++) collect(kn, &pending[ended]);
    *count -= ended;
    if (ended) memmove(pending, pending + ended, *count * sizeof *pending);
}

static const char *name_of(const kn_command *command)
{
    switch (command->kind) {
    case KN_COMMAND_LAUNCH: return command->launch.kernel->name;
    case KN_COMMAND_NATIVE: return command->native.label;
    case KN_COMMAND_READ: return "read";
    case KN_COMMAND_WRITE: return "write";
    case KN_COMMAND_COPY: return "copy";
    default: return "fill";
    }
}

void kn_track_command(kn_context *kn, const kn_command *command, kn_events events, kn_status status,
                      uint64_t queued)
{
    kn_tracked_command tracked = {events, status, command->ticket, .queued = queued};
    if (command->kind == KN_COMMAND_LAUNCH) {
        tracked.kernel = command->launch.kernel->id;
        tracked.code = command->launch.kernel->code;
        command->launch.kernel->samples.asked++;
    }
    if (kn->desc.trace) snprintf(tracked.name, sizeof tracked.name, "%s", name_of(command));

    kn_tracked_command *slot = KN_PUSH(&kn->arena, kn->timer->pending);
    if (slot) {
        *slot = tracked;
        return;
    }
    /* With no memory to remember it in, the answer is waited for. */
    clFinish(kn->queue);
    kn_gather_timings(kn);
    collect(kn, &tracked);
}

void kn_close_timer(kn_context *kn)
{
    kn_gather_timings(kn);
    for (size_t i = 0; i < kn->timer->pending.count; i++)
        kn_release_events(&kn->timer->pending.items[i].events);
    kn->timer->pending.count = 0;
}
