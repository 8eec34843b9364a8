/* Loading a scene, and freeing it. */
#include "version.h"

#include <string.h>

static const char *copy_text(kn_context *kn, const char *text, bool *ok)
{
    char *copy = text ? kn_allocate(kn, strlen(text) + 1, 1) : NULL;
    if (copy) memcpy(copy, text, strlen(text) + 1);
    *ok &= copy || !text;
    return copy;
}

/* The copy is never NULL, so that planning need not ask. */
static const char *const *copy_list(kn_context *kn, const char *const *list, bool *ok)
{
    size_t count = 0;
    while (list && list[count]) count++;
    const char **copy = kn_allocate(kn, count + 1, sizeof *copy);
    *ok &= copy != NULL;
    for (size_t i = 0; *ok && i < count; i++) copy[i] = copy_text(kn, list[i], ok);
    return copy;
}

static void free_list(kn_context *kn, const char *const *list)
{
    for (size_t i = 0; list && list[i]; i++) kn_free(kn, (void *)list[i]);
    kn_free(kn, (void *)list);
}

static bool keep_desc(kn_scene *scene, const kn_scene_desc *desc)
{
    bool ok = true;
    scene->desc = (kn_scene_desc){.points = desc->points,
                                  .image = desc->image,
                                  .width = desc->width ? desc->width : 1280,
                                  .height = desc->height ? desc->height : 720,
                                  .launch_2d = desc->launch_2d};
    scene->desc.path = copy_text(scene->kn, desc->path ? desc->path : "scene", &ok);
    scene->desc.mesh = copy_text(scene->kn, desc->mesh, &ok);
    scene->desc.draw = copy_text(scene->kn, desc->draw, &ok);
    scene->desc.clip = copy_text(scene->kn, desc->clip, &ok);
    scene->desc.kernels = copy_list(scene->kn, desc->kernels, &ok);
    scene->desc.binds = copy_list(scene->kn, desc->binds, &ok);
    scene->desc.sets = copy_list(scene->kn, desc->sets, &ok);
    return ok;
}

static bool load_program(kn_scene *scene, const kn_scene_desc *desc)
{
    size_t count = 0;
    while (desc->defines && desc->defines[count]) count++;
    const char **defines = kn_allocate(scene->kn, count + 2, sizeof *defines);
    if (!defines) return false;
    for (size_t i = 0; i < count; i++) defines[i] = desc->defines[i];
    kn_device_info device = {0};
    kn_get_device_info(scene->kn, &device);
    if (device.type == KN_DEVICE_CPU) defines[count] = "KN_CPU";

    scene->program =
        kn_load_program(scene->kn, &(kn_program_desc){.path = scene->desc.path,
                                                      .source = desc->source,
                                                      .defines = defines,
                                                      .include_dirs = desc->include_dirs,
                                                      .review_reloads = true});
    kn_free(scene->kn, (void *)defines);
    return scene->program.id != 0;
}

static bool open_scene(kn_scene *scene, const kn_scene_desc *desc)
{
    if (!keep_desc(scene, desc) || !load_program(scene, desc))
        return kn_set_error(&scene->error, "%s", kn_last_error(scene->kn));
    return kn_scene_start(scene, desc->wait_if_broken);
}

static kn_scene *load(kn_engine *engine, kn_context *kn, const kn_scene_desc *given,
                      size_t desc_size, kn_error *error)
{
    kn_scene_desc desc;
    kn_copy_struct(&desc, sizeof desc, given, desc_size);
    if (!kn || !(desc.path || desc.source)) {
        kn_set_error(error, "a scene needs a context, and a path or a source");
        return NULL;
    }
    kn_scene *scene = kn_allocate(kn, 1, sizeof *scene);
    if (!scene) {
        kn_set_error(error, "%s", kn_last_error(kn));
        return NULL;
    }
    desc.wait_if_broken &= engine != NULL;
    scene->engine = engine;
    scene->kn = kn;
    if (open_scene(scene, &desc)) return scene;
    kn_set_error(error, "%s", scene->error.text);
    kn_free_scene(scene);
    return NULL;
}

kn_scene *kn_load_scene_sized(kn_engine *engine, kn_context *kn, const kn_scene_desc *desc,
                              size_t desc_size, kn_error *error)
{
    if (engine) return load(engine, kn, desc, desc_size, error);
    kn_set_error(error, "kn_load_scene needs an engine");
    return NULL;
}

bool kn_check_scene_sized(kn_context *kn, const kn_scene_desc *desc, size_t desc_size,
                          kn_error *error)
{
    kn_scene *scene = load(NULL, kn, desc, desc_size, error);
    const bool is_sound = scene != NULL;
    kn_free_scene(scene);
    return is_sound;
}

void kn_free_scene(kn_scene *scene)
{
    if (!scene) return;
    kn_context *kn = scene->kn;
    kn_scene_drop_snapshot(scene);
    kn_scene_release(scene, &scene->version, &(scene_version){0});
    if (scene->program.id) kn_destroy_program(kn, scene->program);
    kn_free(kn, (void *)scene->desc.path);
    kn_free(kn, (void *)scene->desc.mesh);
    kn_free(kn, (void *)scene->desc.draw);
    kn_free(kn, (void *)scene->desc.clip);
    kn_free(kn, scene->watched);
    free_list(kn, scene->desc.kernels);
    free_list(kn, scene->desc.binds);
    free_list(kn, scene->desc.sets);
    kn_free(kn, scene);
}

const kn_scene_info *kn_get_scene_info(const kn_scene *scene)
{
    return scene ? &scene->info : NULL;
}

const char *kn_scene_file(const kn_scene *scene, size_t index)
{
    if (!scene) return NULL;
    if (index < scene->watched_count) return scene->watched[index].path;
    index -= scene->watched_count;
    EACH (const scene_input, input, scene->version.inputs, scene->version.input_count)
        if (*input->picture->path && index-- == 0) return input->picture->path;
    EACH (const scene_object, object, scene->version.objects, scene->version.object_count) {
        const char *file = NULL;
        for (size_t i = 0; object->mesh && (file = kn_model_file(object->mesh->loaded, i)); i++)
            if (index-- == 0) return file;
    }
    return NULL;
}
