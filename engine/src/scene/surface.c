/* Meshing a scene's field, in buffers that grow with its surface. */
#include "version.h"

/* The start and the first frame wait to see what they need. Later ones learn it a frame late. */
enum { MEASURED_AT_ONCE = 2 };

static void build(kn_context *kn, const scene_object *object)
{
    const scene_slot *slots = object->slots;
    const uint32_t *sides = object->shape.sides;
    const kn_surface_desc desc = {view_of(&slots[ROLE_FIELD]),
                                  {sides[0], sides[1], sides[2]},
                                  .positions = view_of(&slots[ROLE_POSITION]),
                                  .normals = view_of(&slots[ROLE_NORMAL]),
                                  .indices = view_of(&slots[ROLE_INDEX]),
                                  .counts = {buffer_of(&slots[ROLE_COUNTER]), 0}};
    kn_build_surface(kn, &desc);
    kn_limit_draw(kn, &(kn_draw_limit_desc){desc.counts, .elements = desc.indices});
}

/* On a failure, which has been reported, the slot stays as it was. */
static bool enlarge(kn_context *kn, scene_slot *slot, size_t room)
{
    scene_slot larger = *slot;
    larger.elements = room * slot->a_vertex;
    if (larger.elements <= slot->elements) return true;
    bool made = true;
    for (slot_form form = FORM_NOW; form < FORM_COUNT; form++) {
        scene_store *store = &larger.forms[form];
        store->buffer = (kn_buffer){0};
        made = made && (!store->used || kn_scene_create_store(kn, &larger, form, store));
        if (store->buffer.id) kn_scene_fill_store(kn, &larger, store);
    }
    for (slot_form form = FORM_NOW; form < FORM_COUNT; form++)
        kn_destroy_buffer(kn, (made ? slot : &larger)->forms[form].buffer);
    if (made) *slot = larger;
    return made;
}

/* It grows before it is full, so that a surface that swells is not missing for a frame. Returns
 * whether it did. */
static bool grow(kn_scene *scene, scene_object *object)
{
    const scene_version *version = &scene->version;
    const size_t by_indices =
        object->counts.indices_needed / object->slots[ROLE_INDEX].a_vertex + 1;
    const size_t needed =
        by_indices > object->counts.vertices_needed ? by_indices : object->counts.vertices_needed;
    if (needed + needed / 4 <= object->room) return false;
    const size_t room = needed + needed / 2;
    bool made = true;
    /* Backwards, so that nothing has less room than the positions after a failure. */
    for (scene_slot *slot = version->slots + version->slot_count; made && slot-- > version->slots;)
        if (slot->owner == object && slot->a_vertex) made = enlarge(scene->kn, slot, room);
    object->room = object->slots[ROLE_POSITION].elements;
    kn_destroy_tree(scene->kn, object->tree);
    object->tree = (kn_tree){0};
    EACH (scene_stage, stage, version->stages, version->stage_count) {
        if (stage->over == object && stage->over_vertices) stage->launch.size[0] = object->room;
        kn_scene_connect_slots(scene->kn, stage);
    }
    return made;
}

void kn_scene_mesh_surface(kn_scene *scene, scene_object *object)
{
    kn_context *kn = scene->kn;
    const kn_buffer counts = buffer_of(&object->slots[ROLE_COUNTER]);
    build(kn, object);
    if (object->measurements < MEASURED_AT_ONCE) {
        object->measurements++;
        if (kn_read(kn, counts, 0, sizeof object->counts, &object->counts) == KN_OK &&
            grow(scene, object))
            build(kn, object);
        kn_scene_describe(scene);
    } else if (!object->counts_ticket.id) {
        object->counts_ticket =
            kn_read_async(kn, counts, 0, sizeof object->counts, &object->arriving);
    }
    object->surface_is_current = true;
    kn_scene_note_write(&object->slots[ROLE_INDEX]);
}

void kn_scene_follow_surface(kn_scene *scene, scene_object *object)
{
    if (!object->counts_ticket.id || !kn_done(scene->kn, object->counts_ticket)) return;
    object->counts_ticket = (kn_ticket){0};
    object->counts = object->arriving;
    if (grow(scene, object)) object->surface_is_current = false;
    kn_scene_describe(scene);
}
