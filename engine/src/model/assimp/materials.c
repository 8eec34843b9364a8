/* Base colours and their textures, embedded or beside the model. */
#include "assimp.h"
#include "common/path.h"
#include "common/srgb.h"

#include <assimp/material.h>
#include <stdlib.h>

/* The scene's count of textures if it holds none of that name. */
static size_t find_embedded(const struct aiScene *scene, const char *name)
{
    for (size_t i = 0; i < scene->mNumTextures; i++)
        if (name[0] == '*'
                ? strtoul(name + 1, NULL, 10) == i
                : !strcmp(kn_base_name(scene->mTextures[i]->mFilename.data), kn_base_name(name)))
            return i;
    return scene->mNumTextures;
}

static bool find_texture(const struct aiMaterial *material, unsigned kind, unsigned index,
                         struct aiString *name)
{
    return aiGetMaterialString(material, _AI_MATKEY_TEXTURE_BASE, kind, index, name) ==
           aiReturn_SUCCESS;
}

/* Those that Knead does not draw are still files of the user's model. */
static bool list_other_textures(const kn_assimp_reader *from, const struct aiMaterial *material,
                                const char *drawn)
{
    for (size_t i = 0; i < material->mNumProperties; i++) {
        const struct aiMaterialProperty *property = material->mProperties[i];
        struct aiString name;
        char path[KN_PATH_SIZE];
        if (strcmp(property->mKey.data, _AI_MATKEY_TEXTURE_BASE) != 0 ||
            !find_texture(material, property->mSemantic, property->mIndex, &name) ||
            strcmp(name.data, drawn) == 0)
            continue;
        kn_warn_of(from->in, "the texture '%s' is left out, since it is not a base colour",
                   kn_base_name(name.data));
        if (find_embedded(from->scene, name.data) == from->scene->mNumTextures &&
            !kn_find_side_file(from->in, from->in->path, name.data, path))
            return false;
    }
    return true;
}

/* `decoded` has each embedded texture's image so far. In these formats an embedded texture is
 * always an image file, of mWidth bytes. */
static bool load_texture(const kn_assimp_reader *from, const char *name, size_t *decoded,
                         size_t *image)
{
    const size_t index = find_embedded(from->scene, name);
    if (index == from->scene->mNumTextures)
        return kn_load_image(from->in, from->in->path, name, image);
    const struct aiTexture *texture = from->scene->mTextures[index];
    if (!decoded[index] &&
        !kn_decode_image(from->in, name, texture->pcData, texture->mWidth, &decoded[index]))
        return false;
    *image = decoded[index];
    return true;
}

static bool is_made_up(const struct aiMaterial *material)
{
    struct aiString name;
    return aiGetMaterialString(material, AI_MATKEY_NAME, &name) == aiReturn_SUCCESS &&
           strcmp(name.data, AI_DEFAULT_MATERIAL_NAME) == 0;
}

static bool read_material(const kn_assimp_reader *from, const struct aiMaterial *given,
                          size_t *decoded, size_t *number)
{
    struct aiString name = {0};
    size_t image = 0;
    const bool textured = find_texture(given, aiTextureType_BASE_COLOR, 0, &name) ||
                          find_texture(given, aiTextureType_DIFFUSE, 0, &name);
    if ((textured && !load_texture(from, name.data, decoded, &image)) ||
        !list_other_textures(from, given, name.data))
        return false;
    if (!image && is_made_up(given)) return true;
    kn_material_data *material = kn_add_material(from->in);
    if (!material) return false;
    *number = from->in->materials.count;
    material->maps[KN_COLOR_MAP].image = image;

    /* The colour is not meant to tint the texture. */
    struct aiColor4D color = {1, 1, 1, 1};
    if (!image) aiGetMaterialColor(given, AI_MATKEY_COLOR_DIFFUSE, &color);
    memcpy(material->material.color, &color, sizeof color);
    for (size_t i = 0; !from->is_fbx && i < 3; i++)
        material->material.color[i] = kn_linear_to_srgb(material->material.color[i]);

    float opacity = 1;
    struct aiColor4D glow = {0};
    aiGetMaterialFloatArray(given, AI_MATKEY_OPACITY, &opacity, NULL);
    aiGetMaterialColor(given, AI_MATKEY_COLOR_EMISSIVE, &glow);
    if (opacity > 0 && opacity < 1) kn_warn_of(from->in, "its materials' transparency is left out");
    if (glow.r + glow.g + glow.b > 0) kn_warn_of(from->in, "its materials' emission is left out");
    return true;
}

bool kn_read_assimp_materials(const kn_assimp_reader *from, size_t *numbers)
{
    size_t *decoded = calloc(from->scene->mNumTextures + 1, sizeof *decoded);
    if (!decoded) return kn_refuse(from->in, "out of memory");
    bool read = true;
    for (size_t i = 0; read && i < from->scene->mNumMaterials; i++)
        read = read_material(from, from->scene->mMaterials[i], decoded, &numbers[i]);
    free(decoded);
    return read;
}
