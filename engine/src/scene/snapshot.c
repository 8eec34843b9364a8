/* Keeping the state before a frame, so that a paused scene can run it again after each change. */
#include "planner.h"

/* A store that an edit has replaced has another handle, and so no copy. */
typedef struct kept_store {
    scene_store original, copy;
} kept_store;

static const char too_large[] =
    "there is too little memory for a copy of the scene, so changes show only when it plays";

/* Inputs, scratch, grids and a surface's mesh all follow from the rest. */
static bool holds_state(const scene_slot *slot, slot_form form)
{
    const bool is_of_surface = slot->owner && slot->owner->shape.kind == OBJECT_SURFACE;
    if (!slot->forms[form].used || slot->a_vertex) return false;
    if (form == FORM_REST && !is_living(slot->owner)) return false;
    return slot->role == ROLE_STATE || slot->role < ROLE_COUNTER ||
           (slot->role == ROLE_COUNTER && !is_of_surface);
}

void kn_scene_drop_snapshot(kn_scene *scene)
{
    EACH (const kept_store, kept, scene->snapshot.stores, scene->snapshot.count) {
        kn_destroy_buffer(scene->kn, kept->copy.buffer);
        kn_destroy_image(scene->kn, kept->copy.image);
    }
    kn_free(scene->kn, scene->snapshot.stores);
    scene->snapshot = (scene_snapshot){0};
    if (scene->info.error == too_large) scene->info.error = "";
}

static bool has_room(const kn_scene *scene)
{
    kn_device_info device = {0};
    kn_get_device_info(scene->kn, &device);
    double needed = 0;
    EACH (const scene_slot, slot, scene->version.slots, scene->version.slot_count)
        for (slot_form form = FORM_NOW; form < FORM_COUNT; form++)
            needed += kn_scene_store_size(slot, form) *
                      (form <= FORM_REST && holds_state(slot, form) ? 2 : 1);
    return needed <= (double)device.memory;
}

static bool copy_state(kn_scene *scene)
{
    const scene_version *version = &scene->version;
    scene_snapshot *snapshot = &scene->snapshot;
    snapshot->stores = kn_allocate(scene->kn, 2 * version->slot_count, sizeof(kept_store));
    if (!snapshot->stores || !has_room(scene)) return false;
    EACH (const scene_slot, slot, version->slots, version->slot_count)
        for (slot_form form = FORM_NOW; form <= FORM_REST; form++) {
            if (!holds_state(slot, form) || slot->forms[form].fresh) continue;
            kept_store *kept = &snapshot->stores[snapshot->count++];
            kept->original = slot->forms[form];
            if (!kn_scene_create_store(scene->kn, slot, FORM_LAST_PASS, &kept->copy)) return false;
            kn_scene_copy_store(scene->kn, slot, kept->copy, kept->original);
        }
    return true;
}

static void restore_store(kn_scene *scene, const scene_slot *slot, scene_store *store)
{
    store->fresh = true;
    EACH (const kept_store, kept, scene->snapshot.stores, scene->snapshot.count) {
        if (kept->original.buffer.id != store->buffer.id ||
            kept->original.image.id != store->image.id)
            continue;
        kn_scene_copy_store(scene->kn, slot, *store, kept->copy);
        store->fresh = false;
    }
    kn_scene_note_write(slot);
}

static void restore_state(kn_scene *scene)
{
    const scene_snapshot *snapshot = &scene->snapshot;
    if (snapshot->is_start) {
        kn_reset_scene(scene);
        return;
    }
    EACH (scene_slot, slot, scene->version.slots, scene->version.slot_count)
        for (slot_form form = FORM_NOW; form <= FORM_REST; form++)
            if (holds_state(slot, form)) restore_store(scene, slot, &slot->forms[form]);
    scene->frame = snapshot->frame;
    scene->info.time = snapshot->time;
}

/* Returns whether any has moved since the last call. */
static bool note_sliders(const kn_scene *scene)
{
    bool moved = false;
    EACH (const scene_stage, stage, scene->version.stages, scene->version.stage_count)
        for (size_t i = 0; i < stage->wire_count; i++) {
            scene_wire *wire = &stage->wires[i];
            kn_arg_info arg = {0};
            if (wire->kind > WIRE_TEXT) continue;
            kn_get_arg_info(scene->kn, stage->kernel, i, &arg);
            for (size_t lane = 0; lane < arg.lanes; lane++) {
                moved |= wire->slider[lane] != arg.value[lane];
                wire->slider[lane] = arg.value[lane];
            }
        }
    return moved;
}

static void keep(kn_scene *scene, const kn_scene_step *step)
{
    scene_snapshot *snapshot = &scene->snapshot;
    *snapshot = (scene_snapshot){.is_kept = true,
                                 .is_start = scene->starting,
                                 .frame = scene->frame,
                                 .time = scene->info.time,
                                 .dt = step->dt,
                                 .camera = *step->camera};
    memcpy(&snapshot->input, step->input, offsetof(kn_input, dropped));
    note_sliders(scene);
    if (snapshot->is_start || copy_state(scene)) return;
    kn_scene_drop_snapshot(scene);
    scene->info.error = too_large;
}

kn_scene_step kn_scene_follow_snapshot(kn_scene *scene, kn_scene_step step)
{
    scene_snapshot *snapshot = &scene->snapshot;
    if (!step.paused) {
        kn_scene_drop_snapshot(scene);
        if (step.keep) keep(scene, &step);
        return step;
    }
    if (!snapshot->is_kept || !(note_sliders(scene) || snapshot->is_stale || scene->starting))
        return step;
    snapshot->is_start |= scene->starting;
    snapshot->is_stale = false;
    restore_state(scene);
    return (kn_scene_step){snapshot->dt, .input = &snapshot->input, .camera = &snapshot->camera};
}
