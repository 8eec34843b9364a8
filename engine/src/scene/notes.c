/* The list of a scene's comments, and the assignments among them and its flags. */
#include "planner.h"

#include "common/parse.h"

enum { MOST_SUBSTEPS = 4096 };

/* Those after `object` came with it. Some of each are the compute module's. */
static const char *const known_tags[] = {
    "mesh",      "points",   "image", "substeps",  "bind",       "set",    "draw",   "once",
    "repeat",    "2d",       "param", "size",      "tune",       "object", "over",   "input",
    "texture",   "instance", "clip",  "subdivide", "neighbours", "stage",  "bounds", "camera",
    "per_frame", "sort",     "scan",  "reduce",    "slider",     NULL};

bool kn_plan_note_number(scene_planner *planner, const kn_note *note, uint64_t most,
                         uint64_t *number)
{
    return kn_parse_count(note->text, most, number) ||
           kn_plan_fail(planner, note->place, "@%s takes a whole number from 1 to %llu, not '%s'",
                        note->tag, (unsigned long long)most, note->text);
}

/* Finds the one note with any of these tags. The scene's own file outranks those it includes, so
 * that a wrapper can rewire another scene. */
bool kn_plan_pick_note(scene_planner *planner, const char *const *tags, const kn_note **picked)
{
    *picked = NULL;
    EACH (const kn_note, note, planner->notes, planner->note_count) {
        if (!tags[kn_scene_find_name(tags, note->tag)]) continue;
        /* A comment above a macro that makes several kernels is listed once for each. */
        if (*picked && is_same_place((*picked)->place, note->place)) continue;
        if (*picked && strcmp((*picked)->place.file, note->place.file) == 0)
            return kn_plan_fail(planner, note->place,
                                "@%s clashes with the @%s on line %u; keep one", note->tag,
                                (*picked)->tag, (*picked)->place.line);
        if (!*picked || strcmp(note->place.file, planner->scene->desc.path) == 0) *picked = note;
    }
    return true;
}

static bool read_substeps(scene_planner *planner)
{
    const kn_note *note = NULL;
    uint64_t substeps = 1;
    if (!kn_plan_pick_note(planner, (const char *const[]){"substeps", NULL}, &note)) return false;
    if (note && !kn_plan_note_number(planner, note, MOST_SUBSTEPS, &substeps)) return false;
    planner->next.substeps = (uint32_t)substeps;
    return true;
}

static bool add_assignment(scene_planner *planner, bool is_bind, const char *text, kn_place place)
{
    scene_assignment *assignment = &planner->assignments[planner->assignment_count++];
    const kn_name_value parts = kn_split_name_value(text);
    const char *value = parts.value;
    *assignment = (scene_assignment){.is_bind = is_bind, .value = value, .place = place};
    snprintf(assignment->name, NAME_SIZE, "%.*s", (int)parts.name_size, parts.name);

    if (value && strlen(value) < VALUE_SIZE && (!is_bind || kn_is_plain_name(value))) return true;
    return kn_plan_fail(planner, place, "%s%s, not '%s'", place.file ? "@" : "--",
                        is_bind ? "bind takes one ARG=NAME" : "set takes one NAME=VALUE", text);
}

static size_t list_length(const char *const *list)
{
    size_t length = 0;
    while (list[length]) length++;
    return length;
}

static bool read_assignments(scene_planner *planner)
{
    const kn_scene_desc *desc = &planner->scene->desc;
    const size_t most = planner->note_count + list_length(desc->binds) + list_length(desc->sets);
    planner->assignments = kn_allocate(planner->kn, most + 1, sizeof *planner->assignments);
    if (!planner->assignments) return kn_plan_failed_call(planner, NOWHERE);

    bool ok = true;
    EACH (const kn_note, note, planner->notes, planner->note_count)
        if (ok && (has_tag(note, "bind") || has_tag(note, "set")))
            ok = add_assignment(planner, has_tag(note, "bind"), note->text, note->place);
    for (const char *const *text = desc->binds; ok && *text; text++)
        ok = add_assignment(planner, true, *text, NOWHERE);
    for (const char *const *text = desc->sets; ok && *text; text++)
        ok = add_assignment(planner, false, *text, NOWHERE);
    return ok;
}

const scene_assignment *kn_plan_assignment(scene_planner *planner, bool is_bind, const char *arg)
{
    const scene_assignment *last = NULL;
    for (size_t i = 0; i < planner->assignment_count; i++) {
        scene_assignment *assignment = &planner->assignments[i];
        if (assignment->is_bind != is_bind || strcmp(assignment->name, arg) != 0) continue;
        assignment->matched = true;
        last = assignment;
    }
    return last;
}

void kn_plan_check_tags(scene_planner *planner)
{
    const size_t last_without_objects = kn_scene_find_name(known_tags, "object");
    EACH (const kn_note, note, planner->notes, planner->note_count) {
        const char *meant = kn_scene_near_miss(known_tags, note->tag);
        if (meant && !known_tags[kn_scene_find_name(known_tags, note->tag)] &&
            (planner->has_objects || kn_scene_find_name(known_tags, meant) <= last_without_objects))
            kn_plan_warn(planner, note->place, "@%s is ignored; did you mean @%s?", note->tag,
                         meant);
    }
}

bool kn_plan_read_notes(scene_planner *planner)
{
    kn_program_info program = {0};
    kn_get_program_info(planner->kn, planner->program, &program);
    planner->notes = kn_allocate(planner->kn, program.note_count + 1, sizeof *planner->notes);
    if (!planner->notes) return kn_plan_failed_call(planner, NOWHERE);
    for (int own_file = 0; own_file <= 1; own_file++)
        for (size_t i = 0; i < program.note_count; i++) {
            kn_note *note = &planner->notes[planner->note_count];
            if (kn_get_note(planner->kn, planner->program, i, note) != KN_OK)
                return kn_plan_failed_call(planner, NOWHERE);
            planner->note_count +=
                (strcmp(note->place.file, planner->scene->desc.path) == 0) == own_file;
        }
    return read_substeps(planner) && read_assignments(planner);
}
