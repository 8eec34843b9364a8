/* What is done alike with a mesh's tree and a level. */
#include "record.h"

#include "kit/upload.h"

static void release_tree(kn_context *kn, void *record)
{
    kn_tree_record *tree = record;
    if (tree->kind->release) tree->kind->release(kn, tree);
    kn_destroy_buffer(kn, tree->state.buffer);
}

const kn_record_type kn_tree_type = {"tree", sizeof(kn_tree_record), release_tree};

kn_tree_state kn_get_tree_state(kn_call *call, kn_tree tree)
{
    const kn_tree_record *record = kn_get_record(call, &kn_tree_type, tree.id);
    return record ? record->state : (kn_tree_state){0};
}

kn_tree_state kn_find_tree_state(kn_context *kn, kn_tree tree)
{
    const kn_tree_record *record = kn_find_record(kn, &kn_tree_type, tree.id);
    return record ? record->state : (kn_tree_state){0};
}

static kn_status update(kn_call call, kn_tree tree, bool rebuild)
{
    kn_tree_record *record = kn_get_record(&call, &kn_tree_type, tree.id);
    if (!record) return call.status;
    record->kind->update(&call, record, rebuild);
    if (!call.status) record->state.refits++;
    return call.status;
}

kn_status kn_refit_tree(kn_context *kn, kn_tree tree)
{
    return update(kn_start_call(kn, "kn_refit_tree"), tree, false);
}

kn_status kn_rebuild_tree(kn_context *kn, kn_tree tree)
{
    return update(kn_start_call(kn, "kn_rebuild_tree"), tree, true);
}

kn_status kn_set_tree(kn_context *kn, kn_kernel kernel, const char *arg, kn_tree tree)
{
    kn_call call = kn_start_call(kn, "kn_set_tree");
    const kn_tree_state state = kn_get_tree_state(&call, tree);
    return call.status ? call.status : kn_set_buffer(kn, kernel, arg, state.buffer);
}

kn_ticket kn_cast_rays(kn_context *kn, kn_tree tree, const kn_ray *rays, size_t count,
                       kn_tree_hit *hits)
{
    kn_call call = kn_start_call(kn, "kn_cast_rays");
    const kn_tree_state state = kn_get_tree_state(&call, tree);
    kn_expect(&call, !count || (rays && hits), "the rays or the hits are NULL");
    if (!call.status && count > INT32_MAX / sizeof *hits)
        call.status = kn_fail(kn, KN_ERROR_RANGE, "kn_cast_rays: a batch has at most %zu rays",
                              INT32_MAX / sizeof *hits);
    const kn_buffer answers = kn_scratch(&call, "query answers", count * sizeof *hits);
    kn_choose_kernel(&call, "tree/rays", "cast_rays");
    kn_pass_buffer(&call, "tree", state.buffer);
    kn_pass_view(&call, "rays", kn_upload(&call, rays, count * sizeof *rays));
    kn_pass_buffer(&call, "hits", answers);
    if (kn_launch_items(&call, count)) return (kn_ticket){0};
    return kn_read_async(kn, answers, 0, count * sizeof *hits, hits);
}
