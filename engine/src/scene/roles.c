/* The buffers that each kind of object has, and the types that a kernel may give them. */
#include "planner.h"

enum { MESH = 1 << OBJECT_MESH, POINTS = 1 << OBJECT_POINTS, SURFACE = 1 << OBJECT_SURFACE };

/* A surface has about twice as many triangles as vertices, and a rough one more. */
enum { INDICES_A_VERTEX = 7 };

static const struct {
    unsigned kinds;
    uint32_t lanes; /* 4-byte numbers in an element, when it is packed */
    const char *label;
} roles[ROLE_STATE] = {[ROLE_POSITION] = {MESH | POINTS | SURFACE, 3, NULL},
                       [ROLE_NORMAL] = {MESH | POINTS | SURFACE, 3, NULL},
                       [ROLE_TANGENT] = {MESH | POINTS, 3, NULL},
                       [ROLE_COLOR] = {MESH | POINTS | SURFACE, 3, NULL},
                       [ROLE_UV] = {MESH | POINTS, 2, NULL},
                       [ROLE_INDEX] = {MESH | SURFACE, 1, NULL},
                       [ROLE_IMAGE] = {1 << OBJECT_IMAGE, 0, NULL},
                       [ROLE_SIZE] = {POINTS, 1, NULL},
                       [ROLE_OPACITY] = {POINTS, 1, NULL},
                       [ROLE_ROTATION] = {POINTS, 4, NULL},
                       [ROLE_LIFE] = {POINTS, 1, NULL},
                       [ROLE_FIELD] = {SURFACE, 1, NULL},
                       [ROLE_COUNTER] = {POINTS | SURFACE, 1, "counts"},
                       [ROLE_GRID] = {MESH | POINTS, 1, "grid"},
                       [ROLE_CELL_ORDER] = {MESH | POINTS, 1, "order by cell"},
                       [ROLE_CELL_STARTS] = {MESH | POINTS, 1, "cells"},
                       [ROLE_SURVIVORS] = {POINTS, 1, "survivors"},
                       [ROLE_SPARE] = {POINTS, 1, "spare room"}};

static void name_role(const scene_object *object, slot_role role, char name[NAME_SIZE])
{
    const bool suits = roles[role].kinds >> object->shape.kind & 1;
    const char *prefix = *object->name ? object->name : "kn";
    if (!*object->name && role <= ROLE_IMAGE)
        snprintf(name, NAME_SIZE, "%s", kn_scene_role_names[role]);
    else if (suits && roles[role].label)
        snprintf(name, NAME_SIZE, "%s's %s", *object->name ? prefix : "the scene",
                 roles[role].label);
    else if (suits)
        snprintf(name, NAME_SIZE, "%s_%s", prefix, kn_scene_role_names[role]);
}

/* A role is in use if the renderer needs it, whatever the kernels take. */
static void add_roles(scene_object *object)
{
    const object_shape *shape = &object->shape;
    const kn_model *model = object->mesh ? object->mesh->model : NULL;
    const bool is_surface = shape->kind == OBJECT_SURFACE;
    const bool triangles = is_surface || draws_triangles(object);
    const bool needed[ROLE_STATE] = {[ROLE_POSITION] =
                                         roles[ROLE_POSITION].kinds >> shape->kind & 1,
                                     [ROLE_NORMAL] = triangles,
                                     [ROLE_COLOR] = model && model->colors,
                                     [ROLE_UV] = triangles && model && model->uvs,
                                     [ROLE_INDEX] = triangles,
                                     [ROLE_IMAGE] = shape->kind == OBJECT_IMAGE,
                                     [ROLE_FIELD] = is_surface,
                                     [ROLE_COUNTER] = is_surface};
    for (slot_role role = ROLE_POSITION; role < ROLE_STATE; role++) {
        scene_slot *slot = &object->slots[role];
        *slot = (scene_slot){.role = role,
                             .owner = object,
                             .is_image = role == ROLE_IMAGE,
                             .width = shape->sides[0],
                             .height = shape->sides[1],
                             .format = shape->format,
                             .stride = roles[role].lanes * sizeof(float),
                             .elements = shape->count};
        name_role(object, role, slot->name);
        slot->forms[FORM_NOW].used = needed[role];
        if (role == ROLE_INDEX && model) slot->elements = model->index_count;
        if (role == ROLE_COUNTER) slot->elements = sizeof(point_counts) / slot->stride;
        if (!is_surface || role > ROLE_INDEX) continue;
        slot->a_vertex = role == ROLE_INDEX ? INDICES_A_VERTEX : 1;
        slot->elements = slot->a_vertex * object->room;
    }
}

bool kn_plan_add_roles(scene_planner *planner)
{
    scene_version *version = &planner->next;
    size_t most = version->object_count * ROLE_STATE;
    EACH (const scene_stage, stage, version->stages, version->stage_count)
        most += stage->wire_count;
    version->slots = kn_allocate(planner->kn, most, sizeof *version->slots);
    if (!version->slots) return kn_plan_failed_call(planner, NOWHERE);
    EACH (scene_object, object, version->objects, version->object_count) {
        object->slots = version->slots + version->slot_count;
        version->slot_count += ROLE_STATE;
        add_roles(object);
    }
    return true;
}

static bool check_role(scene_planner *planner, const scene_slot *slot, const kn_arg_info *arg)
{
    const bool is_image = arg->kind == KN_ARG_IMAGE;
    if (is_image && arg->shape != KN_IMAGE_2D)
        return kn_plan_fail(planner, arg->place, "a scene's images are image2d_t");
    if (slot->role == ROLE_INPUT)
        return (is_image && arg->access == KN_READ_ONLY) ||
               kn_plan_fail(planner, arg->place, "the input '%s' must be a read_only image2d_t",
                            slot->name);
    if (slot->role == ROLE_STATE && is_image && !slot->height)
        return kn_plan_fail(planner, arg->place,
                            "the image '%s' needs rows and columns: use @mesh grid:N or @image",
                            arg->name);
    if (slot->role == ROLE_STATE)
        return is_image || arg->size > 0 ||
               kn_plan_fail(planner, arg->place, "'%s' needs an element type, not void", arg->name);
    if (arg->has_size)
        return kn_plan_fail(planner, arg->place, "'%s' has the scene's size; remove its @size",
                            arg->name);
    if ((slot->role == ROLE_IMAGE) != (slot->owner->shape.kind == OBJECT_IMAGE))
        return kn_plan_fail(planner, arg->place, "'%s' needs %s; for state, use another name",
                            slot->name, slot->role == ROLE_IMAGE ? "@image" : "@mesh or @points");
    if (slot->role == ROLE_INDEX && !has_triangles(slot->owner))
        return kn_plan_fail(planner, arg->place, "'%s' needs a @mesh with triangles", slot->name);
    return true;
}

/* What the argument should have been declared as, or NULL if it fits its role. */
static const char *expected_type(const scene_slot *slot, const kn_arg_info *arg)
{
    const bool pointer = arg->kind == KN_ARG_BUFFER;
    const bool floats = pointer && arg->scalar == KN_FLOAT;
    const bool integers = pointer && (arg->scalar == KN_UINT || arg->scalar == KN_INT);
    if (slot->role >= ROLE_STATE) return NULL;
    if (slot->role == ROLE_IMAGE && kn_holds_integers(slot->format))
        return pointer ? "image2d_t" : NULL;
    if (slot->role == ROLE_IMAGE)
        return !pointer || (floats && arg->lanes == 4) ? NULL : "image2d_t or float4 *";
    if (slot->role == ROLE_INDEX) return integers && arg->lanes == 1 ? NULL : "uint *";
    const uint32_t lanes = roles[slot->role].lanes;
    if (floats && (arg->lanes == 1 || (lanes > 1 && arg->lanes >= lanes && arg->lanes <= 4)))
        return NULL;
    return lanes == 1   ? "float *"
           : lanes == 2 ? "float * or float2 *"
                        : "float * (packed) or float4 *";
}

bool kn_plan_declare_slot(scene_planner *planner, scene_slot *slot, const kn_arg_info *arg)
{
    if (!check_role(planner, slot, arg)) return false;
    const char *expected = expected_type(slot, arg);
    if (expected)
        return kn_plan_fail(planner, arg->place, "'%s' must be %s, not %s", arg->name, expected,
                            arg->type);
    const bool is_image = arg->kind == KN_ARG_IMAGE;
    const bool packed = slot->role < ROLE_STATE && arg->lanes == 1;
    const size_t stride = is_image ? 0 : packed ? roles[slot->role].lanes * arg->size : arg->size;
    if (!*slot->type) {
        snprintf(slot->type, sizeof slot->type, "%s", arg->type);
        slot->is_image = is_image;
        slot->scalar = arg->scalar;
        slot->lanes = arg->lanes;
        slot->stride = stride;
        slot->place = arg->place;
    }
    const bool same_type = slot->role != ROLE_STATE || is_image ||
                           (slot->scalar == arg->scalar && slot->lanes == arg->lanes);
    return (slot->stride == stride && same_type) ||
           kn_plan_fail(planner, arg->place, "'%s' is %s here, but %s at %s:%u; use one type",
                        slot->name, arg->type, slot->type, slot->place.file, slot->place.line);
}

static void use_words(scene_slot *slot, size_t words)
{
    slot->forms[FORM_NOW].used = true;
    slot->elements = words;
}

/* As <knead/neighbours.cl> lays it out. */
static void size_grid(const scene_version *version, const scene_object *object)
{
    enum { HEADER_WORDS = 12 };
    const kn_grid grid = kn_scene_grid(version, object, &(float){0});
    const size_t starts = (size_t)grid.cells[0] * grid.cells[1] * grid.cells[2] + 1;
    use_words(&object->slots[ROLE_GRID], HEADER_WORDS + 4 * object->shape.count + starts);
    use_words(&object->slots[ROLE_CELL_ORDER], object->shape.count);
    use_words(&object->slots[ROLE_CELL_STARTS], starts);
}

static void size_removal(const scene_version *version, const scene_object *object)
{
    size_t widest = 0;
    EACH (const scene_slot, slot, version->slots, version->slot_count)
        if (slot->owner == object && kn_scene_moves_with_point(slot) && slot->stride > widest)
            widest = slot->stride;
    use_words(&object->slots[ROLE_SURVIVORS], object->shape.count);
    use_words(&object->slots[ROLE_SPARE], object->shape.count * ((widest + 3) / 4));
}

bool kn_plan_finish_roles(scene_planner *planner, scene_object *object)
{
    scene_slot *slots = object->slots;
    slots[ROLE_IMAGE].forms[FORM_SHOWN].used = !slots[ROLE_IMAGE].is_image;
    object->has_births = is_written(&slots[ROLE_COUNTER]);
    object->has_deaths = is_used(&slots[ROLE_LIFE]);
    slots[ROLE_COUNTER].forms[FORM_NOW].used |= is_living(object);
    if (is_used(&slots[ROLE_GRID])) size_grid(&planner->next, object);
    if (object->has_deaths) size_removal(&planner->next, object);

    if (is_living(object) && object->shape.count > INT32_MAX)
        return kn_plan_fail(planner, object->place, "fewer than 2^31 points can be born or die");
    if (object->copied_at && !draws_triangles(object))
        return kn_plan_fail(planner, object->place, "@instance needs '%s' drawn as triangles",
                            object->name);
    if ((object->texture_image || object->texture_picture) && draws_triangles(object) &&
        !is_used(&slots[ROLE_UV]))
        kn_plan_warn(planner, object->place,
                     "%s has no texture coordinates, so its @texture does not show; have a kernel "
                     "write '%s'",
                     object->shape.mesh, slots[ROLE_UV].name);
    const scene_slot *unseen = &slots[is_used(&slots[ROLE_SIZE]) ? ROLE_SIZE : ROLE_OPACITY];
    if (object->draw == DRAW_SPLATS && is_used(unseen))
        kn_plan_warn(planner, unseen->place, "splats ignore '%s'; dim their colour instead",
                     unseen->name);
    return true;
}
