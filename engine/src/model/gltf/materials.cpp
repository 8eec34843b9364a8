/* What Knead draws of a glTF material: colour, emission, normal map and alpha mode. */
#include "common/srgb.h"
#include "reader.hpp"

#include <algorithm>

using tinygltf::Value;
using reader = kn_gltf_reader;

static float number_or(const Value &value, float absent)
{
    return value.IsNumber() ? float(value.GetNumberAsDouble()) : absent;
}

static float lane_or(const Value &list, size_t lane, float absent)
{
    return lane < list.ArrayLen() ? number_or(list.Get<Value::Array>()[lane], absent) : absent;
}

namespace
{
struct texture_use {
    int texture, uv_set;
    const Value *transform; /* of KHR_texture_transform */
};
} // namespace

template <typename Info> static texture_use use_of(const Info &info)
{
    return {info.index, info.texCoord, &reader::member(info.extensions, "KHR_texture_transform")};
}

/* glTF's v runs down the image, and Knead's up. */
static kn_uv_mapping mapping_of(const texture_use &use)
{
    const Value &offset = reader::member(*use.transform, "offset");
    const Value &scale = reader::member(*use.transform, "scale");
    const float angle = number_or(reader::member(*use.transform, "rotation"), 0);
    const float across = lane_or(scale, 0, 1), down = lane_or(scale, 1, 1);
    return {reader::whole_number(reader::member(*use.transform, "texCoord"), use.uv_set),
            {across * std::cos(angle), down * std::sin(angle), lane_or(offset, 0, 0),
             across * std::sin(angle), -down * std::cos(angle), 1 - lane_or(offset, 1, 0)}};
}

/* Anything but one of those gets the default. */
static uint16_t one_of(int given, std::initializer_list<int> allowed)
{
    return std::find(allowed.begin(), allowed.end(), given) == allowed.end() ? 0 : uint16_t(given);
}

static kn_sampler read_sampler(const tinygltf::Sampler &given)
{
    enum {
        CLAMP = TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE,
        MIRROR = TINYGLTF_TEXTURE_WRAP_MIRRORED_REPEAT,
        NEAREST = TINYGLTF_TEXTURE_FILTER_NEAREST
    };
    return {one_of(given.wrapS, {CLAMP, MIRROR}), one_of(given.wrapT, {CLAMP, MIRROR}),
            one_of(given.minFilter, {NEAREST, TINYGLTF_TEXTURE_FILTER_LINEAR,
                                     TINYGLTF_TEXTURE_FILTER_NEAREST_MIPMAP_NEAREST,
                                     TINYGLTF_TEXTURE_FILTER_LINEAR_MIPMAP_NEAREST,
                                     TINYGLTF_TEXTURE_FILTER_NEAREST_MIPMAP_LINEAR}),
            one_of(given.magFilter, {NEAREST})};
}

static size_t load_image(const reader &from, int index)
{
    const size_t checked = from.place(index, from.file->images.count, "image");
    kn_gltf_image &image = from.file->images.items[checked];
    if (!image.is_loaded) {
        char name[32];
        snprintf(name, sizeof name, "image %d", index);
        reader::require(
            image.file
                ? kn_load_image(from.in, from.in->path, image.file, &image.number)
                : kn_decode_image(from.in, name, image.held.bytes, image.held.size, &image.number));
    }
    image.is_loaded = true;
    return image.number;
}

/* A texture with no source has its image in an extension, which has had its warning. */
static kn_texture_map read_map(const reader &from, const texture_use &use, const char *kind,
                               std::vector<kn_uv_mapping> &mappings)
{
    if (use.texture < 0) return {};
    const tinygltf::Texture &texture = from.at(from.model.textures, use.texture, "texture");
    const kn_uv_mapping mapping = mapping_of(use);
    size_t set = 0;
    while (set < mappings.size() &&
           (mappings[set].set != mapping.set || mappings[set].matrix != mapping.matrix))
        set++;
    if (set == 2) {
        kn_warn_of(from.in, "a %s texture is left out: it needs a third set of UVs", kind);
        return {};
    }
    if (set == mappings.size()) mappings.push_back(mapping);
    if (texture.source < 0) return {};
    kn_texture_map map = {load_image(from, texture.source), {}, set == 1};
    if (texture.sampler >= 0)
        map.sampler = read_sampler(from.at(from.model.samplers, texture.sampler, "sampler"));
    return map;
}

/* The older specular-glossiness model keeps its colour in an extension. */
static texture_use read_color(const tinygltf::Material &given, float color[4])
{
    const auto &base = given.pbrMetallicRoughness;
    const Value &older = reader::member(given.extensions, "KHR_materials_pbrSpecularGlossiness");
    for (size_t i = 0; i < 4; i++) {
        const float linear = older.IsObject()
                                 ? lane_or(reader::member(older, "diffuseFactor"), i, 1)
                                 : float(base.baseColorFactor.at(i));
        color[i] = i < 3 ? kn_linear_to_srgb(linear) : linear;
    }
    if (!older.IsObject()) return use_of(base.baseColorTexture);
    const Value &info = reader::member(older, "diffuseTexture");
    return {reader::whole_number(reader::member(info, "index"), -1),
            reader::whole_number(reader::member(info, "texCoord"), 0),
            &reader::member(reader::member(info, "extensions"), "KHR_texture_transform")};
}

static void read_material(const reader &from, const tinygltf::Material &given,
                          kn_material_data &material, std::vector<kn_uv_mapping> &mappings)
{
    const texture_use color = read_color(given, material.material.color);
    material.maps[KN_COLOR_MAP] = read_map(from, color, "colour", mappings);
    material.blended = given.alphaMode == "BLEND";
    if (material.blended) material.material.alpha_cutoff = 0.5f;
    if (given.alphaMode == "MASK") material.material.alpha_cutoff = float(given.alphaCutoff);
    material.unlit = given.extensions.count("KHR_materials_unlit");
    if (material.unlit) return;

    material.maps[KN_EMISSION_MAP] =
        read_map(from, use_of(given.emissiveTexture), "glow", mappings);
    material.maps[KN_NORMAL_MAP] = read_map(from, use_of(given.normalTexture), "normal", mappings);
    material.normal_scale = float(given.normalTexture.scale);
    const Value &extension = reader::member(given.extensions, "KHR_materials_emissive_strength");
    const float strength = number_or(reader::member(extension, "emissiveStrength"), 1);
    /* Without its texture, all of the surface would glow. */
    const bool glows = given.emissiveTexture.index < 0 || material.maps[KN_EMISSION_MAP].image;
    for (size_t i = 0; glows && i < 3 && i < given.emissiveFactor.size(); i++)
        material.emission[i] = strength * float(given.emissiveFactor[i]);

    if (given.pbrMetallicRoughness.metallicRoughnessTexture.index >= 0)
        kn_warn_of(from.in, "its metallic-roughness textures are left out");
    if (given.occlusionTexture.index >= 0)
        kn_warn_of(from.in, "its occlusion textures are left out");
}

const kn_gltf_material *kn_use_gltf_material(kn_gltf_reader &from, int index)
{
    kn_gltf_material &used = from.materials[index];
    if (index == -1 || used.number) return &used;
    const tinygltf::Material &given = from.at(from.model.materials, index, "material");
    kn_material_data *material = kn_add_material(from.in);
    reader::require(material);
    used.number = from.in->materials.count;
    read_material(from, given, *material, used.mappings);
    return &used;
}
