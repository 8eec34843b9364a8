/* A scene's comments, and the descriptor's fields that override them. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/parse.h"
#include "model/model.h"
#include "version.h"

enum { MOST_PASSES = 4096, LARGEST_IMAGE = 65536 };

/* The last three are the compute module's. */
static const char *const known_tags[] = {"mesh",  "points", "image", "substeps", "bind",
                                         "set",   "draw",   "once",  "repeat",   "2d",
                                         "param", "size",   "tune",  NULL};

static const char blanks[] = " \t";

static bool has_tag(const kn_note *note, const char *tag)
{
    return strcmp(note->tag, tag) == 0;
}

static bool read_note_number(scene_planner *planner, const kn_note *note, uint64_t most,
                             uint64_t *number)
{
    const char *end = kn_read_count(note->text, most, number);
    return (end && !*end) ||
           kn_plan_fail(planner, note->place, "@%s takes a whole number from 1 to %llu, not '%s'",
                        note->tag, (unsigned long long)most, note->text);
}

/* Finds the one note with any of these tags. The scene's own file outranks those it includes, so
 * that a wrapper can rewire another scene. */
static bool pick_note(scene_planner *planner, const char *const *tags, const kn_note **picked)
{
    *picked = NULL;
    for (size_t i = 0; i < planner->note_count; i++) {
        const kn_note *note = &planner->notes[i];
        if (!tags[kn_scene_find_name(tags, note->tag)]) continue;
        const bool same_file = *picked && strcmp((*picked)->place.file, note->place.file) == 0;
        /* A comment above a macro that makes several kernels is listed once for each. */
        if (same_file && (*picked)->place.line == note->place.line &&
            (*picked)->place.column == note->place.column)
            continue;
        if (same_file)
            return kn_plan_fail(planner, note->place,
                                "@%s clashes with the @%s on line %u; keep one", note->tag,
                                (*picked)->tag, (*picked)->place.line);
        if (!*picked || strcmp(note->place.file, planner->scene->desc.path) == 0) *picked = note;
    }
    return true;
}

static bool read_mesh(scene_planner *planner, const kn_note *note)
{
    const char *name = note->text, *file = note->place.file;
    size_t length = strlen(name), folder = 0;
    if (length >= 2 && name[0] == '"' && name[length - 1] == '"') {
        name++;
        length -= 2;
    }
    if (length == 0)
        return kn_plan_fail(planner, note->place, "@mesh takes cube, sphere, grid:N or a file");

    /* A file is named from the folder of the one that names it. A shape is no file. */
    const char *slash = strrchr(file, '/');
    if (slash && name[0] != '/' && strchr(name, '.') && !kn_is_builtin_model(name))
        folder = (size_t)(slash + 1 - file);
    return snprintf(planner->next.subject.mesh, PATH_SIZE, "%.*s%.*s", (int)folder, file,
                    (int)length, name) < PATH_SIZE ||
           kn_plan_fail(planner, note->place, "the model's path is too long");
}

/* The formats after KN_R32F hold integers, which are no picture. */
static bool read_image_format(const char *word, scene_subject *subject)
{
    for (kn_format format = KN_RGBA8; format <= KN_R32F; format++)
        if (strcmp(word, kn_format_name(format)) == 0) {
            subject->format = format;
            return true;
        }
    return false;
}

static bool read_image(scene_planner *planner, const kn_note *note)
{
    for (const char *text = note->text; *text; text += strspn(text, blanks)) {
        char word[NAME_SIZE];
        const size_t length = strcspn(text, blanks);
        snprintf(word, sizeof word, "%.*s", (int)length, text);
        text += length;
        if (!kn_parse_size(word, LARGEST_IMAGE, &planner->next.subject.width,
                           &planner->next.subject.height) &&
            !read_image_format(word, &planner->next.subject))
            return kn_plan_fail(planner, note->place,
                                "@image takes a size such as 512x512 and a format (r, rg or rgba, "
                                "then 8, 16, 16f or 32f), not '%s'",
                                word);
    }
    return true;
}

static bool read_subject(scene_planner *planner)
{
    const kn_scene_desc *desc = &planner->scene->desc;
    scene_subject *subject = &planner->next.subject;
    *subject = (scene_subject){.width = desc->width, .height = desc->height, .format = KN_RGBA16F};
    if (desc->mesh) {
        subject->kind = SUBJECT_MESH;
        return snprintf(subject->mesh, PATH_SIZE, "%s", desc->mesh) < PATH_SIZE ||
               kn_plan_fail(planner, NOWHERE, "the model's path is too long");
    }
    subject->count = desc->points;
    subject->kind = desc->points ? SUBJECT_POINTS : desc->image ? SUBJECT_IMAGE : SUBJECT_OPEN;
    if (desc->points) return true;

    const kn_note *note = NULL;
    if (!pick_note(planner, (const char *const[]){"mesh", "points", "image", NULL}, &note))
        return false;
    if (!note || (desc->image && !has_tag(note, "image"))) return true;
    planner->subject_place = note->place;
    if (has_tag(note, "mesh")) {
        subject->kind = SUBJECT_MESH;
        return read_mesh(planner, note);
    }
    if (has_tag(note, "image")) {
        subject->kind = SUBJECT_IMAGE;
        return read_image(planner, note);
    }
    uint64_t points = 0;
    const bool valid = read_note_number(planner, note, SIZE_MAX, &points);
    subject->kind = SUBJECT_POINTS;
    subject->count = (size_t)points;
    return valid;
}

static bool read_substeps(scene_planner *planner)
{
    const kn_note *note = NULL;
    uint64_t substeps = 1;
    if (!pick_note(planner, (const char *const[]){"substeps", NULL}, &note)) return false;
    if (note && !read_note_number(planner, note, MOST_PASSES, &substeps)) return false;
    planner->next.substeps = (uint32_t)substeps;
    return true;
}

static bool read_draw(scene_planner *planner)
{
    kn_note flag = {.text = planner->scene->desc.draw};
    const kn_note *note = &flag;
    if (!flag.text && !pick_note(planner, (const char *const[]){"draw", NULL}, &note)) return false;
    static const char *const names[] = {[DRAW_POINTS] = "points", "sprites", "splat"};
    if (!note) return true;
    for (planner->next.draw = DRAW_POINTS; planner->next.draw <= DRAW_SPLATS; planner->next.draw++)
        if (strcmp(note->text, names[planner->next.draw]) == 0) return true;
    return kn_plan_fail(planner, note->place, "@draw takes points, sprites or splat, not '%s'",
                        note->text);
}

static bool add_assignment(scene_planner *planner, bool is_bind, const char *text, kn_place place)
{
    scene_assignment *assignment = &planner->assignments[planner->assignment_count++];
    const kn_name_value parts = kn_split_name_value(text);
    const char *value = parts.value;
    *assignment = (scene_assignment){.is_bind = is_bind, .value = value, .place = place};
    snprintf(assignment->name, NAME_SIZE, "%.*s", (int)parts.name_size, parts.name);

    static const char name_letters[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
    if (value && strlen(value) < VALUE_SIZE && (!is_bind || !value[strspn(value, name_letters)]))
        return true;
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
    for (int own_file = 0; own_file <= 1; own_file++)
        for (size_t i = 0; ok && i < planner->note_count; i++) {
            const kn_note *note = &planner->notes[i];
            if ((strcmp(note->place.file, desc->path) == 0) == own_file &&
                (has_tag(note, "bind") || has_tag(note, "set")))
                ok = add_assignment(planner, has_tag(note, "bind"), note->text, note->place);
        }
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

static bool check_note(scene_planner *planner, const kn_note *note)
{
    if ((has_tag(note, "once") || has_tag(note, "repeat") || has_tag(note, "2d")) && !*note->kernel)
        return kn_plan_fail(planner, note->place, "@%s must stand directly above a kernel",
                            note->tag);
    const char *meant = kn_scene_near_miss(known_tags, note->tag);
    if (meant && !has_tag(note, meant))
        kn_plan_warn(planner, note->place, "@%s is ignored; did you mean @%s?", note->tag, meant);
    return true;
}

bool kn_plan_read_notes(scene_planner *planner)
{
    kn_program_info program = {0};
    kn_get_program_info(planner->kn, planner->program, &program);
    planner->notes = kn_allocate(planner->kn, program.note_count + 1, sizeof *planner->notes);
    if (!planner->notes) return kn_plan_failed_call(planner, NOWHERE);
    for (size_t i = 0; i < program.note_count; i++) {
        if (kn_get_note(planner->kn, planner->program, i, &planner->notes[i]) != KN_OK)
            return kn_plan_failed_call(planner, NOWHERE);
        if (!check_note(planner, &planner->notes[i])) return false;
    }
    planner->note_count = program.note_count;
    return read_subject(planner) && read_substeps(planner) && read_draw(planner) &&
           read_assignments(planner);
}

bool kn_plan_read_stage_notes(scene_planner *planner, scene_stage *stage, kn_place *two_d)
{
    uint64_t repeats = 1;
    for (size_t i = 0; i < planner->note_count; i++) {
        const kn_note *note = &planner->notes[i];
        if (strcmp(note->kernel, stage->name) != 0) continue;
        if (has_tag(note, "once")) stage->once = true;
        if (has_tag(note, "2d")) *two_d = note->place;
        if (has_tag(note, "repeat") && !read_note_number(planner, note, MOST_PASSES, &repeats))
            return false;
    }
    stage->repeats = (uint32_t)repeats;
    return true;
}
