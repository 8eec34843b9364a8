#include "lifecycle/choose_device.h"

#include "context/context.h"
#include "share/share.h"

static int lower(char c)
{
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

static bool contains(const char *text, const char *part)
{
    for (; *text; text++) {
        size_t i = 0;
        while (part[i] && lower(text[i]) == lower(part[i])) i++;
        if (!part[i]) return true;
    }
    return false;
}

/* A guess from what OpenCL tells: any discrete GPU beats any integrated one, which beats a CPU.
 * Other kinds come last, as they are emulators and FPGAs. */
static uint64_t speed(const kn_device_info *info)
{
    const uint64_t rank = info->type == KN_DEVICE_GPU   ? (info->host_memory ? 2 : 3)
                          : info->type == KN_DEVICE_CPU ? 1
                                                        : 0;
    return rank << 48 | (uint64_t)info->compute_units * KN_MAX(info->clock_mhz, 1);
}

typedef bool (*device_test)(const kn_context *kn, const kn_device *device);

static bool has_gl_uuid(const kn_context *kn, const kn_device *device)
{
    uint8_t uuid[KN_UUID_SIZE];
    return device->has_uuid && kn_gl_uuid(kn->sharing, uuid) &&
           memcmp(uuid, device->uuid, sizeof uuid) == 0;
}

static bool is_nvidia_like_gl(const kn_context *kn, const kn_device *device)
{
    return device->is_nvidia && kn->sharing->gl_is_nvidia;
}

/* With a test, the fastest that passes it, or NULL. */
static const kn_device *fastest(const kn_context *kn, const kn_devices *devices, device_test test)
{
    const kn_device *best = NULL;
    for (size_t i = 0; i < devices->count; i++) {
        const kn_device *device = &devices->items[i];
        if ((!best || speed(&device->info) > speed(&best->info)) && (!test || test(kn, device)))
            best = device;
    }
    return best;
}

/* Asking a driver about GL is the last resort, since some answer badly or load GL's libraries. */
static const kn_device *choose_among(const kn_context *kn, const kn_devices *devices)
{
    static const device_test signs_of_gl[] = {has_gl_uuid, is_nvidia_like_gl, kn_drives_gl};
    const kn_device *behind_gl = NULL;
    if (kn->desc.gl_loader && devices->count > 1)
        for (size_t i = 0; i < KN_COUNT(signs_of_gl) && !behind_gl; i++)
            behind_gl = fastest(kn, devices, signs_of_gl[i]);
    return behind_gl ? behind_gl : fastest(kn, devices, NULL);
}

static bool matches(const kn_device *device, const char *wanted)
{
    return !wanted || contains(device->info.name, wanted) ||
           contains(device->info.platform, wanted);
}

static bool has_host_byte_order(const kn_device *device)
{
    const uint16_t one = 1;
    return device->info.little_endian == *(const uint8_t *)&one;
}

static kn_status explain_no_choice(kn_context *kn, const kn_devices *devices, kn_problem *problem)
{
    kn_text names = {.arena = &kn->arena};
    for (size_t i = 0; i < devices->count; i++) {
        const kn_device *device = &devices->items[i];
        if (matches(device, kn->desc.device))
            return kn_set_problem(
                problem, KN_ERROR_NO_DEVICE,
                "the OpenCL device '%s' has another byte order than this machine, so "
                "they cannot share data; choose another device",
                device->info.name);
        kn_text_format(&names, "%s'%s'", i ? ", " : "", device->info.name);
    }
    if (!devices->count)
        return kn_set_problem(
            problem, KN_ERROR_NO_DEVICE,
            "no OpenCL driver has a device; install your GPU's OpenCL driver, or PoCL "
            "(pocl-opencl-icd) to run on the CPU");
    return kn_set_problem(problem, KN_ERROR_NO_DEVICE,
                          "no OpenCL device matches '%s' (there are: %s)", kn->desc.device,
                          kn_text_string(&names));
}

kn_status kn_choose_device(kn_context *kn, kn_problem *problem)
{
    kn_problem skipped = {0};
    const kn_devices devices = kn_find_devices(&kn->arena, &skipped);
    kn_devices allowed = {.items = kn_arena_take(&kn->arena, devices.count, sizeof(kn_device))};
    if (kn->arena.failed) return kn_set_out_of_memory(problem);
    for (size_t i = 0; i < devices.count; i++)
        if (matches(&devices.items[i], kn->desc.device) && has_host_byte_order(&devices.items[i]))
            allowed.items[allowed.count++] = devices.items[i];

    const kn_device *best = choose_among(kn, &allowed);
    if (!best && skipped.status != KN_OK)
        return kn_set_problem(problem, KN_ERROR_NO_DEVICE,
                              "an OpenCL driver cannot list its devices: %s", skipped.text);
    if (skipped.status != KN_OK)
        kn_log(kn, KN_LOG_INFO, "an OpenCL driver was passed over: %s", skipped.text);
    if (!best) return explain_no_choice(kn, &devices, problem);
    kn->device = *best;
    return KN_OK;
}
