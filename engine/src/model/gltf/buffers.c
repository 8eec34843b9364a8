/* Buffers from files, URIs and a GLB's chunk, and views of them, which may be compressed. */
#include "buffers.h"

#include <ctype.h>
#include <glib.h>
#include <meshoptimizer.h>
#include <stdlib.h>

/* SIZE_MAX if it is there but no size, so that it fails any check of a range. */
static size_t size_member(const cJSON *object, const char *name, size_t absent)
{
    const cJSON *value = kn_gltf_member(object, name);
    if (!value) return absent;
    const double number = cJSON_GetNumberValue(value);
    return number >= 0 && number < UINT32_MAX ? (size_t)number : SIZE_MAX;
}

static const cJSON *meshopt_of(const cJSON *object)
{
    return kn_gltf_member(kn_gltf_member(object, "extensions"), "EXT_meshopt_compression");
}

/* The file owns the block from now on. Returns NULL after an error. */
static char *keep(kn_importer *in, kn_gltf_file *file, char *block)
{
    char **kept = block ? KN_APPEND(in, file->blocks, 1) : NULL;
    if (kept) return *kept = block;
    free(block);
    kn_refuse(in, "out of memory");
    return NULL;
}

/* Exporters leave a lone % in a file's name, which GLib would refuse. Two bytes are left spare. */
static char *unescape(kn_importer *in, kn_gltf_file *file, const char *uri, size_t *size)
{
    char *text = keep(in, file, calloc(strlen(uri) + 3, 1));
    for (*size = 0; text && *uri; uri++) {
        char c = *uri;
        if (c == '%' && isxdigit((uint8_t)uri[1]) && isxdigit((uint8_t)uri[2])) {
            c = (char)strtol((const char[]){uri[1], uri[2], '\0'}, NULL, 16);
            uri += 2;
        }
        text[(*size)++] = c;
    }
    return text;
}

/* Gives the bytes of a data URI, or else a file's name. */
static bool read_uri(kn_importer *in, kn_gltf_file *file, const char *uri, kn_gltf_view *data,
                     char **name)
{
    const char *comma = strncmp(uri, "data:", 5) == 0 ? strchr(uri, ',') : NULL;
    size_t size;
    char *text = unescape(in, file, comma ? comma + 1 : uri, &size);
    if (!text) return false;
    if (comma && comma - uri >= 12 && strncmp(comma - 7, ";base64", 7) == 0) {
        memcpy(text + size, "==", 2); /* some exporters write no padding */
        g_base64_decode_inplace(text, &size);
    }
    *name = comma ? NULL : text;
    if (comma) *data = (kn_gltf_view){text, .size = size};
    return true;
}

static bool read_side_file(kn_importer *in, kn_gltf_file *file, const char *name,
                           kn_gltf_view *data)
{
    char path[KN_PATH_SIZE];
    if (!kn_find_side_file(in, in->path, name, path)) return false;
    if (!*path) return kn_refuse(in, "the model is incomplete: its file '%s' is missing", name);
    kn_bytes bytes;
    kn_error unread;
    if (!kn_read_whole_file(path, true, &bytes, &unread)) return kn_refuse(in, "%s", unread.text);
    *data = (kn_gltf_view){bytes.data, .size = bytes.size};
    return keep(in, file, bytes.data);
}

/* A buffer that only stands in for compressed views has no bytes. */
static bool add_buffer(kn_importer *in, kn_gltf_file *file, const cJSON *given, kn_gltf_view chunk)
{
    const size_t number = file->buffers.count, size = size_member(given, "byteLength", SIZE_MAX);
    const char *uri = kn_gltf_text(kn_gltf_member(given, "uri"));
    kn_gltf_view *buffer = KN_APPEND(in, file->buffers, 1);
    if (!buffer) return false;
    if (cJSON_IsTrue(kn_gltf_member(meshopt_of(given), "fallback"))) return true;
    char *name = NULL;
    if (!*uri && number == 0) *buffer = chunk;
    if (*uri && !read_uri(in, file, uri, buffer, &name)) return false;
    if (name && !read_side_file(in, file, name, buffer)) return false;
    if (size == SIZE_MAX) return kn_refuse_damaged(in, "buffer %zu has no length", number);
    return !buffer->bytes || size <= buffer->size ||
           kn_refuse_damaged(in, "buffer %zu%s%s is cut short: it has %zu of its %zu bytes", number,
                             name ? ", in " : "", name ? name : "", buffer->size, size);
}

/* Returns whether the bytes decode. meshoptimizer asserts what the extension's rules demand. */
static bool decompress(const cJSON *how, kn_gltf_view packed, char *to, size_t count, size_t stride)
{
    const char *mode = kn_gltf_text(kn_gltf_member(how, "mode"));
    const char *filter = kn_gltf_text(kn_gltf_member(how, "filter"));
    const unsigned char *from = (const unsigned char *)packed.bytes;
    const bool holds_indices = stride == 2 || stride == 4;
    if (strcmp(mode, "TRIANGLES") == 0)
        return holds_indices && count % 3 == 0 &&
               meshopt_decodeIndexBuffer(to, count, stride, from, packed.size) == 0;
    if (strcmp(mode, "INDICES") == 0)
        return holds_indices &&
               meshopt_decodeIndexSequence(to, count, stride, from, packed.size) == 0;
    if (strcmp(mode, "ATTRIBUTES") != 0 || stride % 4 != 0 ||
        meshopt_decodeVertexBuffer(to, count, stride, from, packed.size) != 0)
        return false;
    if (strcmp(filter, "OCTAHEDRAL") == 0 && stride <= 8)
        meshopt_decodeFilterOct(to, count, stride);
    else if (strcmp(filter, "QUATERNION") == 0 && stride == 8)
        meshopt_decodeFilterQuat(to, count, stride);
    else if (strcmp(filter, "EXPONENTIAL") == 0)
        meshopt_decodeFilterExp(to, count, stride);
    else
        return !*filter || strcmp(filter, "NONE") == 0;
    return true;
}

static bool add_view(kn_importer *in, kn_gltf_file *file, const cJSON *given)
{
    const cJSON *compression = meshopt_of(given), *stored = compression ? compression : given;
    const size_t number = file->views.count, index = size_member(stored, "buffer", SIZE_MAX);
    const size_t offset = size_member(stored, "byteOffset", 0);
    const size_t size = size_member(stored, "byteLength", SIZE_MAX);
    const kn_gltf_view *buffer = index < file->buffers.count ? &file->buffers.items[index] : NULL;
    if (!buffer || !buffer->bytes)
        return kn_refuse_damaged(in, "buffer view %zu uses a buffer that is not there", number);
    if (offset > buffer->size || size > buffer->size - offset)
        return kn_refuse_damaged(in, "buffer view %zu runs past the end of its buffer", number);
    kn_gltf_view *view = KN_APPEND(in, file->views, 1);
    if (!view) return false;
    *view = (kn_gltf_view){buffer->bytes + offset, size, size_member(given, "byteStride", 0)};
    if (!compression) return true;

    const size_t count = size_member(stored, "count", 0);
    const size_t stride = size_member(stored, "byteStride", 0);
    const bool is_sound = stride && stride <= 256 && count <= KN_LARGEST_FILE / stride;
    char *plain = is_sound ? keep(in, file, calloc(count + 1, stride)) : NULL;
    if (is_sound && !plain) return false;
    if (!plain || !decompress(compression, *view, plain, count, stride))
        return kn_refuse_damaged(in, "buffer view %zu does not decompress", number);
    view->bytes = plain;
    view->size = count * stride;
    return true;
}

/* Those that Knead does not draw are still files of the user's model. */
static bool add_image(kn_importer *in, kn_gltf_file *file, const cJSON *given)
{
    kn_gltf_image *image = KN_APPEND(in, file->images, 1);
    if (!image) return false;
    const size_t view = size_member(given, "bufferView", SIZE_MAX);
    if (view < file->views.count) {
        image->held = file->views.items[view];
        return true;
    }
    char path[KN_PATH_SIZE];
    return read_uri(in, file, kn_gltf_text(kn_gltf_member(given, "uri")), &image->held,
                    &image->file) &&
           (!image->file || kn_find_side_file(in, in->path, image->file, path));
}

bool kn_load_gltf_buffers(kn_importer *in, const cJSON *root, kn_gltf_view chunk,
                          kn_gltf_file *file)
{
    for (const cJSON *each = kn_gltf_first(root, "buffers"); each; each = each->next)
        if (!add_buffer(in, file, each, chunk)) return false;
    for (const cJSON *each = kn_gltf_first(root, "bufferViews"); each; each = each->next)
        if (!add_view(in, file, each)) return false;
    for (const cJSON *each = kn_gltf_first(root, "images"); each; each = each->next)
        if (!add_image(in, file, each)) return false;
    return true;
}
