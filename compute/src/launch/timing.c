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
    kn_stopwatch *stopwatch = kn->stopwatch;
    const uint64_t asked = launch->kernel->samples.asked;
    if (stopwatch->flights.count >= MOST_SAMPLES_IN_FLIGHT) return false;
    if (asked < FIRST_SAMPLES) return true;
    if (index != stopwatch->turn % kn->frame->launch_count) return false;
    const uint64_t now = kn_now();
    if (asked >= 2 * KN_SAMPLES_TO_COMPARE && now - stopwatch->last_turn < REST_NANOSECONDS)
        return false;
    stopwatch->last_turn = now;
    return true;
}

/* Turns are scattered, lest a frame of several batches give each the same one every time. */
void kn_advance_timing(kn_context *kn)
{
    kn->stopwatch->turn = (size_t)(kn_hash_bytes(&kn->frame->batch, sizeof kn->frame->batch).low);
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
static void trace_flight(kn_context *kn, const kn_flight *flight, double ms)
{
    const uint64_t queued = device_time(flight->events.first, CL_PROFILING_COMMAND_QUEUED);
    const uint64_t started = device_time(flight->events.first, CL_PROFILING_COMMAND_START);
    uint64_t *end = &kn->stopwatch->traced_until;
    const uint64_t start = KN_MAX(flight->queued + nanoseconds_between(kn, queued, started), *end);
    *end = start + (uint64_t)(ms * 1e6);
    kn_trace(kn, flight->name, KN_TRACK_DEVICE, start, *end);
}

static void land(kn_context *kn, kn_flight *flight)
{
    kn_stopwatch *stopwatch = kn->stopwatch;
    const bool ran = flight->status == KN_OK && flight->events.first;
    const double ms = ran ? kn_elapsed_ms(kn, &flight->events) : 0;
    if (flight->ticket) {
        stopwatch->results[flight->ticket % KN_KEPT_TICKETS].status = flight->status;
        stopwatch->results[flight->ticket % KN_KEPT_TICKETS].ms = ms;
        stopwatch->next_unfinished_ticket = flight->ticket + 1;
    }
    kn_kernel_object *kernel = kn_pool_find(&kn->kernels, flight->kernel);
    if (ran && kernel && kernel->code == flight->code)
        kernel->samples.ms[kernel->samples.count++ % KN_KEPT_SAMPLES] = ms;
    if (ran && kn->desc.trace) trace_flight(kn, flight, ms);
    kn_release_events(&flight->events);
}

static bool has_ended(kn_context *kn, kn_flight *flight)
{
    cl_int state = CL_COMPLETE;
    cl_event event = kn_last_event(&flight->events);
    if (event && clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state,
                                NULL) != CL_SUCCESS)
        state = CL_INVALID_EVENT;
    if (state < 0 || kn->loss.status != KN_OK)
        flight->status =
            kn_check_for_loss(kn, KN_ERROR_DRIVER) ? KN_ERROR_DEVICE_LOST : KN_ERROR_DRIVER;
    return state <= CL_COMPLETE || flight->status == KN_ERROR_DEVICE_LOST;
}

void kn_gather_timings(kn_context *kn)
{
    kn_flight *flights = kn->stopwatch->flights.items;
    size_t *count = &kn->stopwatch->flights.count, ended = 0;
    for (; ended < *count && has_ended(kn, &flights[ended]); ended++) land(kn, &flights[ended]);
    *count -= ended;
    if (ended) memmove(flights, flights + ended, *count * sizeof *flights);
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
    kn_flight flight = {events, status, command->ticket, .queued = queued};
    if (command->kind == KN_COMMAND_LAUNCH) {
        flight.kernel = command->launch.kernel->id;
        flight.code = command->launch.kernel->code;
        command->launch.kernel->samples.asked++;
    }
    if (kn->desc.trace) snprintf(flight.name, sizeof flight.name, "%s", name_of(command));

    kn_flight *slot = KN_PUSH(&kn->arena, kn->stopwatch->flights);
    if (slot) {
        *slot = flight;
        return;
    }
    /* With no memory to remember it in, the answer is waited for. */
    clFinish(kn->queue);
    kn_gather_timings(kn);
    land(kn, &flight);
}

void kn_close_stopwatch(kn_context *kn)
{
    kn_gather_timings(kn);
    for (size_t i = 0; i < kn->stopwatch->flights.count; i++)
        kn_release_events(&kn->stopwatch->flights.items[i].events);
    kn->stopwatch->flights.count = 0;
}
