#ifndef KN_DEVICE_H
#define KN_DEVICE_H

#include "base/heap.h"
#include "base/problem.h"

#include "base/opencl.h"

enum { KN_UUID_SIZE = 16 };

typedef struct kn_device {
    cl_platform_id platform;
    cl_device_id id;
    kn_device_info info;
    char platform_version[128];
    const char *extensions;
    uint8_t uuid[KN_UUID_SIZE];
    bool has_uuid;
    bool is_nvidia;
    bool is_intel_gpu; /* under Intel's own driver */
    double tick;       /* of its profiling clock, in nanoseconds */
    size_t max_group[3];
    size_t max_image[3][3]; /* by kn_shape and axis */
    size_t sub_buffer_alignment;
} kn_device;

typedef KN_ARRAY(kn_device) kn_devices;

/* Every device of every platform. The array and its strings are in the arena. One broken driver
 * must not hide the others, so a device that cannot be described is left out; `skipped` says why.
 */
kn_devices kn_find_devices(kn_arena *arena, kn_problem *skipped);
bool kn_device_has(const kn_device *device, const char *extension);

#endif
