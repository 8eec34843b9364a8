/* Points that are born and die. The living stay in order at the front of each buffer, and the slots
 * that come free get their first contents again. */
#include "version.h"

#include "src/kit/call.h"

bool kn_scene_moves_with_point(const scene_slot *slot)
{
    return is_used(slot) && !slot->is_image && !slot->has_size &&
           (slot->role <= ROLE_LIFE || slot->role == ROLE_STATE);
}

static void choose(kn_call *call, const scene_object *points, const char *kernel, size_t unit)
{
    kn_choose_variant(call, "scene/living", kernel, "UNIT=%s", unit == 1 ? "uchar" : "uint");
    kn_pass_buffer(call, "counts", buffer_of(&points->slots[ROLE_COUNTER]));
}

static void choose_with_spare(kn_call *call, const scene_object *points, const char *kernel,
                              size_t unit)
{
    choose(call, points, kernel, unit);
    kn_pass_buffer(call, "spare", buffer_of(&points->slots[ROLE_SPARE]));
}

static void move_survivors(kn_call *call, const scene_slot *slot, slot_form form)
{
    const scene_object *points = slot->owner;
    const size_t unit = slot->stride % 4 ? 1 : 4;
    float first[4];
    kn_scene_first_element(slot, first);
    choose_with_spare(call, points, "gather_living", unit);
    kn_pass_buffer(call, "survivors", buffer_of(&points->slots[ROLE_SURVIVORS]));
    kn_pass_buffer(call, "elements", slot->forms[form].buffer);
    kn_pass_uint(call, "units", slot->stride / unit);
    kn_launch_items(call, points->shape.count);

    choose_with_spare(call, points, "put_back", unit);
    kn_pass_buffer(call, "elements", slot->forms[form].buffer);
    kn_pass_uint(call, "units", slot->stride / unit);
    kn_pass_bytes(call, "first", first, sizeof first);
    kn_launch_items(call, points->shape.count);
}

void kn_scene_remove_dead(kn_scene *scene, scene_object *points)
{
    const scene_slot *slots = points->slots;
    const size_t count = points->shape.count;
    kn_call call = kn_start_call(scene->kn, "a scene's points");
    choose_with_spare(&call, points, "flag_living", 4);
    kn_pass_buffer(&call, "life", buffer_of(&slots[ROLE_LIFE]));
    kn_launch_items(&call, count);

    const kn_address living = {buffer_of(&slots[ROLE_COUNTER]), 0};
    const kn_compact_desc compact = {.flags = {buffer_of(&slots[ROLE_SPARE]), .count = count},
                                     .output = view_of(&slots[ROLE_SURVIVORS]),
                                     .kept = living,
                                     .limit = living};
    if (!call.status) kn_keep_status(&call, kn_compact(scene->kn, &compact));
    EACH (const scene_slot, slot, scene->version.slots, scene->version.slot_count)
        for (slot_form form = FORM_NOW; form <= FORM_REST; form++)
            if (slot->owner == points && kn_scene_moves_with_point(slot) && slot->forms[form].used)
                move_survivors(&call, slot, form);
    kn_scene_note_write(&slots[ROLE_COUNTER]);
}

void kn_scene_copy_newborn(kn_scene *scene, const scene_object *points)
{
    kn_call call = kn_start_call(scene->kn, "a scene's points");
    EACH (const scene_slot, slot, scene->version.slots, scene->version.slot_count)
        for (slot_form form = FORM_REST; form <= FORM_LAST_PASS; form++) {
            if (slot->owner != points || !kn_scene_moves_with_point(slot) ||
                !slot->forms[form].used)
                continue;
            const size_t unit = slot->stride % 4 ? 1 : 4;
            choose(&call, points, "copy_newborn", unit);
            kn_pass_buffer(&call, "elements", buffer_of(slot));
            kn_pass_uint(&call, "units", slot->stride / unit);
            kn_pass_buffer(&call, "copy", slot->forms[form].buffer);
            kn_launch_items(&call, points->shape.count);
        }
}
