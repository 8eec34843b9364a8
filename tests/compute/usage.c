#include "fixture.h"

#include <dirent.h>

static long count_entries(const char *path)
{
    long count = 0;
    DIR *folder = opendir(path);
    while (folder && readdir(folder)) count++;
    if (folder) closedir(folder);
    return count;
}

usage measure_usage(void)
{
    assert_ok(kn_finish(kn));
    assert_ok(kn_poll(kn));
    if (GLAD_GL_VERSION_3_3) glFinish();
    /* The card's free memory means something only if no other program uses it meanwhile. */
    GLint kib = 0;
    if (GLAD_GL_NVX_gpu_memory_info && getenv("KNEAD_TEST_ALONE"))
        glGetIntegerv(GL_GPU_MEMORY_INFO_CURRENT_AVAILABLE_VIDMEM_NVX, &kib);
    return (usage){.bytes = hooks.allocator.live_bytes,
                   .cl_objects = test_layer() ? layer_live_objects(test_layer()) : 0,
                   .descriptors = count_entries("/proc/self/fd"),
                   .threads = count_entries("/proc/self/task"),
                   .free_device_kib = kib};
}

typedef struct comparison {
    usage before, now;
} comparison;

static bool has_not_grown(void *user)
{
    const long driver_pools_kib = 64 * 1024;
    comparison *c = user;
    c->now = measure_usage();
    return c->now.bytes <= c->before.bytes && c->now.cl_objects <= c->before.cl_objects &&
           c->now.descriptors <= c->before.descriptors &&
           c->now.free_device_kib >= c->before.free_device_kib - driver_pools_kib;
}

void assert_no_growth(usage before)
{
    comparison c = {.before = before};
    if (test_wait_until(has_not_grown, &c)) return;
    fail_msg("it grew by %ld bytes, %ld OpenCL objects, %ld descriptors and %ld KiB on the device",
             c.now.bytes - before.bytes, c.now.cl_objects - before.cl_objects,
             c.now.descriptors - before.descriptors,
             before.free_device_kib - c.now.free_device_kib);
}
