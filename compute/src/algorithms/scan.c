/* Scans, and compaction, which is a scan of its flags. */
#include "common.h"

/* As scan_io.cl describes. */
typedef struct scan {
    const char *defines;
    bool of_floats, inclusive;
    kn_view input, output, source, total, limit;
    size_t element_size;
} scan;

static void pass_ends(kn_call *call, const scan *job)
{
    kn_pass_view(call, "input", job->input);
    kn_pass_view(call, "output", job->output);
    kn_pass_view(call, "source", job->source);
    kn_pass_uint(call, "words", job->element_size / 4);
    kn_pass_uint(call, "inclusive", job->inclusive);
    kn_pass_view(call, "total", job->total);
}

static void scan_in_one_pass(kn_call *call, const scan *job)
{
    const size_t large_tile = KN_NVIDIA_SCAN_GROUP * KN_NVIDIA_SCAN_MANY;
    const bool is_short = job->input.count < call->form.compute_units * large_tile;
    const size_t tile = is_short ? KN_NVIDIA_SCAN_GROUP * KN_NVIDIA_SCAN_FEW : large_tile;
    const size_t tiles = KN_MAX((job->input.count + tile - 1) / tile, 1);
    /* With room for the longest short scan, so that no shorter one ever enlarges it. */
    const size_t room = call->form.compute_units * (KN_NVIDIA_SCAN_MANY / KN_NVIDIA_SCAN_FEW);
    const kn_view board = kn_scratch_words(call, "scan board", 2 * (KN_MAX(tiles, room) + 1));
    kn_choose_variant(call, "algorithms/scan_nvidia", is_short ? "scan_short" : "scan",
                      "%s GROUP=%d FEW=%d MANY=%d", job->defines, KN_NVIDIA_SCAN_GROUP,
                      KN_NVIDIA_SCAN_FEW, KN_NVIDIA_SCAN_MANY);
    pass_ends(call, job);
    kn_pass_uint(call, "count", job->input.count);
    kn_pass_view(call, "limit", job->limit);
    kn_pass_buffer(call, "board", board.buffer);
    kn_launch_items(call, tiles * KN_NVIDIA_SCAN_GROUP);
}

static void scan_in_two_passes(kn_call *call, const scan *job)
{
    const uint32_t group = call->form.group;
    const size_t groups =
        (job->of_floats ? kn_groups_for_floats : kn_groups_for)(call, job->input.count);
    const kn_buffer sums = kn_scratch_words(call, "chunk sums", groups).buffer;
    const kn_buffer live = kn_scratch_words(call, "live count", 1).buffer;
    kn_choose_variant(call, "algorithms/scan", "sum_chunks", "%s GROUP=%u%s", job->defines, group,
                      call->form.subgroups);
    kn_pass_view(call, "input", job->input);
    kn_pass_uint(call, "count", job->input.count);
    kn_pass_view(call, "limit", job->limit);
    kn_pass_buffer(call, "partials", sums);
    kn_pass_buffer(call, "live", live);
    kn_launch_items(call, groups * group);

    kn_choose_variant(call, "algorithms/scan", "scan", "%s GROUP=%u%s", job->defines, group,
                      call->form.subgroups);
    pass_ends(call, job);
    kn_pass_buffer(call, "partials", sums);
    kn_pass_buffer(call, "live", live);
    kn_launch_items(call, groups * group);
}

static kn_status run(kn_call *call, const scan *job)
{
    if (call->status) return call->status;
    (call->form.nvidia && !job->of_floats ? scan_in_one_pass : scan_in_two_passes)(call, job);
    return call->status;
}

kn_status kn_scan_sized(kn_context *kn, const kn_scan_desc *given, size_t desc_size)
{
    kn_scan_desc desc;
    kn_call call = kn_start_algorithm(kn, "kn_scan", &desc, sizeof desc, given, desc_size);
    kn_checked_views views = {.call = &call};
    const bool of_floats = kn_take_scalar(&call, desc.scalar) == KN_FLOAT;
    kn_take_view(&views, &desc.input, 4, "input");
    kn_take_optional_view(&views, &desc.output, 4, "output");
    scan job = {of_floats ? "T=float" : "T=uint", of_floats, desc.inclusive, desc.input,
                .output = desc.output.buffer.id ? desc.output : desc.input};
    job.total = kn_view_at(&views, desc.total, 4, "total");
    job.limit = kn_view_at(&views, desc.limit, 4, "limit");
    kn_expect(&call, job.output.count == job.input.count, "input and output differ in count");
    kn_expect_alone(&views, desc.output.buffer.id ? "output" : "input", "input");
    kn_expect_alone(&views, "total", "limit");
    return run(&call, &job);
}

kn_status kn_compact_sized(kn_context *kn, const kn_compact_desc *given, size_t desc_size)
{
    kn_compact_desc desc;
    kn_call call = kn_start_algorithm(kn, "kn_compact", &desc, sizeof desc, given, desc_size);
    kn_checked_views views = {.call = &call};
    const size_t size = desc.element_size ? desc.element_size : 4;
    kn_expect(&call, size % 4 == 0, "element_size must be a multiple of 4");
    kn_take_view(&views, &desc.flags, 4, "flags");
    kn_take_optional_view(&views, &desc.input, size, "input");
    kn_take_view(&views, &desc.output, size, "output");
    const bool of_indices = !desc.input.buffer.id;
    kn_expect(&call, !of_indices || size == 4, "with no input, element_size is an index's 4");
    kn_expect(&call,
              desc.output.count == desc.flags.count &&
                  (of_indices || desc.input.count == desc.flags.count),
              "flags, input and output differ in count");
    scan job = {"T=uint COMPACT", .input = desc.flags, .output = desc.output, .source = desc.input,
                .element_size = size};
    job.total = kn_view_at(&views, desc.kept, 4, "kept");
    job.limit = kn_view_at(&views, desc.limit, 4, "limit");
    kn_expect_alone(&views, "output", NULL);
    kn_expect_alone(&views, "kept", "limit");
    return run(&call, &job);
}
