#include "launch/progress.h"

#include "context/context.h"
#include "launch/timing.h"
#include "program/program.h"

#include <math.h>
#include <stdio.h>

enum { LONGEST_RUN_MS = 100, WATCHDOG_SECONDS = 5 };

/* The log belongs to the thread that is stuck, so the message goes to stderr. */
static void watch(void *data)
{
    kn_progress *progress = data;
    kn_monitor_lock(progress->monitor);
    for (uint64_t seen = 0, seconds = 0; !progress->stopping;) {
        seconds = progress->is_in_call && progress->calls == seen ? seconds + 1 : 0;
        seen = progress->calls;
        if (seconds == WATCHDOG_SECONDS && *progress->kernels) {
            fprintf(stderr,
                    "knead: kernel %s has not come back after %d s; it may be in an endless loop\n",
                    progress->kernels, WATCHDOG_SECONDS);
            fflush(stderr);
        }
        kn_monitor_wait(progress->monitor, 1000);
    }
    kn_monitor_unlock(progress->monitor);
}

kn_status kn_open_progress(kn_context *kn, kn_problem *problem)
{
    kn_progress *progress = kn->progress;
    if (!kn->desc.hot_reload || kn->desc.running) return KN_OK;
    progress->monitor = kn_monitor_create(&kn->heap);
    if (progress->monitor) progress->watchdog = kn_thread_start(&kn->heap, watch, progress);
    return progress->watchdog ? KN_OK : kn_set_out_of_memory(problem);
}

void kn_close_progress(kn_context *kn)
{
    kn_progress *progress = kn->progress;
    if (progress->watchdog) {
        kn_monitor_lock(progress->monitor);
        progress->stopping = true;
        kn_monitor_wake(progress->monitor);
        kn_monitor_unlock(progress->monitor);
        kn_thread_join(&kn->heap, progress->watchdog);
    }
    if (progress->monitor) kn_monitor_destroy(&kn->heap, progress->monitor);
}

void kn_watch_call(kn_context *kn, bool is_in_call)
{
    kn_progress *progress = kn->progress;
    if (!progress->watchdog) return;
    kn_monitor_lock(progress->monitor);
    progress->is_in_call = is_in_call;
    progress->calls++;
    kn_monitor_unlock(progress->monitor);
}

static void announce(kn_context *kn, const char *kernels)
{
    kn_progress *progress = kn->progress;
    if (!*kernels && !*progress->kernels) return;
    if (progress->watchdog) kn_monitor_lock(progress->monitor);
    snprintf(progress->kernels, sizeof progress->kernels, "%s", kernels);
    if (progress->watchdog) kn_monitor_unlock(progress->monitor);
    if (kn->desc.running) kn->desc.running(kn->desc.user, *kernels ? kernels : NULL);
}

static void add_name(char list[KN_KERNEL_LIST_SIZE], const char *name)
{
    char quoted[KN_KERNEL_LIST_SIZE];
    snprintf(quoted, sizeof quoted, "'%s'", name);
    const size_t used = strlen(list);
    if (!strstr(list, quoted))
        snprintf(list + used, KN_KERNEL_LIST_SIZE - used, "%s%s", used ? " or " : "", quoted);
}

/* Code that has never run may take any time. */
static double expected_ms(const kn_kernel_object *kernel)
{
    const kn_samples *samples = &kernel->samples;
    return samples->count ? samples->ms[(samples->count - 1) % KN_KEPT_SAMPLES] : INFINITY;
}

/* A wait costs a CPU little, so there a run has one kernel. It would leave a GPU idle. */
const kn_command *kn_start_run(kn_context *kn, const kn_command *first)
{
    if (!kn->desc.running && !kn->progress->watchdog) return NULL;
    const bool is_cpu = kn->device.info.type == KN_DEVICE_CPU;
    char kernels[KN_KERNEL_LIST_SIZE] = "";
    const kn_kernel_object *previous = NULL;
    const kn_command *command = first;
    bool has_launch = false;
    kn->progress->has_new_code = false;
    for (double ms = 0; command; command = command->next) {
        if (command->kind != KN_COMMAND_LAUNCH) continue;
        const kn_kernel_object *kernel = command->launch.kernel;
        if (kn_is_built_in(kernel)) kernel = NULL;
        if (kernel) ms += expected_ms(kernel);
        if (kn->desc.running && has_launch &&
            (ms > LONGEST_RUN_MS || (is_cpu && kernel != previous)))
            break;
        if (kernel && kernel != previous) add_name(kernels, kernel->name);
        kn->progress->has_new_code |= kernel && !kernel->samples.count;
        previous = kernel;
        has_launch = true;
    }
    if (*kernels) announce(kn, kernels);
    return command;
}

kn_status kn_finish_queue(kn_context *kn, kn_problem *problem)
{
    KN_TRY(KN_CL(problem, clFinish, kn->queue));
    announce(kn, "");
    kn_gather_timings(kn);
    return KN_OK;
}

/* New code is the likeliest to lose the device, and GL must not be left waiting for that. */
kn_status kn_end_run(kn_context *kn, bool is_last, kn_problem *problem)
{
    const bool is_cpu = kn->device.info.type == KN_DEVICE_CPU;
    const bool waits = kn->desc.running && (!is_last || kn->progress->has_new_code ||
                                            (is_cpu && *kn->progress->kernels));
    return waits ? kn_finish_queue(kn, problem) : KN_OK;
}

void kn_see_kernels_end(kn_context *kn)
{
    if (kn->desc.running && *kn->progress->kernels) kn_finish_queue(kn, &(kn_problem){0});
}
