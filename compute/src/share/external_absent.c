/* What stands in for the external/ folder in a build that leaves it out. */
#include "share/share.h"

static kn_status open_external(kn_context *kn, void **state, kn_problem *problem)
{
    (void)kn;
    (void)state;
    return kn_set_problem(problem, KN_ERROR_UNSUPPORTED,
                          "this build of Knead lacks it; it needs Linux and the Vulkan headers");
}

const kn_route kn_external_route = {.share = KN_SHARE_EXTERNAL, .open = open_external};
