/* The names that bind themselves, and near misses of them. */
#include "planner.h"

#include <ctype.h>

const char *const kn_scene_role_names[] = {"position", "normal", "tangent", "color",   "uv",
                                           "index",    "image",  "size",    "opacity", "rotation",
                                           "life",     "field",  NULL};

const char *const kn_scene_value_names[] = {
    "time",  "dt",         "frame",      "ray_origin", "ray_direction",  "mouse",
    "count", "resolution", "bounds_min", "bounds_max", "triangle_count", NULL};

size_t kn_scene_find_name(const char *const *names, const char *name)
{
    size_t i = 0;
    while (names[i] && strcmp(names[i], name) != 0) i++;
    return i;
}

static bool same_letter(char a, char b)
{
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

static bool same_letters(const char *a, const char *b)
{
    for (; *a && same_letter(*a, *b); b++) a++;
    return *a == *b;
}

/* Whether, case aside, they differ by at most one letter added, dropped, changed or swapped. */
static bool one_slip_apart(const char *a, const char *b)
{
    for (; *a && same_letter(*a, *b); b++) a++;
    if (!*a || !*b) return strlen(a) + strlen(b) <= 1;
    return same_letters(a + 1, b) || same_letters(a, b + 1) || same_letters(a + 1, b + 1) ||
           (same_letter(a[0], b[1]) && same_letter(a[1], b[0]) && same_letters(a + 2, b + 2));
}

const char *kn_scene_near_miss(const char *const *names, const char *name)
{
    /* Too many good words are one slip from a short one: `u` from `uv`, `@see` from `@set`. */
    for (; *names; names++)
        if (strlen(*names) > 3 ? one_slip_apart(*names, name) : same_letters(*names, name))
            return *names;
    return NULL;
}

const char *kn_scene_split_form(const char *name, slot_form *form)
{
    static const char *const prefixes[] = {[FORM_REST] = "rest_", [FORM_LAST_PASS] = "previous_"};
    for (*form = FORM_LAST_PASS; *form > FORM_NOW; --*form) {
        const size_t length = strlen(prefixes[*form]);
        if (strncmp(name, prefixes[*form], length) == 0 && name[length]) return name + length;
    }
    return name;
}

scene_object *kn_scene_find_object(const scene_version *version, const char *name)
{
    EACH (scene_object, object, version->objects, version->object_count)
        if (strcmp(object->name, name) == 0) return object;
    return NULL;
}

scene_object *kn_scene_usual_object(const scene_version *version)
{
    return version->object_count == 1 ? version->objects : kn_scene_find_object(version, "");
}

scene_object *kn_scene_owner(const scene_version *version, const char *name, const char **rest)
{
    scene_object *owner = NULL;
    *rest = name;
    EACH (scene_object, object, version->objects, version->object_count) {
        const char *prefix = *object->name ? object->name : "kn";
        const size_t length = strlen(prefix);
        if (strncmp(name, prefix, length) != 0 || name[length] != '_' || name + length < *rest)
            continue;
        owner = object;
        *rest = name + length + 1;
    }
    return owner;
}

/* The prefix that `name` seems to mean, if the rest of it names another buffer. */
static const char *mistyped_prefix(const scene_version *version, const char *name)
{
    const char *split = strchr(name, '_');
    if (!split || !kn_scene_find_slot(version, split + 1)) return NULL;
    char prefix[NAME_SIZE];
    snprintf(prefix, sizeof prefix, "%.*s", (int)(split - name), name);
    if (strcmp(prefix, "prev") == 0) return "previous";
    return kn_scene_near_miss((const char *const[]){"rest", "previous", NULL}, prefix);
}

/* The drawn buffer that a name of state is a slip away from, or NULL. */
static const char *mistyped_role(const scene_version *version, const char *name)
{
    EACH (const scene_slot, slot, version->slots, version->slot_count)
        if (slot->role < ROLE_COUNTER && *slot->name &&
            kn_scene_near_miss((const char *const[]){slot->name, NULL}, name))
            return slot->name;
    return NULL;
}

/* Returns whether it warned. */
static bool check_state_name(scene_planner *planner, const scene_slot *slot)
{
    const char *meant = mistyped_role(&planner->next, slot->name), *rest = NULL;
    const char *prefix = mistyped_prefix(&planner->next, slot->name);
    const scene_object *owner = kn_scene_owner(&planner->next, slot->name, &rest);
    slot_form form = FORM_NOW;
    const char *base = kn_scene_split_form(rest, &form);
    if (meant)
        kn_plan_warn(planner, slot->place, "'%s' is zeroed state; did you mean '%s'?", slot->name,
                     meant);
    else if (prefix && !is_written(slot))
        kn_plan_warn(planner, slot->place, "'%s' is zeroed state; did you mean '%s%s'?", slot->name,
                     prefix, strchr(slot->name, '_'));
    else if (strncmp(slot->name, "kn_", 3) == 0)
        kn_plan_warn(planner, slot->place, "names that start with kn_ are reserved; rename '%s'",
                     slot->name);
    else if (owner && form != FORM_NOW && !is_written(slot))
        kn_plan_warn(planner, slot->place, "'%s' is zeroed state; did you mean '%.*s%s_%s'?",
                     slot->name, (int)(base - rest), rest, owner->name, base);
    else if (!is_written(slot))
        kn_plan_warn(planner, slot->place, "no kernel writes '%s', so it stays zero", slot->name);
    else
        return false;
    return true;
}

static bool changes_what_is_drawn(const scene_object *object)
{
    for (slot_role role = ROLE_POSITION; object->slots && role <= ROLE_COUNTER; role++)
        if (is_written(&object->slots[role])) return true;
    return object->plays || object->texture_picture;
}

/* A foreign kernel's own name for its vertices makes them state, and then nothing moves. */
static void check_something_shows(scene_planner *planner)
{
    const scene_version *version = &planner->next;
    const scene_slot *drawn = NULL, *written = NULL;
    EACH (const scene_object, object, version->objects, version->object_count)
        if (changes_what_is_drawn(object)) return;
    EACH (const scene_slot, slot, version->slots, version->slot_count) {
        const bool shapes = slot->role == ROLE_POSITION || slot->role >= ROLE_IMAGE;
        if (!drawn && slot->role < ROLE_COUNTER && shapes && is_used(slot)) drawn = slot;
        if (!written && slot->role == ROLE_STATE && is_written(slot)) written = slot;
    }
    if (drawn && written && !*planner->scene->desc.kernels)
        kn_plan_warn(planner, written->place,
                     "no kernel writes anything that is drawn, and '%s' is only state; if it is "
                     "meant to be drawn, use --bind %s=%s",
                     written->name, written->name, drawn->name);
}

/* A kernel that is launched over the wrong thing runs off the end of what it writes. */
static void check_launch(scene_planner *planner, const scene_stage *stage)
{
    const scene_object *over = stage->over;
    if (!over || stage->over_vertices) return;
    const scene_slot *smaller = NULL, *vertices = NULL;
    bool takes_own = false;
    EACH (const scene_wire, wire, stage->wires, stage->wire_count) {
        const scene_slot *slot = wire->slot;
        takes_own |= wire->object == over || (slot && slot->owner == over);
        if (!slot || !wire->writes || !slot->owner || !kn_scene_moves_with_point(slot)) continue;
        if (slot->owner->shape.count < over->shape.count) smaller = slot;
        if (slot->owner == over && over->shape.kind == OBJECT_SURFACE && slot->role <= ROLE_COLOR)
            vertices = slot;
    }
    kn_kernel_info kernel = {0};
    kn_get_kernel_info(planner->kn, stage->kernel, &kernel);
    if (vertices)
        kn_plan_warn(
            planner, kernel.place,
            "'%s' runs over samples, but '%s' is the vertices'; write it under // @over %s "
            "vertices",
            stage->name, vertices->name, over->name);
    else if (smaller && !takes_own && *over->name && *smaller->owner->name)
        kn_plan_warn(planner, kernel.place,
                     "'%s' runs over '%s', but writes the smaller '%s'; did you mean @over %s?",
                     stage->name, over->name, smaller->name, smaller->owner->name);
}

void kn_plan_check_names(scene_planner *planner)
{
    EACH (const scene_stage, stage, planner->next.stages, planner->next.stage_count)
        check_launch(planner, stage);
    bool warned = false;
    EACH (const scene_slot, slot, planner->next.slots, planner->next.slot_count)
        if (slot->role == ROLE_STATE) warned |= check_state_name(planner, slot);
    if (!warned) check_something_shows(planner);
}
