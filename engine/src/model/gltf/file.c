/* Opens a .gltf or .glb file, and checks its version and its extensions. */
#include "../formats/text.h"
#include "buffers.h"

#include <stdlib.h>

enum { GLB_HEADER = 12, CHUNK_HEADER = 8 };

static bool leave_to_assimp(kn_importer *in)
{
    in->needs_assimp = true;
    return false;
}

/* Chunks of other types are for extensions. */
static bool split_glb(kn_importer *in, kn_gltf_view *json, kn_gltf_view *binary)
{
    const char *bytes = in->file.data;
    if (in->file.size < GLB_HEADER || in->file.size < kn_load_u32(bytes + 8))
        return kn_refuse_damaged(in, "it is cut short");
    const uint32_t version = kn_load_u32(bytes + 4);
    if (version == 1) return leave_to_assimp(in);
    if (version != 2) return kn_refuse(in, "it is GLB version %u, and Knead reads 2", version);
    *json = (kn_gltf_view){0};
    const size_t end = kn_load_u32(bytes + 8);
    for (size_t at = GLB_HEADER; at + CHUNK_HEADER <= end;) {
        const kn_gltf_view chunk = {bytes + at + CHUNK_HEADER, .size = kn_load_u32(bytes + at)};
        if (chunk.size > end - at - CHUNK_HEADER)
            return kn_refuse_damaged(in, "a chunk runs past the end of the file");
        if (!json->bytes && memcmp(bytes + at + 4, "JSON", 4) == 0) *json = chunk;
        if (!binary->bytes && memcmp(bytes + at + 4, "BIN", 4) == 0) *binary = chunk;
        at += CHUNK_HEADER + chunk.size;
    }
    return json->bytes || kn_refuse_damaged(in, "it has no JSON chunk");
}

static bool check_version(kn_importer *in, const cJSON *root)
{
    const cJSON *asset = kn_gltf_member(root, "asset");
    const char *version = kn_gltf_text(kn_gltf_member(asset, "version"));
    const char *least = kn_gltf_text(kn_gltf_member(asset, "minVersion"));
    if (version[0] == '1' || cJSON_IsObject(kn_gltf_member(root, "meshes")))
        return leave_to_assimp(in);
    if (!*version) return kn_refuse_damaged(in, "it gives no glTF version");
    if (version[0] != '2' || (*least && strcmp(least, "2.0") != 0))
        return kn_refuse(in, "it needs glTF %s, and Knead reads 2.0", *least ? least : version);
    if (strcmp(version, "2.0") != 0 && strcmp(version, "2") != 0)
        kn_warn_of(in, "what glTF %s adds to 2.0 is left out", version);
    return true;
}

static bool check_extension(kn_importer *in, const char *name, bool is_required)
{
    /* With what Knead leaves out of each, since it has its own lighting. */
    static const char *const known[][2] = {
        {"EXT_mesh_gpu_instancing"},
        {"EXT_meshopt_compression"},
        {"KHR_draco_mesh_compression"},
        {"KHR_lights_punctual", "lights"},
        {"KHR_materials_emissive_strength"},
        {"KHR_materials_pbrSpecularGlossiness", "specular colours and glossiness"},
        {"KHR_materials_unlit"},
        {"KHR_mesh_quantization"},
        {"KHR_texture_transform"}};
    for (size_t i = 0; i < sizeof known / sizeof *known; i++) {
        if (strcmp(name, known[i][0]) != 0) continue;
        if (known[i][1]) kn_warn_of(in, "the %s of %s are left out", known[i][1], name);
        return true;
    }
    if (is_required) return kn_refuse(in, "it requires the extension %s, which Knead lacks", name);
    kn_warn_of(in, "the extension %s is left out", name);
    return true;
}

static bool check_extensions(kn_importer *in, const cJSON *root)
{
    for (const cJSON *each = kn_gltf_first(root, "extensionsRequired"); each; each = each->next)
        if (!check_extension(in, kn_gltf_text(each), true)) return false;
    for (const cJSON *each = kn_gltf_first(root, "extensionsUsed"); each; each = each->next)
        check_extension(in, kn_gltf_text(each), false);
    return true;
}

/* TinyGLTF passes over a primitive that it cannot read, and over indices that are no number. */
static bool move_indices(kn_importer *in, const cJSON *root)
{
    for (const cJSON *mesh = kn_gltf_first(root, "meshes"); mesh; mesh = mesh->next) {
        const cJSON *primitives = kn_gltf_member(mesh, "primitives");
        if (!cJSON_IsArray(primitives))
            return kn_refuse_damaged(in, "a mesh has no list of primitives");
        for (cJSON *each = primitives->child; each; each = each->next) {
            cJSON *attributes = kn_gltf_member(each, "attributes");
            if (!cJSON_IsObject(attributes))
                return kn_refuse_damaged(in, "a primitive has no attributes");
            cJSON *indices = cJSON_DetachItemFromObjectCaseSensitive(each, "indices");
            if (indices) cJSON_AddItemToObjectCS(attributes, "indices", indices);
            for (const cJSON *number = attributes->child; number; number = number->next)
                if (!cJSON_IsNumber(number) || number->valuedouble != number->valueint)
                    return kn_refuse_damaged(in, "a primitive's %s is not an accessor's number",
                                             number->string);
        }
    }
    return true;
}

static bool print_the_rest(kn_importer *in, cJSON *root, kn_gltf_file *file)
{
    if (kn_gltf_first(root, "cameras")) kn_warn_of(in, "its cameras are left out");
    static const char *const done[] = {"buffers", "bufferViews", "images", "cameras", "extensions"};
    for (size_t i = 0; i < sizeof done / sizeof *done; i++)
        while (kn_gltf_member(root, done[i]))
            cJSON_DeleteItemFromObjectCaseSensitive(root, done[i]);
    file->json = cJSON_PrintUnformatted(root);
    return file->json || kn_refuse(in, "out of memory");
}

bool kn_open_gltf(kn_importer *in, kn_gltf_file *file)
{
    if (!kn_convert_utf16(in, &in->file)) return false;
    kn_gltf_view json = {in->file.data, .size = in->file.size}, binary = {0};
    const bool is_glb = strncmp(in->file.data, "glTF", 4) == 0;
    if (is_glb && !split_glb(in, &json, &binary)) return false;
    const char *end = NULL;
    cJSON *root = cJSON_ParseWithLengthOpts(json.bytes, json.size, &end, false);
    if (!root) {
        if (!is_glb) in->place = end;
        return kn_refuse_damaged(in, "its JSON is cut short or not valid");
    }
    const bool opened = check_version(in, root) && check_extensions(in, root) &&
                        kn_load_gltf_buffers(in, root, binary, file) && move_indices(in, root) &&
                        print_the_rest(in, root, file);
    cJSON_Delete(root);
    return opened;
}

void kn_close_gltf(kn_gltf_file *file)
{
    for (size_t i = 0; i < file->blocks.count; i++) free(file->blocks.items[i]);
    free((void *)file->blocks.items);
    free(file->buffers.items);
    free(file->views.items);
    free(file->images.items);
    cJSON_free(file->json);
}
