/* Which objects a scene has: those of @object, and the unnamed one of @mesh, @points or @image. */
#include "planner.h"

#include "common/parse.h"

enum { LARGEST_IMAGE = 65536, MOST_SAMPLES = 1 << 28 };

static const char *const kind_names[] = {"", "mesh", "points", "image", "surface", "state", NULL};

scene_object *kn_scene_first_of(const scene_version *version, object_kind kind)
{
    EACH (scene_object, object, version->objects, version->object_count)
        if (object->shape.kind == kind) return object;
    return NULL;
}

static bool read_format(const char *word, object_shape *shape)
{
    for (kn_format format = KN_RGBA8; kn_format_name(format); format++)
        if (strcmp(word, kn_format_name(format)) == 0) {
            shape->format = format;
            return true;
        }
    return false;
}

static bool read_image(note_reader *reader, object_shape *shape)
{
    const kn_scene_desc *desc = &reader->planner->scene->desc;
    *shape =
        (object_shape){OBJECT_IMAGE, .sides = {desc->width, desc->height}, .format = KN_RGBA16F};
    for (char word[NAME_SIZE]; kn_note_word(reader, word);)
        if (!kn_parse_size(word, LARGEST_IMAGE, &shape->sides[0], &shape->sides[1]) &&
            !read_format(word, shape))
            return kn_plan_fail(
                reader->planner, reader->note->place,
                "@%s takes a size such as 512x512 and a format (r, rg or rgba, "
                "then 8, 16, 16f or 32f; or one of integers, such as r32ui), not '%s'",
                reader->note->tag, word);
    shape->count = (size_t)shape->sides[0] * shape->sides[1];
    return true;
}

static bool read_sides(note_reader *reader, object_shape *shape)
{
    uint64_t sides[3];
    if (!kn_note_sides(reader, sides, &shape->count) || !kn_note_end(reader)) return false;
    const bool is_surface = shape->kind == OBJECT_SURFACE;
    if (is_surface && !sides[1]) sides[1] = sides[2] = sides[0];
    for (size_t axis = 0; sides[1] && axis < 3; axis++) shape->sides[axis] = (uint32_t)sides[axis];
    if (!is_surface) return true;
    if (sides[0] < 2 || sides[1] < 2 || sides[2] < 2 ||
        (double)sides[0] * (double)sides[1] * (double)sides[2] > MOST_SAMPLES)
        return kn_plan_fail(
            reader->planner, reader->note->place,
            "a surface has N or WxHxD samples: at least 2 a side, and at most 2^28");
    shape->count = (size_t)(sides[0] * sides[1] * sides[2]);
    return true;
}

static bool read_shape(note_reader *reader, object_shape *shape)
{
    uint64_t points = 0;
    switch (shape->kind) {
    case OBJECT_MESH: return kn_note_path(reader, shape->mesh);
    case OBJECT_IMAGE: return read_image(reader, shape);
    case OBJECT_POINTS:
        if (!kn_note_count(reader, SIZE_MAX, &points)) return false;
        shape->count = (size_t)points;
        return kn_note_end(reader);
    default: return read_sides(reader, shape);
    }
}

static bool check_object_name(const note_reader *reader, const char *name)
{
    slot_form form = FORM_NOW;
    char prefixed[NAME_SIZE + 2];
    snprintf(prefixed, sizeof prefixed, "%s_x", name);
    kn_scene_split_form(prefixed, &form);
    if (form != FORM_NOW || strncmp(prefixed, "kn_", 3) == 0)
        return kn_plan_fail(reader->planner, reader->note->place,
                            "an object's name cannot start with rest, previous or kn");
    if (strlen(name) > NAME_SIZE / 2)
        return kn_plan_fail(reader->planner, reader->note->place,
                            "an object's name has at most %d characters", NAME_SIZE / 2);
    return (kn_is_plain_name(name) && (*name < '0' || *name > '9')) || kn_note_misused(reader);
}

static bool read_object(scene_planner *planner, const kn_note *note, scene_object *object)
{
    note_reader reader = {planner, note, note->text,
                          "a name, then mesh MODEL, points N, surface N, image WxH or state N"};
    char kind[NAME_SIZE];
    *object = (scene_object){.place = note->place};
    if (!kn_note_word(&reader, object->name) || !kn_note_word(&reader, kind) ||
        !kind_names[kn_scene_find_name(kind_names, kind)])
        return kn_note_misused(&reader);
    object->shape.kind = (object_kind)kn_scene_find_name(kind_names, kind);
    return check_object_name(&reader, object->name) && read_shape(&reader, &object->shape);
}

/* A wrapper's object replaces an included one of the same name. */
static bool add_object(scene_planner *planner, const kn_note *note)
{
    scene_version *version = &planner->next;
    scene_object object;
    if (!read_object(planner, note, &object)) return false;
    scene_object *same = kn_scene_find_object(version, object.name);
    if (same && !is_same_place(same->place, note->place) &&
        strcmp(same->place.file, note->place.file) == 0)
        return kn_plan_fail(planner, note->place, "line %u has an object called '%s' already",
                            same->place.line, object.name);
    *(same ? same : &version->objects[version->object_count++]) = object;
    return true;
}

static bool takes_image(scene_planner *planner)
{
    EACH (const scene_stage, stage, planner->next.stages, planner->next.stage_count)
        EACH (const scene_wire, wire, stage->wires, stage->wire_count) {
            const scene_assignment *bind = kn_plan_assignment(planner, true, wire->arg);
            if (strcmp(bind ? bind->value : wire->arg, "image") == 0) return true;
        }
    return false;
}

static bool read_unnamed(scene_planner *planner, const kn_note *note, scene_object *object)
{
    note_reader reader = {planner, note, note->text, "cube, sphere, grid:N or a file"};
    uint64_t points = 0;
    object->place = note->place;
    object->shape.kind = (object_kind)kn_scene_find_name(kind_names, note->tag);
    if (object->shape.kind != OBJECT_POINTS) return read_shape(&reader, &object->shape);
    if (!kn_plan_note_number(planner, note, SIZE_MAX, &points)) return false;
    object->shape.count = (size_t)points;
    return true;
}

static bool add_unnamed(scene_planner *planner)
{
    const kn_scene_desc *desc = &planner->scene->desc;
    const bool by_flag = !planner->has_objects && (desc->mesh || desc->points);
    const kn_note *note = NULL;
    if (!by_flag &&
        !kn_plan_pick_note(planner, (const char *const[]){"mesh", "points", "image", NULL}, &note))
        return false;
    if (planner->has_objects && !note) return true;

    scene_object *object = &planner->next.objects[planner->next.object_count++];
    if (note && (planner->has_objects || !desc->image || has_tag(note, "image")))
        return read_unnamed(planner, note, object);
    if (!by_flag && (desc->image || takes_image(planner)))
        return read_image(&(note_reader){planner, .at = ""}, &object->shape);
    object->shape =
        (object_shape){desc->points && !desc->mesh ? OBJECT_POINTS : OBJECT_MESH, .mesh = "sphere"};
    return true;
}

static bool apply_flags(scene_planner *planner)
{
    const kn_scene_desc *desc = &planner->scene->desc;
    if (!desc->mesh && !desc->points && !desc->image) return true;
    const object_kind kind = desc->mesh ? OBJECT_MESH : desc->points ? OBJECT_POINTS : OBJECT_IMAGE;
    scene_object *object = kn_scene_first_of(&planner->next, kind);
    if (!object)
        return kn_plan_fail(planner, NOWHERE, "--%s: %s has no %s object", kind_names[kind],
                            desc->path, kind_names[kind]);
    if (kind == OBJECT_IMAGE) return true;
    object->place = NOWHERE;
    object->shape.count = desc->points;
    return snprintf(object->shape.mesh, PATH_SIZE, "%s", desc->mesh ? desc->mesh : "") <
               PATH_SIZE ||
           kn_plan_fail(planner, NOWHERE, "the model's path is too long");
}

bool kn_plan_objects(scene_planner *planner)
{
    size_t most = 1;
    EACH (const kn_note, note, planner->notes, planner->note_count) {
        if (!has_tag(note, "object")) continue;
        planner->has_objects |= read_object(planner, note, &(scene_object){0});
        most++;
    }
    planner->next.objects = kn_allocate(planner->kn, most, sizeof(scene_object));
    if (!planner->next.objects) return kn_plan_failed_call(planner, NOWHERE);
    kn_plan_check_tags(planner);
    if (!add_unnamed(planner)) return false;
    EACH (const kn_note, note, planner->notes, planner->note_count)
        if (has_tag(note, "object") && !kn_plan_excuse(planner, add_object(planner, note)))
            return false;
    return apply_flags(planner);
}
