#include "context/context.h"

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

/* A guess from what OpenCL tells: any discrete GPU beats any integrated one, which beats a CPU. */
static uint64_t speed(const kn_device_info *info)
{
    const uint64_t rank = info->type == KN_DEVICE_CPU ? 0 : info->host_memory ? 1 : 2;
    return rank << 48 | (uint64_t)info->compute_units * KN_MAX(info->clock_mhz, 1);
}

/* How sure it is that the device is the one behind GL. */
static int closeness(const kn_context *kn, const kn_device *device)
{
    if (!kn->desc.gl_loader) return 0;
    uint8_t uuid[KN_UUID_SIZE];
    if (device->has_uuid && kn_gl_uuid(kn, uuid) && memcmp(uuid, device->uuid, sizeof uuid) == 0)
        return 3;
    if (kn_drives_gl(kn, device)) return 2;
    return device->is_nvidia && kn->sharing.gl_is_nvidia;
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
            return kn_blame(problem, KN_ERROR_NO_DEVICE,
                            "the OpenCL device '%s' has another byte order than this machine, so "
                            "they cannot share data; choose another device",
                            device->info.name);
        kn_text_format(&names, "%s'%s'", i ? ", " : "", device->info.name);
    }
    if (!devices->count)
        return kn_blame(problem, KN_ERROR_NO_DEVICE,
                        "no OpenCL driver has a device; install your GPU's OpenCL driver, or PoCL "
                        "(pocl-opencl-icd) to run on the CPU");
    return kn_blame(problem, KN_ERROR_NO_DEVICE, "no OpenCL device matches '%s' (there are: %s)",
                    kn->desc.device, kn_text_string(&names));
}

kn_status kn_choose_device(kn_context *kn, kn_problem *problem)
{
    kn_problem skipped = {0};
    const kn_devices devices = kn_find_devices(&kn->arena, &skipped);
    if (kn->arena.failed) return kn_blame_memory(problem);

    const kn_device *best = NULL;
    int best_closeness = -1;
    for (size_t i = 0; i < devices.count; i++) {
        const kn_device *device = &devices.items[i];
        if (!matches(device, kn->desc.device) || !has_host_byte_order(device)) continue;
        const int close = closeness(kn, device);
        if (!best || close > best_closeness ||
            (close == best_closeness && speed(&device->info) > speed(&best->info))) {
            best = device;
            best_closeness = close;
        }
    }
    if (!best && skipped.status != KN_OK)
        return kn_blame(problem, KN_ERROR_NO_DEVICE, "an OpenCL driver cannot list its devices: %s",
                        skipped.text);
    if (skipped.status != KN_OK)
        kn_log(kn, KN_LOG_INFO, "an OpenCL driver was passed over: %s", skipped.text);
    if (!best) return explain_no_choice(kn, &devices, problem);
    kn->device = *best;
    return KN_OK;
}
