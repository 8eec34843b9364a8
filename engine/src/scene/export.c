/* A scene's objects, written to files. */
#include "version.h"

#include "common/output.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool export_geometry(kn_scene *scene, const char *path, kn_error *error)
{
    const scene_version *version = &scene->version;
    kn_drawable *drawables = calloc(version->object_count + 1, sizeof *drawables);
    if (!drawables) return kn_set_error(error, "cannot export %s: out of memory", path);
    size_t count = 0;
    EACH (const scene_object, object, version->objects, version->object_count)
        count += kn_scene_drawable(scene, object, &drawables[count]);
    const bool exported =
        count ? kn_export_drawables(scene->engine, drawables, count, path, error)
              : kn_set_error(error,
                             "cannot export %s: %s has no mesh, points or surface; for an "
                             "image, name a .png or .hdr file",
                             path, scene->desc.path);
    free(drawables);
    return exported;
}

static bool check_not_read(const kn_scene *scene, const char *path, kn_error *error)
{
    const char *file = NULL;
    for (size_t i = 0; (file = kn_scene_file(scene, i)); i++)
        if (kn_is_same_file(file, path))
            return kn_set_error(error, "cannot export %s: the scene reads that file", path);
    return true;
}

static bool export_images(kn_scene *scene, const char *path, kn_error *error)
{
    const scene_version *version = &scene->version;
    const char *extension = strrchr(path, '.');
    bool is_first = true;
    EACH (const scene_object, object, version->objects, version->object_count) {
        if (object->shape.kind != OBJECT_IMAGE) continue;
        char own[KN_PATH_SIZE];
        if (snprintf(own, sizeof own, "%.*s%s%s%s", (int)(extension - path), path,
                     is_first ? "" : "-", is_first ? "" : object->name, extension) >= KN_PATH_SIZE)
            return kn_set_error(error, "cannot export %s: the path is too long", path);
        if (!check_not_read(scene, own, error) ||
            !kn_export_image(scene->kn, kn_scene_image_of(object), own, error))
            return false;
        is_first = false;
    }
    return !is_first || kn_set_error(error,
                                     "cannot export %s: %s has no image; for geometry, name an "
                                     ".obj or .ply file",
                                     path, scene->desc.path);
}

bool kn_export_scene(kn_scene *scene, const char *path, kn_error *error)
{
    if (!scene || !path) return kn_set_error(error, "kn_export_scene needs a scene and a path");
    if (kn_has_extension(path, ".png") || kn_has_extension(path, ".hdr"))
        return export_images(scene, path, error);
    return check_not_read(scene, path, error) && export_geometry(scene, path, error);
}
