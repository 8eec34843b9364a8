/* What the game can ask about its context. */
#include "context/context.h"

kn_status kn_get_info_sized(kn_context *kn, kn_context_info *info, size_t info_size)
{
    KN_TRY(kn_require(kn, info, "info"));
    kn->counters.cache_dir = kn->desc.cache_dir ? kn->desc.cache_dir : "";
    kn->counters.gl_loader = kn->desc.gl_loader;
    kn->counters.hot_reload = kn->desc.hot_reload;
    kn_copy_struct(info, info_size, &kn->counters, sizeof kn->counters);
    return KN_OK;
}

kn_status kn_get_device_info_sized(kn_context *kn, kn_device_info *info, size_t info_size)
{
    KN_TRY(kn_require(kn, info, "info"));
    kn_copy_struct(info, info_size, &kn->device.info, sizeof kn->device.info);
    return KN_OK;
}
