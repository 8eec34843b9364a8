/* The comments that say more of an object, or of how the scene is seen. A reader changes nothing
 * unless it succeeds, since its comment may turn out to be prose. */
#include "planner.h"

enum { MOST_FINE_TRIANGLES = 1 << 24 };

static const char *const ways[] = {"",       "points", "sprites", "splat",
                                   "glossy", "pixels", "none",    NULL};

static scene_object *take_object(note_reader *reader, object_kind kind, const char *what)
{
    scene_object *object = kn_note_object(reader);
    if (!object || object->shape.kind == kind) return object;
    kn_plan_fail(reader->planner, reader->note->place, "@%s is for %s, which '%s' is not",
                 reader->note->tag, what, *object->name ? object->name : "this scene's object");
    return NULL;
}

static bool read_texture(note_reader *reader)
{
    scene_planner *planner = reader->planner;
    scene_object *mesh = take_object(reader, OBJECT_MESH, "a mesh");
    if (!mesh) return false;
    scene_object *image = *reader->at ? kn_scene_find_object(&planner->next, reader->at) : NULL;
    const scene_input *input = kn_scene_find_input(&planner->next, reader->at);
    scene_picture *picture = input ? input->picture : NULL;
    char path[PATH_SIZE];
    if (image && (image->shape.kind != OBJECT_IMAGE || kn_holds_integers(image->shape.format)))
        return kn_plan_fail(planner, reader->note->place,
                            "'%s' is no texture: that takes an image that does not hold integers",
                            image->name);
    if (!image && !picture) {
        if (!kn_note_path(reader, path) || !kn_is_picture_file(path))
            return kn_note_misused(reader);
        if (!(picture = kn_plan_add_input(planner, "", path, false, reader->note->place)))
            return false;
    }
    mesh->texture_image = image;
    mesh->texture_picture = image ? NULL : picture;
    if (image) image->is_part = true;
    return true;
}

static bool read_instance(note_reader *reader)
{
    scene_object *mesh = take_object(reader, OBJECT_MESH, "a mesh and then points");
    scene_object *points =
        mesh ? take_object(reader, OBJECT_POINTS, "a mesh and then points") : NULL;
    if (!points || !kn_note_end(reader)) return false;
    mesh->copied_at = points;
    points->is_part = true;
    return true;
}

static bool read_clip(note_reader *reader)
{
    scene_object *mesh = take_object(reader, OBJECT_MESH, "a mesh");
    if (!mesh) return false;
    mesh->plays = true;
    mesh->clip_name = reader->at;
    mesh->clip_place = reader->note->place;
    return true;
}

static bool read_subdivide(note_reader *reader)
{
    uint64_t triangles = 0;
    scene_object *mesh = take_object(reader, OBJECT_MESH, "a mesh");
    if (!mesh || !kn_note_count(reader, MOST_FINE_TRIANGLES, &triangles) || !kn_note_end(reader))
        return false;
    mesh->shape.fine_triangles = (size_t)triangles;
    return true;
}

static bool read_neighbours(note_reader *reader)
{
    float radius = 0;
    scene_object *object = kn_note_object(reader);
    if (!object) return false;
    if (!kn_note_numbers(reader, &radius, 1) || radius < 1e-30f || *reader->at)
        return kn_note_misused(reader);
    object->radius = radius;
    return true;
}

static bool read_stage(note_reader *reader)
{
    return kn_note_end(reader) && (reader->planner->next.on_stage = true);
}

static bool read_bounds(note_reader *reader)
{
    float box[6];
    if (kn_note_numbers(reader, box, 6) != 6 || *reader->at || box[0] > box[3] || box[1] > box[4] ||
        box[2] > box[5])
        return kn_note_misused(reader);
    memcpy(reader->planner->next.bounds, box, sizeof box);
    return reader->planner->next.has_bounds = true;
}

static bool read_camera(note_reader *reader)
{
    float numbers[6] = {0};
    const size_t count = kn_note_numbers(reader, numbers, 6);
    if ((count != 2 && count != 3 && count != 6) || *reader->at || (count > 2 && numbers[2] <= 0))
        return kn_note_misused(reader);
    memcpy(reader->planner->next.camera, numbers, sizeof numbers);
    reader->planner->next.camera_count = count;
    return true;
}

static bool set_way(scene_planner *planner, scene_object *object, const char *text, kn_place place)
{
    const size_t way = kn_scene_find_name(ways, text);
    if (!*text || !ways[way])
        return kn_plan_fail(
            planner, place,
            "@draw takes points, sprites or splat, or else glossy, pixels or none, not '%s'", text);
    object->draw = (scene_draw)way;
    return true;
}

static bool read_draw(note_reader *reader)
{
    scene_object *object = kn_note_object(reader);
    return object && set_way(reader->planner, object, reader->at, reader->note->place);
}

static const struct {
    const char *tag;
    bool (*read)(note_reader *reader);
    const char *usage;
} readers[] = {
    {"texture", read_texture,
     "a mesh, then an image object, an input, or a .png, .jpg or .hdr file"},
    {"instance", read_instance, "a mesh and then points"},
    {"clip", read_clip, "a mesh and a clip's name"},
    {"subdivide", read_subdivide, "a mesh and a number of triangles, up to 16777216"},
    {"neighbours", read_neighbours, "an object and a distance above 0"},
    {"stage", read_stage, "nothing"},
    {"bounds", read_bounds, "the least x, y, z and then the greatest"},
    {"camera", read_camera, "YAW, PITCH in degrees, then perhaps DISTANCE, then perhaps X, Y, Z"}};

/* A flag goes to the unnamed object, else to the first that it suits. */
static scene_object *flag_target(const scene_version *version, object_kind best)
{
    scene_object *object = kn_scene_usual_object(version);
    if (!object) object = kn_scene_first_of(version, best);
    if (!object) object = kn_scene_first_of(version, OBJECT_MESH);
    return object ? object : version->objects;
}

static bool read_ways(scene_planner *planner)
{
    const char *flag = planner->scene->desc.draw;
    const kn_note *only = NULL;
    if (!planner->has_objects && !flag &&
        !kn_plan_pick_note(planner, (const char *const[]){"draw", NULL}, &only))
        return false;
    EACH (const kn_note, note, planner->notes, planner->note_count)
        if (has_tag(note, "draw") && (planner->has_objects || note == only) &&
            !read_draw(&(note_reader){planner, note, .at = note->text}))
            return false;
    return !flag || set_way(planner, flag_target(&planner->next, OBJECT_POINTS), flag, NOWHERE);
}

static bool apply_clip_flag(scene_planner *planner)
{
    const kn_scene_desc *desc = &planner->scene->desc;
    scene_object *mesh = kn_scene_first_of(&planner->next, OBJECT_MESH);
    if (!desc->clip) return true;
    if (!mesh) return kn_plan_fail(planner, NOWHERE, "--clip: %s has no mesh", desc->path);
    mesh->plays = true;
    mesh->clip_name = desc->clip;
    mesh->clip_place = NOWHERE;
    return true;
}

bool kn_plan_object_notes(scene_planner *planner)
{
    EACH (const kn_note, note, planner->notes, planner->note_count)
        for (size_t i = 0; i < sizeof readers / sizeof *readers; i++) {
            note_reader reader = {planner, note, note->text, readers[i].usage};
            if (has_tag(note, readers[i].tag) && !kn_plan_excuse(planner, readers[i].read(&reader)))
                return false;
        }
    return read_ways(planner) && apply_clip_flag(planner);
}
