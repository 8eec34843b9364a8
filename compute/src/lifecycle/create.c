/* Creating and destroying a context, which are the only jobs that know every floor. */
#include "compile/builder.h"
#include "context/context.h"
#include "launch/progress.h"
#include "launch/timing.h"
#include "lifecycle/choose_device.h"
#include "objects/storage.h"
#include "program/program.h"
#include "share/share.h"

enum { DEFAULT_CACHE_LIMIT = 256 * 1024 * 1024 };

/* One allocation. The context comes first, so that freeing it frees the rest. */
typedef struct context_block {
    kn_context context;
    kn_sharing sharing;
    kn_frame frame;
    kn_timer timer;
    kn_builder builder;
    kn_progress progress;
} context_block;

/* An empty variable counts as unset, as an empty string in the descriptor does. */
static const char *given_or_environment(kn_context *kn, const char *given, const char *variable)
{
    return given && *given ? kn_arena_string(&kn->arena, given)
                           : kn_environment(&kn->arena, variable);
}

static kn_status choose_share(kn_desc *desc, const char *name, kn_problem *problem)
{
    if ((uint32_t)desc->share >= KN_SHARE_NONE)
        return kn_set_problem(problem, KN_ERROR_USAGE, "kn_desc.share (%d) is no way to share",
                              (int)desc->share);
    if (desc->share != KN_SHARE_AUTO && !desc->gl_loader)
        return kn_set_problem(problem, KN_ERROR_USAGE, "sharing by '%s' needs kn_desc.gl_loader",
                              kn_share_name(desc->share));
    if (!name || desc->share != KN_SHARE_AUTO || !desc->gl_loader) return KN_OK;
    for (; desc->share < KN_SHARE_NONE; desc->share++)
        if (strcmp(name, kn_share_name(desc->share)) == 0) return KN_OK;
    return kn_set_problem(problem, KN_ERROR_USAGE,
                          "KNEAD_SHARE is '%s'; it must be auto, gl, external, mapped or copy",
                          name);
}

static kn_status fill_defaults(kn_context *kn, kn_problem *problem)
{
    kn_desc *desc = &kn->desc;
    if ((uint32_t)desc->fetch > KN_WHEN_TOLD)
        return kn_set_problem(problem, KN_ERROR_USAGE, "kn_desc.fetch (%d) is no kn_fetch",
                              (int)desc->fetch);
    desc->device = given_or_environment(kn, desc->device, "KNEAD_DEVICE");
    desc->include_dirs = kn_arena_strings(&kn->arena, desc->include_dirs, NULL);
    if (!desc->cache_limit) desc->cache_limit = DEFAULT_CACHE_LIMIT;

    const char *cache = given_or_environment(kn, desc->cache_dir, "KNEAD_CACHE_DIR");
    desc->cache_dir = desc->no_cache ? NULL : cache ? cache : kn_user_cache_folder(&kn->arena);
    const char *share = kn_environment(&kn->arena, "KNEAD_SHARE");
    return kn->arena.failed ? kn_set_out_of_memory(problem) : choose_share(desc, share, problem);
}

static kn_status open_context(kn_context *kn, kn_problem *problem)
{
    const uint64_t entropy[] = {(uintptr_t)kn, kn_now()};
    const kn_hash seed = kn_hash_bytes(entropy, sizeof entropy);
    kn->serial = seed.low;
    kn->timer->first_ticket = seed.high / 2 + 1;
    kn->timer->next_ticket = kn->timer->next_unfinished_ticket = kn->timer->first_ticket;
    kn->frame->batch = 1;

    KN_TRY(fill_defaults(kn, problem));
    if (kn->desc.gl_loader) KN_TRY(kn_load_gl(kn, problem));
    KN_TRY(kn_choose_device(kn, problem));
    KN_TRY(kn_open_sharing(kn, problem));
    kn_open_frame(kn);
    KN_TRY(kn_open_progress(kn, problem));
    return kn_open_builder(kn, problem);
}

kn_context *kn_create_sized(const kn_desc *desc, size_t desc_size)
{
    kn_desc wanted;
    kn_copy_struct(&wanted, sizeof wanted, desc, desc_size);
    const kn_heap heap = {wanted.reallocate, wanted.user};
    context_block *block = kn_heap_zeroed(&heap, 1, sizeof *block);
    if (!block) {
        kn_fail_memory(&(kn_context){.desc = wanted});
        return NULL;
    }
    kn_context *kn = &block->context;
    kn->desc = wanted;
    kn->heap = heap;
    kn->sharing = &block->sharing;
    kn->frame = &block->frame;
    kn->timer = &block->timer;
    kn->builder = &block->builder;
    kn->progress = &block->progress;
    kn->list_recent_kernels = kn_list_recent_kernels;
    kn->before_build = kn_see_kernels_end;
    kn->arena.heap = kn->frame->arena.heap = &kn->heap;

    kn_problem problem;
    if (open_context(kn, &problem) == KN_OK) return kn;
    kn_fail(kn, problem.status, "%s", problem.text);
    kn_destroy(kn);
    return NULL;
}

static void destroy_objects(kn_context *kn, const kn_pool *pool)
{
    kn_object *object;
    for (size_t cursor = 0; (object = kn_pool_next(pool, &cursor));) kn_destroy_object(kn, object);
}

void kn_destroy(kn_context *kn)
{
    if (!kn) return;
    if (kn->in_pair) kn_end(kn);
    while (kn->attachments.count)
        kn_detach(kn, kn->attachments.items[kn->attachments.count - 1].key);
    if (kn->queue) clFinish(kn->queue);

    kn_close_timer(kn);
    kn_destroy_programs(kn);
    kn_close_builder(kn);
    destroy_objects(kn, &kn->buffers);
    destroy_objects(kn, &kn->images);
    kn_close_frame(kn);
    kn_close_sharing(kn);
    kn_close_queue(kn);
    kn_close_progress(kn);

    const kn_heap heap = kn->heap;
    kn_arena_free(&kn->arena);
    kn_heap_free(&heap, kn);
}
