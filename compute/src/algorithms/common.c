#include "common.h"

enum { LEAST_CHUNK = 4096 };

kn_call kn_start_algorithm(kn_context *kn, const char *name, void *desc, size_t desc_size,
                           const void *given, size_t given_size)
{
    kn_call call = kn_start_call(kn, name);
    kn_copy_struct(desc, desc_size, given, given_size);
    kn_expect(&call, given, "the descriptor is null");
    return call;
}

kn_scalar kn_take_scalar(kn_call *call, kn_scalar scalar)
{
    if (scalar == KN_STRUCT) return KN_UINT;
    kn_expect(call, scalar == KN_UINT || scalar == KN_INT || scalar == KN_FLOAT,
              "scalar must be KN_UINT, KN_INT or KN_FLOAT");
    return scalar;
}

kn_view kn_scratch_words(kn_call *call, const char *name, size_t count)
{
    return (kn_view){kn_scratch(call, name, count * sizeof(uint32_t)), 0, sizeof(uint32_t), count};
}

size_t kn_groups_for(const kn_call *call, size_t count)
{
    const size_t most = (size_t)call->form.compute_units * (call->form.group == 1 ? 2 : 4);
    return KN_MIN(count / LEAST_CHUNK + 1, most);
}

size_t kn_groups_for_floats(const kn_call *call, size_t count)
{
    /* Each group of a scan adds up the sums of all before it, so their number has a limit. */
    const size_t longest_run = 16384, most = 16384;
    const size_t wanted = KN_MIN(count / longest_run / call->form.group, most);
    return KN_MAX(kn_groups_for(call, count), wanted);
}

void kn_copy_view(kn_call *call, kn_view to, kn_view from, size_t element_size, kn_view limit)
{
    kn_choose_kernel(call, "algorithms/copy", "copy_view");
    kn_pass_view(call, "from", from);
    kn_pass_view(call, "to", to);
    kn_pass_uint(call, "words", element_size / 4);
    kn_pass_uint(call, "count", from.count);
    kn_pass_view(call, "limit", limit);
    kn_launch_items(call, from.count);
}
