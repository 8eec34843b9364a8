/* A version's buffers and images: making them, and which survive a reload. */
#include "planner.h"

scene_slot *kn_scene_find_slot(const scene_version *version, const char *name)
{
    EACH (scene_slot, slot, version->slots, version->slot_count)
        if (*name && strcmp(slot->name, name) == 0) return slot;
    return NULL;
}

static bool same_layout(const scene_slot *a, const scene_slot *b)
{
    if (a->role != b->role || a->is_image != b->is_image || a->stride != b->stride) return false;
    if (a->is_image)
        return a->width == b->width && a->height == b->height && a->format == b->format;
    return a->elements == b->elements &&
           (a->role != ROLE_STATE || (a->scalar == b->scalar && a->lanes == b->lanes));
}

static bool is_shared(const scene_slot *slot, slot_form form)
{
    if (slot->role == ROLE_IMAGE)
        return !kn_holds_integers(slot->format) && form == (slot->is_image ? FORM_NOW : FORM_SHOWN);
    return form == FORM_NOW && slot->role != ROLE_TANGENT &&
           (slot->role <= ROLE_ROTATION || slot->role == ROLE_COUNTER);
}

bool kn_scene_create_store(kn_context *kn, const scene_slot *slot, slot_form form,
                           scene_store *store)
{
    static const char *const prefixes[FORM_COUNT] = {"", "rest_", "previous_", "previous_", ""};
    char label[NAME_SIZE + 16];
    snprintf(label, sizeof label, "%s%s", prefixes[form], slot->name);
    if (slot->is_image || form == FORM_SHOWN)
        store->image = kn_create_image(kn, &(kn_image_desc){.width = slot->width,
                                                            .height = slot->height,
                                                            .format = slot->format,
                                                            .shared = is_shared(slot, form),
                                                            .fetch = KN_WHEN_TOLD,
                                                            .label = label});
    else
        store->buffer = kn_create_buffer(
            kn, &(kn_buffer_desc){
                    .size = slot->elements * slot->stride,
                    .element_size =
                        slot->role < ROLE_COUNTER || slot->role == ROLE_STATE ? slot->stride : 0,
                    .shared = is_shared(slot, form),
                    .fetch = KN_WHEN_TOLD,
                    .label = label});
    return store->buffer.id || store->image.id;
}

void kn_scene_copy_store(kn_context *kn, const scene_slot *slot, scene_store to, scene_store from)
{
    if (slot->is_image)
        kn_copy_image(kn, to.image, from.image);
    else
        kn_copy(kn, to.buffer, 0, from.buffer, 0, slot->elements * slot->stride);
}

/* The running version's slot of this name, if its contents can be kept. */
static const scene_slot *find_reusable_slot(scene_planner *planner, scene_slot *slot)
{
    const scene_slot *old = kn_scene_find_slot(&planner->scene->version, slot->name);
    if (!old || !is_used(old) || (slot->owner && !kn_plan_keeps(planner, slot->owner))) return NULL;
    if (slot->picture != old->picture) {
        planner->restarts |= slot->taken_once;
        return NULL;
    }
    if (!*slot->type && !old->is_image && !slot->is_image) slot->stride = old->stride;
    if (same_layout(old, slot)) return old;
    planner->restarts |= *old->type || slot->role == ROLE_POSITION;
    return NULL;
}

static void borrow_stores(scene_planner *planner, scene_slot *slot)
{
    const scene_slot *old = find_reusable_slot(planner, slot);
    for (slot_form form = FORM_NOW; form < FORM_COUNT; form++) {
        if (!slot->forms[form].used) continue;
        if (old && old->forms[form].used)
            slot->forms[form] = old->forms[form];
        else
            slot->forms[form].fresh = true;
    }

    /* What @once kernels once made of it is gone, and only running them again brings it back. */
    const bool from_once = slot->written_once || (slot->role == ROLE_NORMAL &&
                                                  slot->owner->slots[ROLE_POSITION].written_once);
    planner->restarts |= old && from_once && slot->forms[FORM_REST].fresh;
}

static bool exists(const scene_store *store)
{
    return store->buffer.id || store->image.id;
}

/* Whether `kept`, which may be NULL, has not borrowed this store. */
static bool is_dropped(const scene_slot *slot, const scene_slot *kept, slot_form form)
{
    const scene_store *store = &slot->forms[form];
    return exists(store) && (!kept || kept->forms[form].buffer.id != store->buffer.id ||
                             kept->forms[form].image.id != store->image.id);
}

static void release_stores(kn_context *kn, scene_version *version, const scene_version *kept)
{
    for (size_t i = 0; i < version->slot_count; i++) {
        scene_slot *slot = &version->slots[i];
        const scene_slot *heir = kn_scene_find_slot(kept, slot->name);
        for (slot_form form = FORM_NOW; form < FORM_COUNT; form++) {
            if (!is_dropped(slot, heir, form)) continue;
            kn_destroy_buffer(kn, slot->forms[form].buffer);
            kn_destroy_image(kn, slot->forms[form].image);
            slot->forms[form] = (scene_store){0};
        }
    }
}

/* A driver may end the process when its memory runs out, so that is never put to the test. */
static void make_room(scene_planner *planner, double spare)
{
    scene_version *running = &planner->scene->version;
    for (size_t i = 0; i < running->slot_count; i++) {
        const scene_slot *slot = &running->slots[i];
        const scene_slot *heir = kn_scene_find_slot(&planner->next, slot->name);
        for (slot_form form = FORM_NOW; form < FORM_COUNT; form++)
            if (is_dropped(slot, heir, form)) spare -= kn_scene_store_size(slot, form);
    }
    if (spare >= 0) return;
    planner->evicted = true;
    release_stores(planner->kn, running, &planner->next);
    kn_finish(planner->kn); /* queued work holds on to them */
}

static bool create_stores(scene_planner *planner, scene_slot *slot)
{
    for (slot_form form = FORM_NOW; form < FORM_COUNT; form++)
        if (slot->forms[form].used && !exists(&slot->forms[form]) &&
            !kn_scene_create_store(planner->kn, slot, form, &slot->forms[form]))
            return kn_plan_failed_call(planner, kn_plan_size_place(slot));
    return true;
}

/* Points that start or stop being born, or a mesh that stops playing, would be left as they are. */
static bool changes_life(const scene_planner *planner, const scene_object *object)
{
    const scene_object *old = kn_scene_find_object(&planner->scene->version, object->name);
    return old && (old->has_births != object->has_births || old->has_deaths != object->has_deaths ||
                   (old->plays && !object->plays));
}

bool kn_plan_storage(scene_planner *planner)
{
    scene_version *version = &planner->next;
    EACH (scene_slot, slot, version->slots, version->slot_count)
        if (is_used(slot)) borrow_stores(planner, slot);
    double spare = 0;
    if (!kn_plan_check_memory(planner, &spare)) return false;
    make_room(planner, spare);
    EACH (scene_slot, slot, version->slots, version->slot_count)
        if (!create_stores(planner, slot)) return false;
    EACH (scene_object, object, version->objects, version->object_count) {
        planner->restarts |= changes_life(planner, object);
        if (object->mesh && !kn_plan_mesh_resources(planner, object)) return false;
    }
    return true;
}

void kn_scene_release(kn_scene *scene, scene_version *version, const scene_version *kept)
{
    kn_context *kn = scene->kn;
    EACH (const scene_stage, stage, version->stages, version->stage_count) {
        if (stage->kernel.id) kn_destroy_kernel(kn, stage->kernel);
        kn_free(kn, stage->wires);
    }
    EACH (const scene_object, object, version->objects, version->object_count) {
        if (object->counts_ticket.id) kn_wait(kn, object->counts_ticket, NULL);
        if (object->tree.id) kn_destroy_tree(kn, object->tree);
        kn_scene_free_poser(kn, object->poser);
        kn_scene_drop_mesh(scene, object->mesh);
    }
    EACH (const scene_input, input, version->inputs, version->input_count)
        kn_scene_drop_picture(scene, input->picture);
    release_stores(kn, version, kept);
    kn_free(kn, version->objects);
    kn_free(kn, version->inputs);
    kn_free(kn, version->stages);
    kn_free(kn, version->slots);
    *version = (scene_version){0};
}
