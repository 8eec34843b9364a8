/* The files that a model names, and its textures' images. */
#include "common/path.h"
#include "importer.h"

#include <limits.h>
#include <stb_image.h>
#include <stdlib.h>
#include <string.h>

enum { LARGEST_IMAGE = 1 << 28 }; /* pixels */

/* Names come with Windows's slashes. */
static bool is_there(const char *folder, int folder_size, const char *name, char path[KN_PATH_SIZE])
{
    snprintf(path, KN_PATH_SIZE, "%.*s%s", folder_size, folder, name);
    for (char *c = path + strnlen(path, (size_t)folder_size); *c; c++)
        if (*c == '\\') *c = '/';
    return kn_examine_file(path).kind == KN_REGULAR_FILE;
}

/* A path from the author's machine often fails where the file lies beside the model. */
bool kn_find_side_file(kn_importer *in, const char *named_by, const char *name,
                       char path[KN_PATH_SIZE])
{
    const char *const neighbours[] = {named_by, in->path};
    for (size_t i = 0; i < 2; i++) {
        const int folder = (int)kn_folder_size(neighbours[i]);
        const bool is_absolute = name[0] == '/' || (name[0] && name[1] == ':');
        if (is_there(neighbours[i], is_absolute ? 0 : folder, name, path) ||
            is_there(neighbours[i], folder, name, path) ||
            is_there(neighbours[i], folder, kn_base_name(name), path))
            return kn_add_model_file(in->data, path) || kn_refuse(in, "out of memory");
    }
    path[0] = '\0';
    return true;
}

static bool go_without(kn_importer *in, const char *name, const char *reason)
{
    kn_warn_of(in, "drawn without its texture '%s', which is %s", name, reason);
    return true;
}

bool kn_decode_image(kn_importer *in, const char *name, const void *bytes, size_t size,
                     size_t *image)
{
    static const char unknown[] = "not an image that Knead reads";
    *image = 0;
    int width = 0, height = 0;
    if (size > INT_MAX || !stbi_info_from_memory(bytes, (int)size, &width, &height, NULL))
        return go_without(in, name, unknown);
    if (llabs((long long)width * height) > LARGEST_IMAGE) return go_without(in, name, "too large");
    uint8_t *pixels = stbi_load_from_memory(bytes, (int)size, &width, &height, NULL, 4);
    if (!pixels) return go_without(in, name, unknown);
    kn_flip_rows(pixels, 4 * (size_t)width, (size_t)height);

    kn_model_image *added = KN_APPEND(in, in->image_paths, 1) ? KN_APPEND(in, in->images, 1) : NULL;
    if (!added) {
        free(pixels);
        return false;
    }
    *added = (kn_model_image){pixels, (uint32_t)width, (uint32_t)height};
    *image = in->images.count;
    return true;
}

bool kn_load_image(kn_importer *in, const char *named_by, const char *name, size_t *image)
{
    char path[KN_PATH_SIZE];
    if (!kn_find_side_file(in, named_by, name, path)) return false;
    for (*image = in->image_paths.count; *image; --*image) {
        const char *loaded = in->image_paths.items[*image - 1];
        if (loaded && strcmp(loaded, path) == 0) return true;
    }
    kn_bytes file;
    if (!*path) return go_without(in, name, "missing");
    if (!kn_read_whole_file(path, true, &file, NULL)) return go_without(in, name, "unreadable");
    const bool decoded = kn_decode_image(in, name, file.data, file.size, image);
    free(file.data);
    /* Without its path, an image is only loaded again. */
    if (*image) in->image_paths.items[*image - 1] = strdup(path);
    return decoded;
}
