/* A version's buffers and images: which survive a reload, and what the others start with. */
#include <stdio.h>
#include <string.h>

#include "version.h"

/* ---- Allocating ----------------------------------------------------------------------------- */

static bool same_layout(const scene_slot *a, const scene_slot *b)
{
    if (a->is_image != b->is_image || a->stride != b->stride || a->elements != b->elements)
        return false;
    return a->role != ROLE_STATE || a->is_image || (a->scalar == b->scalar && a->lanes == b->lanes);
}

static bool create_store(scene_planner *planner, scene_slot *slot, slot_form form)
{
    static const char *const prefixes[FORM_COUNT] = {"", "rest_", "previous_", "previous_", ""};
    const scene_subject *subject = &planner->next.subject;
    const kn_place place = kn_plan_size_place(planner, slot);
    const bool drawn = slot->role != ROLE_STATE && slot->role != ROLE_TANGENT;
    scene_store *store = &slot->forms[form];
    char label[NAME_SIZE + 16];
    snprintf(label, sizeof label, "%s%s", prefixes[form], slot->name);

    if (slot->is_image || form == FORM_SHOWN) {
        store->image = kn_create_image(
            planner->kn,
            &(kn_image_desc){.width = subject->width,
                             .height = subject->height,
                             .format = drawn ? subject->format : KN_RGBA32F,
                             .shared = drawn && (form == FORM_NOW || form == FORM_SHOWN),
                             .fetch = KN_WHEN_TOLD,
                             .label = label});
        return store->image.id || kn_plan_failed_call(planner, place);
    }
    store->buffer =
        kn_create_buffer(planner->kn, &(kn_buffer_desc){.size = slot->elements * slot->stride,
                                                        .element_size = slot->stride,
                                                        .shared = drawn && form == FORM_NOW &&
                                                                  slot->role != ROLE_IMAGE,
                                                        .fetch = KN_WHEN_TOLD,
                                                        .label = label});
    return store->buffer.id || kn_plan_failed_call(planner, place);
}

/* The running version's slot of this name, if its contents can be kept. */
static const scene_slot *find_reusable_slot(scene_planner *planner, scene_slot *slot)
{
    const scene_version *running = &planner->scene->version;
    const scene_slot *old = kn_scene_find_slot(running, slot->name);
    if (!old || !old->forms[FORM_NOW].used ||
        !kn_scene_same_subject(&running->subject, &planner->next.subject))
        return NULL;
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
                                                  planner->next.slots[ROLE_POSITION].written_once);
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
            if (is_dropped(slot, heir, form)) spare -= kn_scene_store_size(running, slot, form);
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
            !create_store(planner, slot, form))
            return false;
    return true;
}

static bool load_helper(scene_planner *planner, kn_kernel *kernel, const char *name)
{
    if (!kernel->id) *kernel = kn_load_kernel(planner->kn, "knead/scene/helpers.cl", name);
    return kernel->id || kn_plan_failed_call(planner, NOWHERE);
}

bool kn_plan_storage(scene_planner *planner)
{
    scene_version *version = &planner->next;
    for (size_t i = 0; i < version->slot_count; i++)
        if (version->slots[i].forms[FORM_NOW].used) borrow_stores(planner, &version->slots[i]);
    double spare = 0;
    if (!kn_plan_check_memory(planner, &spare)) return false;
    make_room(planner, spare);
    for (size_t i = 0; i < version->slot_count; i++)
        if (!create_stores(planner, &version->slots[i])) return false;
    if (version->subject.kind == SUBJECT_POINTS)
        return load_helper(planner, &planner->scene->seed_points, "seed_points");
    if (version->slots[ROLE_IMAGE].forms[FORM_SHOWN].used)
        return load_helper(planner, &planner->scene->show_pixels, "show_pixels");
    return kn_plan_topology(planner);
}

/* ---- First contents ------------------------------------------------------------------------- */

typedef struct model_array {
    const void *data;
    size_t stride;
} model_array;

static model_array find_model_array(const kn_model *model, slot_role role)
{
    switch (model ? role : ROLE_STATE) {
    case ROLE_POSITION: return (model_array){model->positions, 3 * sizeof(float)};
    case ROLE_NORMAL: return (model_array){model->normals, 3 * sizeof(float)};
    case ROLE_TANGENT: return (model_array){model->tangents, 4 * sizeof(float)};
    case ROLE_COLOR: return (model_array){model->colors, 4 * sizeof(float)};
    case ROLE_UV: return (model_array){model->uvs, 2 * sizeof(float)};
    case ROLE_INDEX: return (model_array){model->indices, sizeof(uint32_t)};
    default: return (model_array){0};
    }
}

static void write_model_array(kn_context *kn, const scene_slot *slot, kn_buffer buffer,
                              model_array array)
{
    if (array.stride == slot->stride) {
        kn_write(kn, buffer, 0, slot->elements * slot->stride, array.data);
        return;
    }
    char *spread = kn_allocate(kn, slot->elements, slot->stride);
    if (!spread) return;
    for (size_t i = 0; i < slot->elements; i++) {
        float lanes[4] = {0, 0, 0, slot->role == ROLE_POSITION ? 1.0f : 0.0f};
        memcpy(lanes, (const char *)array.data + i * array.stride, array.stride);
        memcpy(spread + i * slot->stride, lanes, slot->stride);
    }
    kn_write(kn, buffer, 0, slot->elements * slot->stride, spread);
    kn_free(kn, spread);
}

static void clear_image(kn_context *kn, kn_image image)
{
    kn_image_info info = {0};
    if (kn_get_image_info(kn, image, &info) != KN_OK) return;
    void *zeros = kn_allocate(kn, info.size, 1);
    if (zeros) kn_write_image(kn, image, NULL, info.size, zeros);
    kn_free(kn, zeros);
}

void kn_scene_fill_store(kn_scene *scene, const scene_slot *slot, const scene_store *store)
{
    kn_context *kn = scene->kn;
    const scene_subject *subject = &scene->version.subject;
    const model_array array = find_model_array(subject->model, slot->role);
    const size_t size = slot->elements * slot->stride;
    if (store->image.id) {
        clear_image(kn, store->image);
    } else if (array.data) {
        write_model_array(kn, slot, store->buffer, array);
    } else if (subject->kind == SUBJECT_POINTS && slot->role <= ROLE_NORMAL) {
        kn_set_buffer(kn, scene->seed_points, "out", store->buffer);
        kn_set_uint(kn, scene->seed_points, "lanes", (uint32_t)(slot->stride / sizeof(float)));
        kn_set_int(kn, scene->seed_points, "normals", slot->role == ROLE_NORMAL);
        kn_run(kn, scene->seed_points, slot->elements);
    } else {
        const float value = slot->role == ROLE_COLOR ? 1.0f : 0.0f;
        kn_fill(kn, store->buffer, 0, size, &value, size % sizeof value ? 1 : sizeof value);
    }
}

/* ---- Releasing ------------------------------------------------------------------------------ */

void kn_scene_release(kn_scene *scene, scene_version *version, const scene_version *kept)
{
    kn_context *kn = scene->kn;
    for (size_t i = 0; i < version->stage_count; i++) {
        if (version->stages[i].kernel.id) kn_destroy_kernel(kn, version->stages[i].kernel);
        kn_free(kn, version->stages[i].wires);
    }
    release_stores(kn, version, kept);
    if (version->subject.topology.id != kept->subject.topology.id)
        kn_destroy_topology(kn, version->subject.topology);
    if (version->subject.model != kept->subject.model) {
        kn_free_materials(scene->engine, version->subject.materials);
        kn_free_model(version->subject.model);
    }
    kn_free(kn, version->stages);
    kn_free(kn, version->slots);
    *version = (scene_version){0};
}
