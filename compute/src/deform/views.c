#include "views.h"

kn_status kn_check_vertex_view(kn_context *kn, kn_view *view, size_t element_size, size_t count,
                               const char *what)
{
    KN_TRY(kn_check_view(kn, view, element_size, what));
    if (view->count != count)
        return kn_fail(kn, KN_ERROR_USAGE, "%s: there are %zu, but the mesh has %zu vertices", what,
                       view->count, count);
    if (count > KN_MOST_VERTICES || view->stride > UINT32_MAX)
        return kn_fail(kn, KN_ERROR_RANGE, "%s: the count and the stride can be at most %d", what,
                       KN_MOST_VERTICES);
    return KN_OK;
}

kn_status kn_check_instances(kn_context *kn, kn_view *positions, size_t count, const char *what)
{
    const bool whole = count && positions->count && positions->count % count == 0;
    return kn_check_vertex_view(kn, positions, KN_XYZ, whole ? positions->count : count, what);
}
