#include "compile/builder.h"

#include "compile/watch.h"
#include "context/context.h"

enum { SETTLING_POLL_MS = 4, WATCHING_POLL_MS = 10, IDLE_MS = 3600 * 1000 };

static void free_retired(kn_context *kn, kn_build *build)
{
    while (build) {
        kn_build *next = build->next_retired;
        kn_free_build(&kn->heap, build);
        build = next;
    }
}

/* Called with the monitor locked, as are the next two; all unlock it for their slow work. */
static void free_abandoned(kn_context *kn)
{
    kn_builder *builder = kn->builder;
    kn_watch *abandoned = NULL;
    for (kn_watch **link = &builder->watches, *watch; (watch = *link);) {
        if (!watch->abandoned) {
            link = &watch->next;
            continue;
        }
        *link = watch->next;
        watch->next = abandoned;
        abandoned = watch;
    }
    kn_build *retired = builder->retired;
    builder->retired = NULL;

    kn_monitor_unlock(builder->monitor);
    free_retired(kn, retired);
    for (kn_watch *next; abandoned; abandoned = next) {
        next = abandoned->next;
        kn_free_watch(kn, abandoned);
    }
    kn_monitor_lock(builder->monitor);
}

static void rebuild(kn_context *kn, kn_watch *watch, kn_arena *scratch)
{
    kn_builder *builder = kn->builder;
    const kn_tuning tuning = watch->tuning;
    const bool wants_limited = watch->wants_limited;
    watch->building = true;
    kn_monitor_unlock(builder->monitor);

    cl_context compiler = builder->compiler;
    kn_build *build = watch->make(kn, &watch->recipe, &tuning, compiler);
    /* If this fails, the first launch that needs it tries again and says why. */
    if (build && build->status == KN_OK && wants_limited)
        kn_build_limited(kn, build, compiler, &(kn_problem){0});
    kn_monitor_lock(builder->monitor);
    const bool out_of_memory = !build || !kn_remember_files(watch, build);
    kn_monitor_unlock(builder->monitor);
    watch->unpublished = false;
    /* Text that has changed again may have been half written. */
    watch->unpublished = out_of_memory || kn_find_edit(kn, watch, false, scratch) != KN_NO_EDIT;

    kn_monitor_lock(builder->monitor);
    watch->out_of_memory = out_of_memory;
    kn_build *unwanted = watch->unpublished ? build : watch->ready;
    if (!watch->unpublished) watch->ready = build;
    if (!unwanted) return;
    unwanted->next_retired = builder->retired;
    builder->retired = unwanted;
    builder->has_work = true;
}

static kn_edit poll_watch(kn_context *kn, kn_watch *watch, kn_arena *scratch)
{
    const uint64_t requests = watch->requests;
    kn_monitor_unlock(kn->builder->monitor);
    const kn_edit edit = kn_find_edit(kn, watch, requests != watch->served, scratch);
    kn_monitor_lock(kn->builder->monitor);

    if (edit == KN_EDIT_SETTLED) rebuild(kn, watch, scratch);
    watch->building = edit == KN_EDIT_UNDER_WAY || (watch->unpublished && kn->desc.hot_reload);
    watch->served = requests;
    return edit;
}

static void run_builder(void *data)
{
    kn_context *kn = data;
    kn_builder *builder = kn->builder;
    kn_arena scratch = {.heap = &kn->heap};
    kn_monitor_lock(builder->monitor);
    while (!builder->stopping) {
        builder->has_work = false;
        free_abandoned(kn);
        uint32_t pause = kn->desc.hot_reload ? WATCHING_POLL_MS : IDLE_MS;
        for (kn_watch *watch = builder->watches; watch && !builder->stopping; watch = watch->next)
            if (!watch->abandoned && poll_watch(kn, watch, &scratch) == KN_EDIT_UNDER_WAY)
                pause = SETTLING_POLL_MS;
        if (!builder->has_work && !builder->stopping) kn_monitor_wait(builder->monitor, pause);
    }
    kn_monitor_unlock(builder->monitor);
    kn_arena_free(&scratch);
}

kn_status kn_open_builder(kn_context *kn, kn_problem *problem)
{
    kn->builder->monitor = kn_monitor_create(&kn->heap);
    if (!kn->builder->monitor) return kn_set_out_of_memory(problem);
    /* NVIDIA stalls a context's launches for 40 ms while it assembles a program for it, and also
     * while it makes a context. Without this one, reloads still work. */
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                                (cl_context_properties)kn->device.platform, 0};
    if (kn->desc.hot_reload && kn->device.is_nvidia)
        kn->builder->compiler = clCreateContext(properties, 1, &kn->device.id, NULL, NULL, NULL);
    return KN_OK;
}

static void wake_and_unlock(kn_builder *builder)
{
    builder->has_work = true;
    kn_monitor_wake(builder->monitor);
    kn_monitor_unlock(builder->monitor);
}

void kn_close_builder(kn_context *kn)
{
    kn_builder *builder = kn->builder;
    if (!builder->monitor) return;
    kn_monitor_lock(builder->monitor);
    builder->stopping = true;
    wake_and_unlock(builder);
    if (builder->thread) kn_thread_join(&kn->heap, builder->thread);

    kn_monitor_lock(builder->monitor);
    free_abandoned(kn);
    kn_monitor_unlock(builder->monitor);
    kn_monitor_destroy(&kn->heap, builder->monitor);
    if (builder->compiler) clReleaseContext(builder->compiler);
}

static kn_status start_thread(kn_context *kn, kn_problem *problem)
{
    if (!kn->builder->thread) kn->builder->thread = kn_thread_start(&kn->heap, run_builder, kn);
    if (kn->builder->thread) return KN_OK;
    return kn_set_problem(problem, KN_ERROR_MEMORY, "there is no memory for the build thread");
}

kn_status kn_start_watch(kn_context *kn, kn_watch *watch, kn_problem *problem)
{
    if (kn->desc.hot_reload) KN_TRY(start_thread(kn, problem));
    kn_monitor_lock(kn->builder->monitor);
    watch->next = kn->builder->watches;
    kn->builder->watches = watch;
    kn_monitor_unlock(kn->builder->monitor);
    return KN_OK;
}

void kn_abandon_watch(kn_context *kn, kn_watch *watch)
{
    kn_monitor_lock(kn->builder->monitor);
    watch->abandoned = true;
    if (!kn->builder->thread) free_abandoned(kn);
    wake_and_unlock(kn->builder);
}

void kn_retire_build(kn_context *kn, kn_build *build)
{
    if (!build) return;
    kn_monitor_lock(kn->builder->monitor);
    build->next_retired = kn->builder->retired;
    kn->builder->retired = build;
    if (!kn->builder->thread) free_abandoned(kn);
    wake_and_unlock(kn->builder);
}

static bool is_building(const kn_watch *watch)
{
    return watch->building || watch->ready || watch->requests != watch->served;
}

kn_status kn_file_changed(kn_context *kn, const char *path)
{
    if (!kn) return KN_ERROR_USAGE;
    kn_problem problem;
    if (start_thread(kn, &problem) != KN_OK) return kn_report(kn, "kn_file_changed", &problem);
    kn_monitor_lock(kn->builder->monitor);
    /* A build under way may include files that are not known here yet. */
    for (kn_watch *watch = kn->builder->watches; watch; watch = watch->next)
        watch->requests += !path || is_building(watch) || kn_uses_file(watch, path);
    wake_and_unlock(kn->builder);
    return KN_OK;
}

kn_build *kn_take_ready(kn_context *kn, kn_watch *watch)
{
    kn_monitor_lock(kn->builder->monitor);
    kn_build *build = watch->ready;
    const bool out_of_memory = watch->out_of_memory;
    watch->ready = NULL;
    watch->out_of_memory = false;
    kn_monitor_unlock(kn->builder->monitor);
    if (out_of_memory)
        kn_log(kn, KN_LOG_ERROR, "%s: there is no memory to reload it", watch->recipe.label);
    return build;
}

bool kn_is_building(kn_context *kn, const kn_watch *watch)
{
    kn_monitor_lock(kn->builder->monitor);
    const bool building = is_building(watch);
    kn_monitor_unlock(kn->builder->monitor);
    return building;
}

void kn_set_tuning(kn_context *kn, kn_watch *watch, const kn_tuning *tuning)
{
    kn_monitor_lock(kn->builder->monitor);
    watch->tuning = *tuning;
    kn_monitor_unlock(kn->builder->monitor);
}

void kn_want_limited(kn_context *kn, kn_watch *watch)
{
    kn_monitor_lock(kn->builder->monitor);
    watch->wants_limited = true;
    kn_monitor_unlock(kn->builder->monitor);
}
