/* The picture files that a scene reads, as inputs and as textures. */
#include "planner.h"

#include "src/kit/call.h"
#include "state.h"

#include <stdlib.h>

bool kn_scene_pictures_changed(const kn_scene *scene)
{
    EACH (const watched_file, file, scene->watched, scene->watched_count)
        if (!kn_is_unchanged(file->stamp, kn_examine_file(file->path))) return true;
    return false;
}

void kn_scene_drop_picture(kn_scene *scene, scene_picture *picture)
{
    if (--picture->users) return;
    if (picture->gl_texture) scene->engine->gl.DeleteTextures(1, &picture->gl_texture);
    free(picture->contents.pixels);
    kn_free(scene->kn, picture);
}

const scene_input *kn_scene_find_input(const scene_version *version, const char *name)
{
    /* A later one outranks an earlier. */
    for (size_t i = version->input_count; i-- > 0;)
        if (*name && strcmp(version->inputs[i].name, name) == 0) return &version->inputs[i];
    return NULL;
}

static bool watch(scene_planner *planner, const char *path, kn_file_facts stamp)
{
    kn_scene *scene = planner->scene;
    if (kn_reserve_array(scene->kn, &scene->watched, &scene->watched_capacity,
                         scene->watched_count + 1, sizeof *scene->watched) != KN_OK)
        return kn_plan_failed_call(planner, NOWHERE);
    watched_file *file = &scene->watched[scene->watched_count++];
    snprintf(file->path, sizeof file->path, "%s", path);
    file->stamp = stamp;
    return true;
}

/* Without a path, it is one pixel of zeros. */
static scene_picture *load(scene_planner *planner, const scene_picture *wanted, kn_place place)
{
    kn_error error = {"out of memory"};
    scene_picture *picture = kn_allocate(planner->kn, 1, sizeof *picture);
    if (picture) {
        *picture = *wanted;
        if (*wanted->path)
            kn_load_picture(wanted->path, wanted->to_linear, &picture->contents, &error);
        else
            picture->contents = (kn_picture){1, 1, KN_RGBA8, calloc(1, 4)};
        if (picture->contents.pixels) return picture;
    }
    kn_free(planner->kn, picture);
    planner->lacks_picture = true;
    kn_plan_fail(planner, place, "%s", error.text);
    return NULL;
}

scene_picture *kn_plan_add_input(scene_planner *planner, const char *name, const char *path,
                                 bool to_linear, kn_place place)
{
    const scene_version *running = &planner->scene->version;
    scene_picture wanted = {.stamp = kn_examine_file(path), .to_linear = to_linear},
                  *picture = NULL;
    snprintf(wanted.path, sizeof wanted.path, "%s", path);
    if (*path && !watch(planner, path, wanted.stamp)) return NULL;
    EACH (const scene_input, old, running->inputs, running->input_count)
        if (strcmp(old->picture->path, path) == 0 && old->picture->to_linear == to_linear &&
            kn_is_unchanged(old->picture->stamp, wanted.stamp))
            picture = old->picture;
    if (!picture && !(picture = load(planner, &wanted, place))) return NULL;
    scene_input *input = &planner->next.inputs[planner->next.input_count++];
    snprintf(input->name, sizeof input->name, "%s", name);
    input->picture = picture;
    picture->users++;
    return picture;
}

static bool add_assigned(scene_planner *planner, const scene_assignment *set, bool to_linear)
{
    const kn_note note = {"set", set->value, .place = set->place};
    note_reader reader = {planner, &note, set->value, "NAME=FILE"};
    char path[PATH_SIZE];
    return kn_note_path(&reader, path) &&
           kn_plan_add_input(planner, set->name, path, to_linear, set->place);
}

static bool read_input(scene_planner *planner, const kn_note *note)
{
    note_reader reader = {
        planner, note, note->text,
        "a name, then srgb if its colours are to become linear, then a .png, .jpg "
        "or .hdr file"};
    char name[NAME_SIZE], word[NAME_SIZE], path[PATH_SIZE] = "";
    if (!kn_note_word(&reader, name) || !kn_is_plain_name(name)) return kn_note_misused(&reader);
    note_reader after = reader;
    const bool to_linear = kn_note_word(&after, word) && strcmp(word, "srgb") == 0;
    if (to_linear) reader = after;
    if ((*reader.at || !planner->has_objects) &&
        !(kn_note_path(&reader, path) && kn_is_picture_file(path)))
        return kn_note_misused(&reader);
    const scene_assignment *set = kn_plan_assignment(planner, false, name);
    return set ? add_assigned(planner, set, to_linear)
               : kn_plan_add_input(planner, name, path, to_linear, note->place) != NULL;
}

/* Any image that a kernel reads can be given a file, with no @input. */
static bool read_assigned_images(scene_planner *planner, const scene_stage *stage)
{
    for (size_t i = 0; i < stage->wire_count; i++) {
        kn_arg_info arg = {0};
        kn_get_arg_info(planner->kn, stage->kernel, i, &arg);
        if (arg.kind != KN_ARG_IMAGE || kn_scene_find_input(&planner->next, arg.name)) continue;
        const scene_assignment *set = kn_plan_assignment(planner, false, arg.name);
        if (set && !add_assigned(planner, set, false)) return false;
    }
    return true;
}

bool kn_plan_inputs(scene_planner *planner)
{
    scene_version *version = &planner->next;
    planner->scene->watched_count = 0;
    version->inputs = kn_allocate(planner->kn, planner->note_count + planner->assignment_count + 1,
                                  sizeof *version->inputs);
    if (!version->inputs) return kn_plan_failed_call(planner, NOWHERE);
    EACH (const kn_note, note, planner->notes, planner->note_count)
        if (has_tag(note, "input") && !kn_plan_excuse(planner, read_input(planner, note)))
            return false;
    EACH (const scene_stage, stage, version->stages, version->stage_count)
        if (!read_assigned_images(planner, stage)) return false;
    return true;
}

bool kn_plan_texture(scene_planner *planner, const scene_object *object)
{
    scene_picture *picture = object->texture_picture;
    if (!picture || picture->gl_texture) return true;
    const GladGLContext *gl = &planner->scene->engine->gl;
    const kn_picture *contents = &picture->contents;
    GLint largest = 0;
    gl->GetIntegerv(GL_MAX_TEXTURE_SIZE, &largest);
    if (contents->width > (uint32_t)largest || contents->height > (uint32_t)largest)
        return kn_plan_fail(planner, object->place, "%s is %ux%u, and GL takes at most %d a side",
                            picture->path, contents->width, contents->height, largest);
    const bool is_float = contents->format == KN_RGBA32F;
    gl->GenTextures(1, &picture->gl_texture);
    gl->BindTexture(GL_TEXTURE_2D, picture->gl_texture);
    gl->TexImage2D(GL_TEXTURE_2D, 0, is_float ? GL_RGBA16F : GL_SRGB8_ALPHA8,
                   (GLsizei)contents->width, (GLsizei)contents->height, 0, GL_RGBA,
                   is_float                        ? GL_FLOAT
                   : contents->format == KN_RGBA16 ? GL_UNSIGNED_SHORT
                                                   : GL_UNSIGNED_BYTE,
                   contents->pixels);
    gl->GenerateMipmap(GL_TEXTURE_2D);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    gl->BindTexture(GL_TEXTURE_2D, 0);
    return true;
}
