#include "common.h"

enum { MEMBERS_A_SLICE = 128, MOST_SLICES = 1024 };

typedef struct clustering {
    kn_kmeans_desc desc;
    kn_view bins, members, starts, sums;
    size_t slices;
} clustering;

static void pick(kn_call *call, const clustering *job, const char *kernel)
{
    kn_choose_variant(call, "algorithms/kmeans", kernel, "DIMENSIONS=%u CLUSTERS=%zu",
                      job->desc.dimensions, job->desc.centers.count);
    kn_pass_view(call, "points", job->desc.points);
}

static void pass_members(kn_call *call, const clustering *job)
{
    kn_pass_buffer(call, "order", job->members.buffer);
    kn_pass_buffer(call, "starts", job->starts.buffer);
    kn_pass_uint(call, "slices", job->slices);
    kn_pass_buffer(call, "sums", job->sums.buffer);
}

static void iterate(kn_call *call, const clustering *job, kn_view changed)
{
    const kn_kmeans_desc *desc = &job->desc;
    pick(call, job, "label_points");
    kn_pass_view(call, "centers", desc->centers);
    kn_pass_view(call, "labels", desc->labels);
    kn_pass_buffer(call, "bins", job->bins.buffer);
    kn_pass_view(call, "changed", changed);
    kn_launch_items(call, desc->points.count);
    kn_index_bins(call, job->bins, desc->centers.count + 1, job->members.buffer, job->starts.buffer,
                  (kn_view){0});

    pick(call, job, "sum_slices");
    pass_members(call, job);
    kn_launch_items(call, job->sums.count);

    pick(call, job, "move_centers");
    pass_members(call, job);
    kn_pass_view(call, "centers", desc->centers);
    kn_launch_items(call, desc->centers.count * desc->dimensions);
}

kn_status kn_kmeans_sized(kn_context *kn, const kn_kmeans_desc *given, size_t desc_size)
{
    clustering job;
    kn_kmeans_desc *desc = &job.desc;
    kn_call call = kn_start_algorithm(kn, "kn_kmeans", desc, sizeof *desc, given, desc_size);
    kn_checked_views views = {.call = &call};
    if (!desc->dimensions) desc->dimensions = 3;
    const size_t count = desc->points.count, clusters = desc->centers.count;
    kn_take_view(&views, &desc->points, desc->dimensions * sizeof(float), "points");
    kn_take_view(&views, &desc->centers, desc->dimensions * sizeof(float), "centers");
    kn_take_view(&views, &desc->labels, 4, "labels");
    const kn_view changed = kn_view_at(&views, desc->changed, 4, "changed");
    kn_expect(&call, clusters > 0, "there are no centers");
    kn_expect(&call, desc->labels.count == count, "points and labels differ in count");
    kn_expect_alone(&views, "centers", NULL);
    kn_expect_alone(&views, "labels", NULL);
    kn_expect_alone(&views, "changed", NULL);
    if (call.status || !clusters) return call.status;

    job.slices = KN_MIN(count / clusters / MEMBERS_A_SLICE + 1, MOST_SLICES);
    job.bins = kn_scratch_words(&call, "bins", count);
    job.members = kn_scratch_words(&call, "cluster members", count);
    job.starts = kn_scratch_words(&call, "cluster starts", clusters + 2);
    job.sums = kn_scratch_words(&call, "slice sums", clusters * job.slices * desc->dimensions);
    for (uint32_t done = 1; done < desc->iterations; done++) iterate(&call, &job, (kn_view){0});
    if (changed.count && !call.status)
        call.status = kn_fill(kn, changed.buffer, changed.offset, 4, &(uint32_t){0}, 4);
    iterate(&call, &job, changed);
    return call.status;
}
