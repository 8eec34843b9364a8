/* Decides what each argument of each kernel gets. */
#include "planner.h"

static size_t work_items(const kn_launch *launch)
{
    size_t count = 1;
    for (size_t axis = 0; axis < launch->dimensions; axis++) count *= launch->size[axis];
    return count;
}

/* A @size outranks the default of one element an item, and the largest @size wins. */
static bool declare_size(scene_planner *planner, const scene_stage *stage, scene_slot *slot,
                         const kn_arg_info *arg)
{
    size_t elements = 0;
    if (!arg->has_size) return true;
    if (kn_count_elements(planner->kn, stage->kernel, arg->name, &stage->launch, &elements) !=
        KN_OK)
        return kn_plan_failed_call(planner, arg->place);
    if (elements == 0)
        return kn_plan_fail(planner, arg->place, "the @size of '%s' is 0", arg->name);
    if (!slot->has_size || elements > slot->elements) slot->elements = elements;
    slot->has_size = true;
    return true;
}

/* State belongs to the object that its prefix names, else to what its first kernel runs over. */
static scene_slot *add_slot(scene_planner *planner, const scene_stage *stage, const char *name)
{
    scene_version *version = &planner->next;
    scene_slot *slot = &version->slots[version->slot_count++];
    const scene_input *input = kn_scene_find_input(version, name);
    scene_object *named = kn_scene_owner(version, name, &(const char *){NULL});
    scene_object *owner = named ? named : stage->over;
    const kn_picture *picture = input ? &input->picture->contents : NULL;
    if (picture)
        *slot = (scene_slot){.role = ROLE_INPUT,
                             .width = picture->width,
                             .height = picture->height,
                             .format = picture->format,
                             .picture = input->picture,
                             .elements = (size_t)picture->width * picture->height};
    else
        *slot =
            (scene_slot){.role = ROLE_STATE,
                         .owner = owner,
                         .width = owner ? owner->shape.sides[0] : (uint32_t)stage->launch.size[0],
                         .height = owner ? owner->shape.sides[1] : (uint32_t)stage->launch.size[1],
                         .format = KN_RGBA32F,
                         .elements = named ? named->shape.count : 0};
    return slot;
}

/* State has an element for each work item, but another object's kernels do not enlarge an object's
 * own. */
static void fit_state(const scene_version *version, const scene_stage *stage, scene_slot *slot)
{
    if (slot->role != ROLE_STATE || slot->has_size) return;
    const scene_object *named = kn_scene_owner(version, slot->name, &(const char *){NULL});
    if (named && named != stage->over) return;
    if (work_items(&stage->launch) > slot->elements) slot->elements = work_items(&stage->launch);
    if (stage->over_vertices && stage->over == slot->owner) slot->a_vertex = 1;
}

static void attach(const scene_stage *stage, scene_wire *wire, scene_slot *slot, bool writes)
{
    slot->forms[FORM_NOW].used = slot->forms[wire->form].used = true;
    slot->taken_once |= stage->timing == AT_START;
    wire->kind = WIRE_SLOT;
    wire->slot = slot;
    wire->writes = writes && wire->form == FORM_NOW;
    if (wire->writes)
        *(stage->timing == AT_START ? &slot->written_once : &slot->written_each_frame) = true;
}

static bool wire_slot(scene_planner *planner, const scene_stage *stage, scene_wire *wire,
                      const kn_arg_info *arg, const char *name)
{
    scene_version *version = &planner->next;
    const char *base =
        kn_scene_find_input(version, name) ? name : kn_scene_split_form(name, &wire->form);
    const bool writes = arg->access != KN_READ_ONLY;
    /* A foreign file that is wired by @bind cannot be asked to add a const. */
    if (wire->form != FORM_NOW && writes && strcmp(name, arg->name) == 0)
        return kn_plan_fail(planner, arg->place, "'%s' is read-only: declare it %s", name,
                            arg->kind == KN_ARG_IMAGE ? "read_only" : "const");
    if (wire->form == FORM_LAST_PASS && stage->repeats > 1) wire->form = FORM_LAST_REPEAT;

    scene_slot *slot = kn_scene_find_slot(version, base);
    if (slot && slot->role != ROLE_INPUT && kn_scene_find_input(version, base))
        return kn_plan_fail(planner, arg->place, "'%s' is drawn, so an input needs another name",
                            base);
    if (!slot && !kn_plan_copy_name(planner, arg->place,
                                    (slot = add_slot(planner, stage, base))->name, base))
        return false;
    attach(stage, wire, slot, writes);
    fit_state(version, stage, slot);
    return kn_plan_declare_slot(planner, slot, arg) && declare_size(planner, stage, slot, arg);
}

/* ---- Arguments whose type says what they want ----------------------------------------------- */

typedef enum wanted { WANTS_TREE, WANTS_TOPOLOGY, WANTS_GRID, WANTS_COUNTER, WANTS_OTHER } wanted;

static wanted wanted_by(const kn_arg_info *arg)
{
    static const char *const types[] = {"kn_tree", "kn_topology", "kn_point_grid", "kn_counter",
                                        NULL};
    const char *type = arg->type + (strncmp(arg->type, "struct ", 7) == 0 ? 7 : 0);
    return arg->kind == KN_ARG_BUFFER ? (wanted)kn_scene_find_name(types, type) : WANTS_OTHER;
}

static bool wire_by_type(scene_planner *planner, const scene_stage *stage, scene_wire *wire,
                         const kn_arg_info *arg, const char *name)
{
    static const char *const needs[] = {"a mesh or a surface with triangles",
                                        "a mesh with triangles", "points or a mesh", "points"};
    const wanted what = wanted_by(arg);
    scene_object *object = kn_scene_owner(&planner->next, name, &(const char *){NULL});
    if (!object && !(object = kn_scene_usual_object(&planner->next)))
        return kn_plan_fail(planner, arg->place,
                            "'%s' does not say whose %s it is; start it with an object's name, as "
                            "in '%s_%s'",
                            name, arg->type, planner->next.objects->name, name);
    const bool is_points = object->shape.kind == OBJECT_POINTS;
    const bool suits[] = {has_triangles(object), object->mesh && has_triangles(object),
                          object->mesh || is_points, is_points};
    if (!suits[what])
        return kn_plan_fail(planner, arg->place, "'%s' is a %s, which needs %s", name, arg->type,
                            needs[what]);
    if (what != WANTS_COUNTER && arg->access != KN_READ_ONLY)
        return kn_plan_fail(planner, arg->place, "'%s' is read-only: declare it const", name);
    if (what >= WANTS_GRID) {
        attach(stage, wire, &object->slots[what == WANTS_GRID ? ROLE_GRID : ROLE_COUNTER],
               arg->access != KN_READ_ONLY);
        return true;
    }
    wire->kind = what == WANTS_TREE ? WIRE_TREE : WIRE_TOPOLOGY;
    wire->object = object;
    object->wants_topology |= what == WANTS_TOPOLOGY;
    object->slots[ROLE_INDEX].forms[FORM_NOW].used |= what == WANTS_TREE;
    return true;
}

/* ---- All together --------------------------------------------------------------------------- */

static bool wire_argument(scene_planner *planner, scene_stage *stage, size_t index)
{
    scene_wire *wire = &stage->wires[index];
    kn_arg_info arg = {0};
    kn_get_arg_info(planner->kn, stage->kernel, index, &arg);
    const scene_assignment *set = kn_plan_assignment(planner, false, wire->arg);
    const scene_assignment *bind = kn_plan_assignment(planner, true, wire->arg);
    if (set && (!bind || set > bind)) {
        if (arg.kind == KN_ARG_IMAGE) return wire_slot(planner, stage, wire, &arg, wire->arg);
        wire->kind = WIRE_TEXT;
        snprintf(wire->text, sizeof wire->text, "%s", set->value);
        return kn_set_text(planner->kn, stage->kernel, wire->arg, wire->text) == KN_OK ||
               kn_plan_failed_call(planner, set->place);
    }
    const char *name = bind ? bind->value : wire->arg;
    if (wanted_by(&arg) != WANTS_OTHER) return wire_by_type(planner, stage, wire, &arg, name);
    switch (arg.kind) {
    case KN_ARG_VALUE:
        return (arg.is_param && !bind) || kn_plan_value(planner, stage, wire, &arg, name);
    case KN_ARG_BUFFER:
    case KN_ARG_IMAGE: return wire_slot(planner, stage, wire, &arg, name);
    case KN_ARG_LOCAL: wire->kind = WIRE_LOCAL; return true;
    default:
        return kn_plan_fail(planner, arg.place,
                            "a scene cannot pass a %s; declare '%s' in the source", arg.type,
                            arg.name);
    }
}

static void list_arguments(const scene_version *version, char *list, size_t capacity)
{
    for (size_t s = 0; s < version->stage_count; s++)
        for (size_t w = 0; w < version->stages[s].wire_count; w++)
            kn_append_name(list, capacity, version->stages[s].wires[w].arg);
}

/* An edit may remove what a flag names, and --kernel may leave out what a comment names. */
static bool check_assignments(scene_planner *planner)
{
    for (size_t s = 0; s < planner->next.stage_count; s++)
        for (size_t w = 0; w < planner->next.stages[s].wire_count; w++) {
            kn_plan_assignment(planner, false, planner->next.stages[s].wires[w].arg);
            kn_plan_assignment(planner, true, planner->next.stages[s].wires[w].arg);
        }
    for (size_t i = 0; i < planner->assignment_count; i++) {
        const scene_assignment *assignment = &planner->assignments[i];
        const kn_place place = assignment->place;
        if (assignment->matched || (place.file && *planner->scene->desc.kernels)) continue;
        char arguments[320] = "";
        list_arguments(&planner->next, arguments, sizeof arguments);
        kn_plan_fail(planner, place, "%s%s: no kernel has an argument '%s' (they have: %s)",
                     place.file ? "@" : "--", assignment->is_bind ? "bind" : "set",
                     assignment->name, arguments);
        if (place.file || !planner->scene->version.stages) return false;
        kn_plan_warn(planner, place, "%s", planner->problem);
    }
    return true;
}

bool kn_plan_wires(scene_planner *planner)
{
    scene_version *version = &planner->next;
    if (!check_assignments(planner) || !kn_plan_add_roles(planner)) return false;
    EACH (scene_stage, stage, version->stages, version->stage_count) {
        if (!kn_plan_launch(planner, stage)) return false;
        for (size_t i = 0; i < stage->wire_count; i++)
            if (!wire_argument(planner, stage, i)) return false;
    }
    EACH (scene_stage, stage, version->stages, version->stage_count)
        if (!kn_plan_algorithms(planner, stage)) return false;
    EACH (scene_object, object, version->objects, version->object_count)
        if (!kn_plan_finish_roles(planner, object)) return false;
    return true;
}
