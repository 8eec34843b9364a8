/* Decides what each argument of each kernel gets. */
#include <stdio.h>
#include <string.h>

#include "version.h"

/* How many 4-byte numbers an element of each drawn buffer holds when it is packed. */
static const uint32_t packed_lanes[] = {[ROLE_POSITION] = 3, [ROLE_NORMAL] = 3, [ROLE_TANGENT] = 3,
                                        [ROLE_COLOR] = 3,    [ROLE_UV] = 2,     [ROLE_INDEX] = 1};

static const struct {
    const char *type;
    uint32_t fewest_lanes, most_lanes;
    bool whole;
} value_types[VALUE_COUNT] = {[VALUE_TIME] = {"float", 1, 1, false},
                              [VALUE_DT] = {"float", 1, 1, false},
                              [VALUE_FRAME] = {"uint", 1, 1, true},
                              [VALUE_ELEMENTS] = {"uint", 1, 1, true},
                              [VALUE_RESOLUTION] = {"int2", 2, 2, true},
                              [VALUE_BOUNDS_MIN] = {"float3", 3, 4, false},
                              [VALUE_BOUNDS_MAX] = {"float3", 3, 4, false},
                              [VALUE_RAY_ORIGIN] = {"float3", 3, 4, false},
                              [VALUE_RAY_DIRECTION] = {"float3", 3, 4, false},
                              [VALUE_MOUSE] = {"float4", 2, 4, false}};

static const char needs_grid[] = "needs rows and columns: use @mesh grid:N or @image";

/* ---- Which kernels run ---------------------------------------------------------------------- */

static void append_name(char *list, size_t capacity, const char *name)
{
    const size_t length = strlen(list);
    snprintf(list + length, capacity - length, "%s%s", length ? ", " : "", name);
}

static bool check_chosen_kernel(scene_planner *planner, const char *chosen)
{
    char present[256] = "";
    const char *name = NULL;
    for (size_t i = 0; (name = kn_kernel_name(planner->kn, planner->program, i)); i++) {
        if (strcmp(name, chosen) == 0) return true;
        append_name(present, sizeof present, name);
    }
    return kn_plan_fail(planner, NOWHERE, "%s has no kernel '%s' (it has: %s)",
                        planner->scene->desc.path, chosen, present);
}

static bool add_stage(scene_planner *planner, const char *name)
{
    scene_stage *stage = &planner->next.stages[planner->next.stage_count++];
    kn_kernel_info kernel = {0};
    stage->kernel = kn_create_kernel(planner->kn, planner->program, name);
    if (!stage->kernel.id || kn_get_kernel_info(planner->kn, stage->kernel, &kernel) != KN_OK ||
        !(stage->wires = kn_allocate(planner->kn, kernel.arg_count + 1, sizeof *stage->wires)))
        return kn_plan_failed_call(planner, NOWHERE);
    stage->wire_count = kernel.arg_count;
    for (size_t i = 0; i < stage->wire_count; i++) {
        kn_arg_info arg = {0};
        if (kn_get_arg_info(planner->kn, stage->kernel, i, &arg) != KN_OK)
            return kn_plan_failed_call(planner, kernel.place);
        if (!kn_plan_copy_name(planner, arg.place, stage->wires[i].arg, arg.name)) return false;
    }
    return kn_plan_copy_name(planner, kernel.place, stage->name, name);
}

bool kn_plan_stages(scene_planner *planner)
{
    const kn_scene_desc *desc = &planner->scene->desc;
    kn_program_info program = {0};
    kn_get_program_info(planner->kn, planner->program, &program);
    if (program.kernel_count == 0)
        return kn_plan_fail(planner, (kn_place){desc->path, 1, 1}, "the scene has no kernel");
    for (const char *const *chosen = desc->kernels; *chosen; chosen++)
        if (!check_chosen_kernel(planner, *chosen)) return false;

    planner->next.stages = kn_allocate(planner->kn, program.kernel_count, sizeof(scene_stage));
    if (!planner->next.stages) return kn_plan_failed_call(planner, NOWHERE);
    for (size_t i = 0; i < program.kernel_count; i++) {
        const char *name = kn_kernel_name(planner->kn, planner->program, i);
        const bool chosen =
            !*desc->kernels || desc->kernels[kn_scene_find_name(desc->kernels, name)];
        if (chosen && !add_stage(planner, name)) return false;
    }
    return true;
}

/* ---- Scalars and vectors -------------------------------------------------------------------- */

static bool wire_value(scene_planner *planner, scene_wire *wire, const kn_arg_info *arg,
                       const char *name)
{
    const scene_value value = (scene_value)kn_scene_find_name(kn_scene_value_names, name);
    if (value == VALUE_COUNT) {
        const char *meant = kn_scene_near_miss(kn_scene_value_names, name);
        if (meant)
            return kn_plan_fail(planner, arg->place, "'%s' has no value; did you mean '%s'?", name,
                                meant);
        return kn_plan_fail(
            planner, arg->place,
            "'%s' has no value: add // @param VALUE after it, or use --set %s=VALUE", name,
            arg->name);
    }
    const bool real = arg->scalar == KN_FLOAT || arg->scalar == KN_DOUBLE;
    const bool whole = arg->scalar >= KN_INT && arg->scalar <= KN_ULONG;
    if (!(real || (whole && value_types[value].whole)) ||
        arg->lanes < value_types[value].fewest_lanes || arg->lanes > value_types[value].most_lanes)
        return kn_plan_fail(planner, arg->place,
                            "'%s' binds itself as %s, not %s; change the type, or give it a @param",
                            name, value_types[value].type, arg->type);

    const scene_subject *subject = &planner->next.subject;
    if (value == VALUE_RESOLUTION && !subject->width)
        return kn_plan_fail(planner, arg->place, "'resolution' %s", needs_grid);
    if (value == VALUE_ELEMENTS && ((arg->scalar == KN_INT && subject->count > INT32_MAX) ||
                                    (arg->scalar == KN_UINT && subject->count > UINT32_MAX)))
        return kn_plan_fail(planner, arg->place, "a count of %zu does not fit in %s; use ulong",
                            subject->count, arg->type);
    planner->next.reads_mouse |= value == VALUE_MOUSE;
    wire->kind = WIRE_VALUE;
    wire->value = value;
    wire->scalar = arg->scalar;
    wire->lanes = arg->lanes;
    return true;
}

/* ---- Pointers and images -------------------------------------------------------------------- */

scene_slot *kn_scene_find_slot(const scene_version *version, const char *name)
{
    for (size_t i = 0; i < version->slot_count; i++)
        if (strcmp(version->slots[i].name, name) == 0) return &version->slots[i];
    return NULL;
}

static bool check_role(scene_planner *planner, const scene_slot *slot, const kn_arg_info *arg)
{
    const scene_subject *subject = &planner->next.subject;
    const bool is_image = arg->kind == KN_ARG_IMAGE;
    if (is_image && arg->shape != KN_IMAGE_2D)
        return kn_plan_fail(planner, arg->place, "a scene's images are image2d_t");
    if (slot->role == ROLE_STATE && is_image && !subject->width)
        return kn_plan_fail(planner, arg->place, "the image '%s' %s", arg->name, needs_grid);
    if (slot->role == ROLE_STATE)
        return is_image || arg->size > 0 ||
               kn_plan_fail(planner, arg->place, "'%s' needs an element type, not void", arg->name);
    if (arg->has_size)
        return kn_plan_fail(planner, arg->place, "'%s' has the scene's size; remove its @size",
                            arg->name);
    if ((slot->role == ROLE_IMAGE) != (subject->kind == SUBJECT_IMAGE))
        return kn_plan_fail(planner, arg->place, "'%s' needs %s; for state, use another name",
                            slot->name, slot->role == ROLE_IMAGE ? "@image" : "@mesh or @points");
    if (slot->role == ROLE_INDEX && !(subject->model && subject->model->index_count))
        return kn_plan_fail(planner, arg->place, "'index' needs a @mesh with triangles");
    return true;
}

/* What the argument should have been declared as, or NULL if it fits its role. */
static const char *expected_type(slot_role role, const kn_arg_info *arg)
{
    const bool pointer = arg->kind == KN_ARG_BUFFER;
    const bool floats = pointer && arg->scalar == KN_FLOAT;
    const bool integers = pointer && (arg->scalar == KN_UINT || arg->scalar == KN_INT);
    switch (role) {
    case ROLE_STATE: return NULL;
    case ROLE_IMAGE:
        return !pointer || (floats && arg->lanes == 4) ? NULL : "image2d_t or float4 *";
    case ROLE_INDEX: return integers && arg->lanes == 1 ? NULL : "uint *";
    default:
        if (floats && (arg->lanes == 1 || (arg->lanes >= packed_lanes[role] && arg->lanes <= 4)))
            return NULL;
        return role == ROLE_UV ? "float * or float2 *" : "float * (packed) or float4 *";
    }
}

static bool declare_layout(scene_planner *planner, scene_slot *slot, const kn_arg_info *arg)
{
    const char *expected = expected_type(slot->role, arg);
    if (expected)
        return kn_plan_fail(planner, arg->place, "'%s' must be %s, not %s", arg->name, expected,
                            arg->type);
    const bool is_image = arg->kind == KN_ARG_IMAGE;
    const bool packed = slot->role < ROLE_IMAGE && arg->lanes == 1;
    const size_t stride = is_image ? 0 : packed ? packed_lanes[slot->role] * arg->size : arg->size;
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

static bool wire_slot(scene_planner *planner, const scene_stage *stage, scene_wire *wire,
                      const kn_arg_info *arg, const char *name)
{
    scene_version *version = &planner->next;
    const char *base = kn_scene_split_form(name, &wire->form);
    const bool writes = arg->access != KN_READ_ONLY;
    /* A foreign file that is wired by @bind cannot be asked to add a const. */
    if (wire->form != FORM_NOW && writes && strcmp(name, arg->name) == 0)
        return kn_plan_fail(planner, arg->place, "'%s' is read-only: declare it %s", name,
                            arg->kind == KN_ARG_IMAGE ? "read_only" : "const");
    if (wire->form == FORM_LAST_PASS && stage->repeats > 1) wire->form = FORM_LAST_REPEAT;

    scene_slot *slot = kn_scene_find_slot(version, base);
    if (!slot) {
        slot = &version->slots[version->slot_count++];
        *slot = (scene_slot){.role = ROLE_STATE, .elements = version->subject.count};
        if (!kn_plan_copy_name(planner, arg->place, slot->name, base)) return false;
    }
    slot->forms[FORM_NOW].used = slot->forms[wire->form].used = true;
    if (writes && wire->form == FORM_NOW)
        *(stage->once ? &slot->written_once : &slot->written_each_frame) = true;
    wire->kind = WIRE_SLOT;
    wire->slot = slot;
    return check_role(planner, slot, arg) && declare_layout(planner, slot, arg) &&
           declare_size(planner, stage, slot, arg);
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
        wire->kind = WIRE_TEXT;
        snprintf(wire->text, sizeof wire->text, "%s", set->value);
        return kn_set_text(planner->kn, stage->kernel, wire->arg, wire->text) == KN_OK ||
               kn_plan_failed_call(planner, set->place);
    }
    const char *name = bind ? bind->value : wire->arg;
    switch (arg.kind) {
    case KN_ARG_VALUE: return (arg.is_param && !bind) || wire_value(planner, wire, &arg, name);
    case KN_ARG_BUFFER:
    case KN_ARG_IMAGE: return wire_slot(planner, stage, wire, &arg, name);
    case KN_ARG_LOCAL: wire->kind = WIRE_LOCAL; return true;
    default:
        return kn_plan_fail(planner, arg.place,
                            "a scene cannot pass a %s; declare '%s' in the source", arg.type,
                            arg.name);
    }
}

static bool wire_stage(scene_planner *planner, scene_stage *stage)
{
    const scene_subject *subject = &planner->next.subject;
    kn_place two_d = NOWHERE;
    if (!kn_plan_read_stage_notes(planner, stage, &two_d)) return false;
    stage->launch = (kn_launch){.dimensions = 1, .size = {subject->count}};
    if (two_d.file || planner->scene->desc.launch_2d || subject->kind == SUBJECT_IMAGE) {
        if (!subject->width)
            return kn_plan_fail(planner, planner->subject_place.file ? two_d : NOWHERE,
                                "launching '%s' in 2D %s", stage->name, needs_grid);
        stage->launch = (kn_launch){.dimensions = 2, .size = {subject->width, subject->height}};
    }
    for (size_t i = 0; i < stage->wire_count; i++)
        if (!wire_argument(planner, stage, i)) return false;
    return true;
}

/* Sets up a slot for each role, in use if the renderer needs it whatever the kernels take. */
static bool add_role_slots(scene_planner *planner)
{
    scene_version *version = &planner->next;
    size_t most = ROLE_STATE;
    for (size_t i = 0; i < version->stage_count; i++) most += version->stages[i].wire_count;
    version->slots = kn_allocate(planner->kn, most, sizeof *version->slots);
    if (!version->slots) return kn_plan_failed_call(planner, NOWHERE);

    const kn_model *model = version->subject.model;
    const bool image = version->subject.kind == SUBJECT_IMAGE;
    const bool triangles = model && model->index_count && version->draw == DRAW_AS_IT_IS;
    const bool drawn[ROLE_STATE] = {[ROLE_POSITION] = !image,
                                    [ROLE_NORMAL] = triangles,
                                    [ROLE_COLOR] = model && model->colors,
                                    [ROLE_UV] = triangles && model->uvs,
                                    [ROLE_INDEX] = triangles,
                                    [ROLE_IMAGE] = image};
    for (slot_role role = ROLE_POSITION; role < ROLE_STATE; role++) {
        scene_slot *slot = &version->slots[version->slot_count++];
        snprintf(slot->name, sizeof slot->name, "%s", kn_scene_role_names[role]);
        slot->role = role;
        slot->is_image = role == ROLE_IMAGE;
        slot->stride = slot->is_image ? 0 : packed_lanes[role] * sizeof(float);
        slot->elements = role == ROLE_INDEX && model ? model->index_count : version->subject.count;
        slot->forms[FORM_NOW].used = drawn[role];
    }
    return true;
}

static void list_arguments(const scene_version *version, char *list, size_t capacity)
{
    for (size_t s = 0; s < version->stage_count; s++)
        for (size_t w = 0; w < version->stages[s].wire_count; w++)
            append_name(list, capacity, version->stages[s].wires[w].arg);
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
    if (!check_assignments(planner) || !add_role_slots(planner)) return false;
    for (size_t i = 0; i < version->stage_count; i++)
        if (!wire_stage(planner, &version->stages[i])) return false;
    for (size_t i = ROLE_STATE; i < version->slot_count; i++)
        kn_plan_check_state_name(planner, &version->slots[i]);
    version->slots[ROLE_IMAGE].forms[FORM_SHOWN].used = !version->slots[ROLE_IMAGE].is_image;
    return true;
}
