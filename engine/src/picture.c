#include "picture.h"

#include "common/srgb.h"

#include <stb_image.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_PIXELS = 1 << 26 };

/* Formats are named by their channels, their bits, and a suffix for floats or integers. */
uint32_t kn_channel_count(kn_format format)
{
    return (uint32_t)strspn(kn_format_name(format), "rgba");
}

size_t kn_pixel_size(kn_format format)
{
    const uint32_t channels = kn_channel_count(format);
    return channels * strtoul(kn_format_name(format) + channels, NULL, 10) / 8;
}

bool kn_holds_integers(kn_format format)
{
    return format > KN_R32F;
}

bool kn_is_picture_file(const char *path)
{
    return kn_has_extension(path, ".png") || kn_has_extension(path, ".jpg") ||
           kn_has_extension(path, ".jpeg") || kn_has_extension(path, ".hdr");
}

static bool make_linear(kn_picture *picture)
{
    const size_t count = (size_t)picture->width * picture->height * 4;
    float *floats = malloc(count * sizeof *floats);
    for (size_t i = 0; floats && i < count; i++) {
        const float value = picture->format == KN_RGBA8
                                ? (float)((const uint8_t *)picture->pixels)[i] / UINT8_MAX
                                : (float)((const uint16_t *)picture->pixels)[i] / UINT16_MAX;
        floats[i] = i % 4 == 3 ? value : kn_srgb_to_linear(value);
    }
    free(picture->pixels);
    picture->pixels = floats;
    picture->format = KN_RGBA32F;
    return floats;
}

static bool decode(const char *path, kn_bytes file, kn_picture *picture, kn_error *error)
{
    const uint8_t *bytes = (const uint8_t *)file.data;
    const int size = (int)file.size;
    int width = 0, height = 0;
    if (!stbi_info_from_memory(bytes, size, &width, &height, NULL))
        return kn_set_error(error, "%s is not a PNG, JPEG or HDR picture", path);
    if (llabs((long long)width * height) > MOST_PIXELS)
        return kn_set_error(error, "%s is %dx%d, which is more than 2^26 pixels", path, width,
                            height);
    if (stbi_is_hdr_from_memory(bytes, size)) {
        picture->format = KN_RGBA32F;
        picture->pixels = stbi_loadf_from_memory(bytes, size, &width, &height, NULL, 4);
    } else if (stbi_is_16_bit_from_memory(bytes, size)) {
        picture->format = KN_RGBA16;
        picture->pixels = stbi_load_16_from_memory(bytes, size, &width, &height, NULL, 4);
    } else {
        picture->pixels = stbi_load_from_memory(bytes, size, &width, &height, NULL, 4);
    }
    if (!picture->pixels) return kn_set_error(error, "%s is damaged or cut short", path);
    picture->width = (uint32_t)width;
    picture->height = (uint32_t)height;
    kn_flip_rows(picture->pixels, picture->width * kn_pixel_size(picture->format), picture->height);
    return true;
}

bool kn_load_picture(const char *path, bool to_linear, kn_picture *picture, kn_error *error)
{
    kn_bytes file;
    *picture = (kn_picture){0};
    if (!kn_read_whole_file(path, true, &file, error)) return false;
    const bool decoded = decode(path, file, picture, error);
    free(file.data);
    if (!decoded || !to_linear || picture->format == KN_RGBA32F) return decoded;
    return make_linear(picture) || kn_set_error(error, "there is no memory for %s", path);
}
