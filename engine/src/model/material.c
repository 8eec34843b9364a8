/* Base colours and their textures, embedded or beside the model. */
#include "model.h"

#include <assimp/material.h>
#include <assimp/scene.h>
#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stb_image.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

float kn_linear_to_srgb(float linear)
{
    return linear < 0.0031308f ? 12.92f * linear : 1.055f * powf(linear, 1 / 2.4f) - 0.055f;
}

static bool find_texture_name(const struct aiMaterial *material, struct aiString *name)
{
    return aiGetMaterialString(material, _AI_MATKEY_TEXTURE_BASE, aiTextureType_BASE_COLOR, 0,
                               name) == aiReturn_SUCCESS ||
           aiGetMaterialString(material, _AI_MATKEY_TEXTURE_BASE, aiTextureType_DIFFUSE, 0, name) ==
               aiReturn_SUCCESS;
}

static const char *base_name(const char *path)
{
    const char *base = path;
    for (const char *c = path; *c; c++)
        if (*c == '/' || *c == '\\') base = c + 1;
    return base;
}

static const struct aiTexture *find_embedded(const struct aiScene *scene, const char *name)
{
    if (name[0] == '*') {
        const unsigned long index = strtoul(name + 1, NULL, 10);
        return index < scene->mNumTextures ? scene->mTextures[index] : NULL;
    }
    for (size_t i = 0; i < scene->mNumTextures; i++)
        if (!strcmp(base_name(scene->mTextures[i]->mFilename.data), base_name(name)))
            return scene->mTextures[i];
    return NULL;
}

/* Names come with Windows's slashes, and in glTF with a URI's escapes. */
static void clean_name(char *name, bool is_uri)
{
    char *to = name;
    for (const char *from = name; *from; from++) {
        char c = *from;
        if (is_uri && c == '%' && isxdigit((uint8_t)from[1]) && isxdigit((uint8_t)from[2])) {
            c = (char)strtol((const char[]){from[1], from[2], '\0'}, NULL, 16);
            from += 2;
        }
        if (c == '\\') c = '/';
        *to++ = c;
    }
    *to = '\0';
}

/* A path from the author's machine often fails where the file lies beside the model. */
static bool find_external(const char *model_path, const char *name, char path[KN_PATH_SIZE])
{
    const char *slash = strrchr(model_path, '/');
    const int folder = slash ? (int)(slash + 1 - model_path) : 0;
    snprintf(path, KN_PATH_SIZE, "%.*s%s", name[0] == '/' ? 0 : folder, model_path, name);
    if (access(path, R_OK) == 0) return true;
    snprintf(path, KN_PATH_SIZE, "%.*s%s", folder, model_path, base_name(name));
    return access(path, R_OK) == 0;
}

/* Those that Knead does not draw, such as normal maps, are still part of the user's model. */
static bool list_textures(kn_model_data *data, const struct aiScene *scene,
                          const struct aiMaterial *material, const char *model_path, bool is_gltf)
{
    for (size_t i = 0; i < material->mNumProperties; i++) {
        const struct aiMaterialProperty *property = material->mProperties[i];
        struct aiString name;
        char path[KN_PATH_SIZE];
        if (strcmp(property->mKey.data, _AI_MATKEY_TEXTURE_BASE) != 0 ||
            aiGetMaterialString(material, _AI_MATKEY_TEXTURE_BASE, property->mSemantic,
                                property->mIndex, &name) != aiReturn_SUCCESS ||
            find_embedded(scene, name.data))
            continue;
        clean_name(name.data, is_gltf);
        if (find_external(model_path, name.data, path) && !kn_add_model_file(data, path))
            return false;
    }
    return true;
}

static void decode(kn_material_data *to, const void *bytes, size_t size)
{
    int width = 0, height = 0;
    if (size <= INT_MAX)
        to->pixels = stbi_load_from_memory(bytes, (int)size, &width, &height, NULL, 4);
    if (!to->pixels) return;
    kn_flip_rows(to->pixels, 4 * (size_t)width, (size_t)height);
    to->material.texture = to->pixels;
    to->material.texture_width = (uint32_t)width;
    to->material.texture_height = (uint32_t)height;
}

static bool share_texture(kn_model_data *data, const struct aiScene *scene, size_t index,
                          const char *name)
{
    struct aiString other;
    for (size_t i = 0; i < index; i++)
        if (data->materials[i].pixels && find_texture_name(scene->mMaterials[i], &other) &&
            !strcmp(other.data, name)) {
            data->materials[index].material = data->materials[i].material;
            data->materials[index].owner = i;
            return true;
        }
    return false;
}

static void load_texture(kn_model_data *data, const struct aiScene *scene, size_t index,
                         const char *path, const kn_model_format *format)
{
    struct aiString name;
    if (!find_texture_name(scene->mMaterials[index], &name) ||
        share_texture(data, scene, index, name.data))
        return;
    kn_material_data *to = &data->materials[index];
    const struct aiTexture *embedded = find_embedded(scene, name.data);
    clean_name(name.data, format->is_gltf);
    kn_bytes bytes = {0};
    char found[KN_PATH_SIZE];
    /* In these formats an embedded texture is always an image file, of mWidth bytes. */
    if (embedded)
        decode(to, embedded->pcData, embedded->mWidth);
    else if (find_external(path, name.data, found) && kn_read_whole_file(found, true, &bytes, NULL))
        decode(to, bytes.data, bytes.size);
    if (!to->pixels)
        kn_set_error(&data->warning, "%s: drawn without its texture '%s', which is %s", path,
                     name.data,
                     embedded || bytes.data ? "not an image that Knead reads" : "missing");
    free(bytes.data);
}

static bool string_is(const struct aiMaterial *material, const char *key, const char *value)
{
    struct aiString found;
    return aiGetMaterialString(material, key, 0, 0, &found) == aiReturn_SUCCESS &&
           !strcmp(found.data, value);
}

static void read_color(kn_material *to, const struct aiMaterial *from, bool is_gltf)
{
    /* Only glTF means its colour to tint the texture. */
    struct aiColor4D color = {1, 1, 1, 1};
    if (is_gltf || !to->texture) aiGetMaterialColor(from, AI_MATKEY_COLOR_DIFFUSE, &color);
    memcpy(to->color, &color, sizeof to->color);
    to->alpha_cutoff = 0;
    if (!is_gltf) return;
    for (size_t i = 0; i < 3; i++) to->color[i] = kn_linear_to_srgb(to->color[i]);
    if (!string_is(from, "$mat.gltf.alphaMode", "OPAQUE"))
        aiGetMaterialFloatArray(from, "$mat.gltf.alphaCutoff", 0, 0, &to->alpha_cutoff, NULL);
}

bool kn_import_materials(kn_model_data *data, const struct aiScene *scene, const char *path,
                         const kn_model_format *format)
{
    if (!scene->mNumMaterials) return true;
    data->materials = calloc(scene->mNumMaterials, sizeof *data->materials);
    if (!data->materials) return false;
    data->material_count = scene->mNumMaterials;
    for (size_t i = 0; i < data->material_count; i++) {
        kn_material_data *to = &data->materials[i];
        to->owner = i;
        if (!list_textures(data, scene, scene->mMaterials[i], path, format->is_gltf)) return false;
        load_texture(data, scene, i, path, format);
        read_color(&to->material, scene->mMaterials[i], format->is_gltf);

        /* Assimp appends a material for the meshes that have none. */
        const bool made_up = format->is_gltf ? i == data->material_count - 1
                                             : string_is(scene->mMaterials[i], "?mat.name",
                                                         AI_DEFAULT_MATERIAL_NAME);
        to->authored = to->material.texture || (format->has_materials && !made_up);
    }
    return true;
}
