/* Refuses a version that asks for more than a frame or the device can hold, before it takes any. */
#include "planner.h"

/* A frame is recorded whole before it runs, and this many commands take about 1 GiB. */
enum { MOST_COMMANDS = 1 << 22 };

static uint64_t commands_a_frame(const scene_version *version, const scene_stage *stage)
{
    enum { COMMANDS_AN_ALGORITHM = 16 };
    uint64_t each = 1;
    for (size_t i = 0; i < stage->wire_count; i++) each += stage->wires[i].form == FORM_LAST_REPEAT;
    return (each * stage->repeats + COMMANDS_AN_ALGORITHM * stage->algorithm_count) *
           (stage->timing == EACH_PASS ? version->substeps : 1);
}

bool kn_plan_check_commands(scene_planner *planner)
{
    const scene_version *version = &planner->next;
    const scene_stage *busiest = version->stages;
    uint64_t total = 0;
    for (size_t i = 0; i < version->stage_count; i++) {
        const uint64_t commands = commands_a_frame(version, &version->stages[i]);
        if (commands > commands_a_frame(version, busiest)) busiest = &version->stages[i];
        total += commands;
    }
    if (total <= MOST_COMMANDS) return true;
    kn_kernel_info kernel = {0};
    kn_get_kernel_info(planner->kn, busiest->kernel, &kernel);
    return kn_plan_fail(planner, kernel.place,
                        "a frame would have %llu launches and copies, and the limit is %d; lower "
                        "@substeps (%u) or the @repeat of '%s' (%u)",
                        (unsigned long long)total, MOST_COMMANDS, version->substeps, busiest->name,
                        busiest->repeats);
}

double kn_scene_store_size(const scene_slot *slot, slot_form form)
{
    if (!slot->forms[form].used) return 0;
    if (!slot->is_image && form != FORM_SHOWN) return (double)slot->elements * (double)slot->stride;
    return (double)slot->width * slot->height * (double)kn_pixel_size(slot->format);
}

static double slot_size(const scene_slot *slot)
{
    double size = 0;
    for (slot_form form = FORM_NOW; form < FORM_COUNT; form++)
        size += kn_scene_store_size(slot, form);
    return size;
}

bool kn_plan_check_memory(scene_planner *planner, double *spare)
{
    static const double mebibyte = 1024 * 1024;
    const scene_version *version = &planner->next;
    kn_device_info device = {0};
    kn_get_device_info(planner->kn, &device);
    const scene_slot *largest = version->slots;
    double total = 0;
    for (const scene_slot *slot = version->slots; slot < version->slots + version->slot_count;
         slot++) {
        if (!slot->is_image && kn_scene_store_size(slot, FORM_NOW) > (double)device.max_buffer_size)
            return kn_plan_fail(planner, kn_plan_size_place(slot),
                                "'%s' is too large: it has %zu elements of %zu bytes, and the "
                                "device (%s) takes at most %llu bytes in one buffer; use fewer",
                                slot->name, slot->elements, slot->stride, device.name,
                                (unsigned long long)device.max_buffer_size);
        if (slot_size(slot) > slot_size(largest)) largest = slot;
        total += slot_size(slot);
    }
    *spare = (double)device.memory - total;
    return *spare >= 0 ||
           kn_plan_fail(planner, kn_plan_size_place(largest),
                        "the scene is too large: its buffers and images need %.0f MiB, of which "
                        "'%s' takes %.0f, and the device (%s) has %.0f MiB of memory; use fewer "
                        "elements",
                        total / mebibyte, largest->name, slot_size(largest) / mebibyte, device.name,
                        (double)device.memory / mebibyte);
}

kn_place kn_plan_size_place(const scene_slot *slot)
{
    return slot->has_size || !slot->owner ? slot->place : slot->owner->place;
}
