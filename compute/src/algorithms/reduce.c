#include "common.h"

enum { WORDS_A_PARTIAL = 8 };

static const char *defines_for(kn_reduction reduction, kn_scalar scalar)
{
    /* Signed sums are made unsigned, so that they wrap. */
    static const char *const defines[][3] = {
        {"T=uint COMBINE=add IDENTITY=0", "T=uint COMBINE=add IDENTITY=0",
         "T=float COMBINE=add IDENTITY=0"},
        {"T=uint COMBINE=min IDENTITY=UINT_MAX", "T=int COMBINE=min IDENTITY=INT_MAX",
         "T=float COMBINE=fmin IDENTITY=INFINITY"},
        {"T=uint COMBINE=max IDENTITY=0", "T=int COMBINE=max IDENTITY=INT_MIN",
         "T=float COMBINE=fmax IDENTITY=-INFINITY"}};
    if (reduction == KN_BOUNDS) return KN_BOUNDS_DEFINES;
    return defines[reduction][scalar == KN_FLOAT ? 2 : scalar == KN_INT];
}

kn_status kn_reduce_sized(kn_context *kn, const kn_reduce_desc *given, size_t desc_size)
{
    kn_reduce_desc desc;
    kn_call call = kn_start_algorithm(kn, "kn_reduce", &desc, sizeof desc, given, desc_size);
    kn_checked_views views = {.call = &call};
    const bool bounds = desc.reduction == KN_BOUNDS;
    const kn_scalar scalar = bounds ? KN_FLOAT : kn_take_scalar(&call, desc.scalar);
    kn_expect(&call, (uint32_t)desc.reduction <= KN_BOUNDS, "reduction is no kn_reduction");
    kn_view result = {desc.result.buffer, desc.result.offset, .count = 1};
    kn_take_view(&views, &desc.input, bounds ? 12 : 4, "input");
    kn_take_view(&views, &result, bounds ? 24 : 4, "result");
    const kn_view limit = kn_view_at(&views, desc.limit, 4, "limit");
    kn_expect_alone(&views, "result", NULL);
    if (call.status) return call.status;

    const char *defines = defines_for(desc.reduction, scalar);
    const uint32_t group = call.form.group;
    const bool adds_floats = desc.reduction == KN_SUM && scalar == KN_FLOAT;
    const size_t groups =
        (adds_floats ? kn_groups_for_floats : kn_groups_for)(&call, desc.input.count);
    const kn_view partials = kn_scratch_words(&call, "partial results", groups * WORDS_A_PARTIAL);
    kn_choose_variant(&call, "algorithms/reduce", "reduce", "%s GROUP=%u%s", defines, group,
                      call.form.nvidia ? " NVIDIA" : "");
    kn_pass_view(&call, "input", desc.input);
    kn_pass_uint(&call, "count", desc.input.count);
    kn_pass_view(&call, "limit", limit);
    kn_pass_buffer(&call, "partials", partials.buffer);
    if (call.form.nvidia) {
        kn_pass_buffer(&call, "arrived", kn_scratch_words(&call, "finished groups", 1).buffer);
        kn_pass_view(&call, "result", result);
        kn_launch_items(&call, groups * group);
        return call.status;
    }
    kn_launch_items(&call, groups * group);

    kn_choose_variant(&call, "algorithms/reduce", "finish_reduce", "%s GROUP=%u", defines, group);
    kn_pass_buffer(&call, "partials", partials.buffer);
    kn_pass_uint(&call, "count", groups);
    kn_pass_view(&call, "result", result);
    kn_launch_items(&call, group);
    return call.status;
}
