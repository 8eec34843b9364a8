#include "device/device.h"

#include <stdio.h>

enum { MOST_PLATFORMS = 32, MOST_DEVICES = 64, NVIDIA_VENDOR_ID = 0x10de };

typedef struct device_query {
    kn_arena *arena;
    cl_device_id id;
    cl_int error; /* the first; a question that the driver does not know is none */
} device_query;

static bool ask(device_query *q, cl_device_info what, size_t capacity, void *answer, size_t *size)
{
    const cl_int error = clGetDeviceInfo(q->id, what, capacity, answer, size);
    if (!q->error && error != CL_INVALID_VALUE) q->error = error;
    return error == CL_SUCCESS;
}

static const char *device_text(device_query *q, cl_device_info what)
{
    size_t size = 0;
    ask(q, what, 0, NULL, &size);
    char *text = kn_arena_take(q->arena, size + 1, 1);
    return text && ask(q, what, size, text, NULL) ? text : "";
}

static const char *platform_text(kn_arena *arena, cl_platform_id id, cl_platform_info what)
{
    size_t size = 0;
    clGetPlatformInfo(id, what, 0, NULL, &size);
    char *text = kn_arena_take(arena, size + 1, 1);
    return text && clGetPlatformInfo(id, what, size, text, NULL) == CL_SUCCESS ? text : "";
}

/* For facts of either width; 0 if the driver does not say. */
static uint64_t device_number(device_query *q, cl_device_info what)
{
    union {
        uint32_t narrow;
        uint64_t wide;
    } value = {0};
    size_t size = 0;
    if (!ask(q, what, sizeof value, &value, &size)) return 0;
    return size == sizeof value.narrow ? value.narrow : value.wide;
}

bool kn_device_has(const kn_device *device, const char *extension)
{
    const size_t length = strlen(extension);
    for (const char *at = device->extensions; (at = strstr(at, extension)); at += length)
        if (at[length] == ' ' || at[length] == '\0') return true;
    return false;
}

#define SET_TEXT(field, text) snprintf(field, sizeof(field), "%s", text)

static void describe_images(device_query *q, kn_device *device)
{
    static const cl_device_info limits[][3] = {
        {CL_DEVICE_IMAGE2D_MAX_WIDTH, CL_DEVICE_IMAGE2D_MAX_HEIGHT},
        {CL_DEVICE_IMAGE3D_MAX_WIDTH, CL_DEVICE_IMAGE3D_MAX_HEIGHT, CL_DEVICE_IMAGE3D_MAX_DEPTH},
        {CL_DEVICE_IMAGE2D_MAX_WIDTH, CL_DEVICE_IMAGE2D_MAX_HEIGHT, CL_DEVICE_IMAGE_MAX_ARRAY_SIZE},
    };
    device->info.images = device_number(q, CL_DEVICE_IMAGE_SUPPORT);
    for (size_t shape = 0; shape < KN_COUNT(limits); shape++)
        for (size_t axis = 0; axis < 3; axis++)
            device->max_image[shape][axis] = shape == KN_IMAGE_2D && axis == 2
                                                 ? 1
                                                 : (size_t)device_number(q, limits[shape][axis]);
}

static void describe(device_query *q, kn_device *device)
{
    kn_arena *arena = q->arena;
    kn_device_info *info = &device->info;
    SET_TEXT(info->name, device_text(q, CL_DEVICE_NAME));
    SET_TEXT(info->vendor, device_text(q, CL_DEVICE_VENDOR));
    SET_TEXT(info->version, device_text(q, CL_DEVICE_VERSION));
    SET_TEXT(info->driver, device_text(q, CL_DRIVER_VERSION));
    SET_TEXT(info->platform, platform_text(arena, device->platform, CL_PLATFORM_NAME));
    SET_TEXT(device->platform_version, platform_text(arena, device->platform, CL_PLATFORM_VERSION));
    device->extensions = device_text(q, CL_DEVICE_EXTENSIONS);

    const uint64_t type = device_number(q, CL_DEVICE_TYPE);
    info->type = type & CL_DEVICE_TYPE_GPU   ? KN_DEVICE_GPU
                 : type & CL_DEVICE_TYPE_CPU ? KN_DEVICE_CPU
                                             : KN_DEVICE_OTHER;
    info->compute_units = (uint32_t)device_number(q, CL_DEVICE_MAX_COMPUTE_UNITS);
    info->clock_mhz = (uint32_t)device_number(q, CL_DEVICE_MAX_CLOCK_FREQUENCY);
    info->little_endian = device_number(q, CL_DEVICE_ENDIAN_LITTLE);
    info->host_memory = device_number(q, CL_DEVICE_HOST_UNIFIED_MEMORY);
    describe_images(q, device);
    info->doubles = kn_device_has(device, "cl_khr_fp64");
    info->lists_gl_sharing =
        kn_device_has(device, "cl_khr_gl_sharing") || kn_device_has(device, "cl_APPLE_gl_sharing");
    info->memory = device_number(q, CL_DEVICE_GLOBAL_MEM_SIZE);
    info->max_buffer_size = device_number(q, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    info->local_memory = device_number(q, CL_DEVICE_LOCAL_MEM_SIZE);
    info->max_group_size = device_number(q, CL_DEVICE_MAX_WORK_GROUP_SIZE);

    size_t max_group[8] = {1, 1, 1};
    ask(q, CL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof max_group, max_group, NULL);
    memcpy(device->max_group, max_group, sizeof device->max_group);
    const uint64_t alignment_bits = device_number(q, CL_DEVICE_MEM_BASE_ADDR_ALIGN);
    device->sub_buffer_alignment = (size_t)KN_MAX(alignment_bits / 8, 128);
    device->is_nvidia = device_number(q, CL_DEVICE_VENDOR_ID) == NVIDIA_VENDOR_ID &&
                        strstr(info->platform, "NVIDIA");
    device->is_intel_gpu = info->type == KN_DEVICE_GPU && strstr(info->platform, "Intel");
    /* Apple Silicon gives the ticks of a 24 MHz clock where OpenCL asks for nanoseconds. */
    device->tick = strcmp(info->vendor, "Apple") == 0 ? 125.0 / 3 : 1;
    device->has_uuid = kn_device_has(device, "cl_khr_device_uuid") &&
                       ask(q, CL_DEVICE_UUID_KHR, KN_UUID_SIZE, device->uuid, NULL);
}

kn_devices kn_find_devices(kn_arena *arena, kn_problem *skipped)
{
    kn_devices devices = {0};
    cl_platform_id platforms[MOST_PLATFORMS];
    cl_uint platform_count = 0;
    if (!kn_load_opencl() ||
        clGetPlatformIDs(MOST_PLATFORMS, platforms, &platform_count) != CL_SUCCESS)
        return devices;

    for (size_t p = 0; p < KN_MIN(platform_count, MOST_PLATFORMS); p++) {
        cl_device_id ids[MOST_DEVICES];
        cl_uint count = 0;
        const cl_int error =
            clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, MOST_DEVICES, ids, &count);
        if (error == CL_DEVICE_NOT_FOUND || kn_check_cl(skipped, error, "clGetDeviceIDs")) continue;
        for (size_t d = 0; d < KN_MIN(count, MOST_DEVICES); d++) {
            kn_device *device = KN_PUSH(arena, devices);
            if (!device) return devices;
            device->platform = platforms[p];
            device->id = ids[d];
            device_query q = {arena, ids[d], CL_SUCCESS};
            describe(&q, device);
            if (kn_check_cl(skipped, q.error, "clGetDeviceInfo")) devices.count--;
        }
    }
    return devices;
}

size_t kn_list_devices_sized(kn_device_info *devices, size_t capacity, size_t info_size)
{
    kn_arena arena = {.heap = &(kn_heap){0}};
    const kn_devices found = kn_find_devices(&arena, &(kn_problem){0});
    for (size_t i = 0; devices && i < KN_MIN(capacity, found.count); i++)
        kn_copy_struct((char *)devices + i * info_size, info_size, &found.items[i].info,
                       sizeof *devices);
    kn_arena_free(&arena);
    return found.count;
}
