#include "support.h"

#include <CL/cl.h>

kn_share test_share(void)
{
    const char *name = getenv("KNEAD_SHARE");
    for (kn_share share = KN_SHARE_GL; name && share <= KN_SHARE_COPY; share++)
        if (strcmp(name, kn_share_name(share)) == 0) return share;
    return KN_SHARE_AUTO;
}

static int32_t ask_for_external_memory(void *user, const kn_native_handles *handles)
{
    static char extensions[16384];
    const cl_int error =
        clGetDeviceInfo(handles->device, CL_DEVICE_EXTENSIONS, sizeof extensions, extensions, NULL);
    *(bool *)user = strstr(extensions, "cl_khr_external_memory") != NULL;
    return error;
}

static bool device_has_what_it_needs(kn_share share)
{
    kn_context *kn = kn_create(&(kn_desc){.gl_loader = test_gl_loader, .share = KN_SHARE_COPY});
    kn_device_info device;
    bool external_memory = false;
    const kn_native_desc ask = {.run = ask_for_external_memory, .user = &external_memory};
    if (kn_get_device_info(kn, &device) != KN_OK || kn_native(kn, &ask) != KN_OK)
        test_die("Knead cannot use any device: %s", kn_last_error(kn));
    kn_destroy(kn);
    if (share == KN_SHARE_GL) return device.lists_gl_sharing || strstr(device.platform, "NVIDIA");
    if (share == KN_SHARE_MAPPED) return device.host_memory && GLAD_GL_VERSION_4_4;
    return share != KN_SHARE_EXTERNAL || external_memory;
}

void test_require_share(void)
{
    static test_hooks hooks;
    kn_context *kn =
        kn_create(&(kn_desc){.gl_loader = test_gl_loader, .user = &hooks, .log = test_capture_log});
    if (kn) {
        kn_destroy(kn);
        return;
    }
    const char *name = kn_share_name(test_share());
    if (device_has_what_it_needs(test_share()))
        test_die("'%s' should work on this device, but: %s", name, hooks.log.text);
    printf("Skipped, as '%s' cannot work here: %s", name, hooks.log.text);
    test_gl_close();
    exit(TEST_SKIPPED);
}

bool test_device_is(const char *platform)
{
    kn_context *kn = kn_create(NULL);
    kn_device_info device = {0};
    kn_get_device_info(kn, &device);
    kn_destroy(kn);
    return strstr(device.platform, platform);
}
