/* An image of any format, as a PNG or a Radiance HDR file. Its values are not converted. */
#include "picture.h"

#include "src/kit/call.h"

#include <math.h>
#include <spng.h>
#include <stb_image_write.h>
#include <stdlib.h>

typedef struct float_image {
    kn_image_info info;
    float *pixels; /* four channels, with the top row first */
} float_image;

static bool read_as_floats(kn_context *kn, kn_image image, float_image *out)
{
    const kn_image_info *info = &out->info;
    const size_t row = (size_t)info->width * sizeof(float[4]), size = row * info->height;
    kn_call call = kn_start_call(kn, "exporting an image");
    kn_keep_status(&call, kn_begin(kn));
    const kn_buffer floats = kn_make_buffer(&call, NULL, size, "an exported image");
    kn_choose_variant(&call, "scene/images", "read_pixels", "READ=%s",
                      info->format >= KN_RGBA32I        ? "read_imagei"
                      : kn_holds_integers(info->format) ? "read_imageui"
                                                        : "read_imagef");
    if (!call.status) kn_keep_status(&call, kn_set_image(kn, call.kernel, "image", image));
    kn_pass_buffer(&call, "pixels", floats);
    kn_launch_items(&call, (size_t)info->width * info->height);
    if (!call.status) kn_keep_status(&call, kn_read(kn, floats, 0, size, out->pixels));
    kn_destroy_buffer(kn, floats);
    kn_keep_status(&call, kn_end(kn));
    kn_flip_rows((uint8_t *)out->pixels, row, info->height);
    return !call.status;
}

static void append(void *file, void *bytes, int size)
{
    fwrite(bytes, 1, (size_t)size, file);
}

static bool write_hdr(FILE *file, const void *user)
{
    const float_image *image = user;
    for (size_t i = 0; i < (size_t)image->info.width * image->info.height * 4; i++) {
        const size_t from = kn_channel_count(image->info.format) == 1 ? i / 4 * 4 : i;
        image->pixels[i] = fminf(fmaxf(image->pixels[from], 0), 1e38f);
    }
    return stbi_write_hdr_to_func(append, file, (int)image->info.width, (int)image->info.height, 4,
                                  image->pixels);
}

/* One channel is grey. Two get a blue of 0. */
static bool write_png(FILE *file, const void *user)
{
    const float_image *image = user;
    const kn_image_info *info = &image->info;
    const uint32_t held = kn_channel_count(info->format), channels = held == 2 ? 3 : held;
    const size_t depth = kn_pixel_size(info->format) == held ? 1 : 2;
    const size_t count = (size_t)info->width * info->height * channels;
    const float most = depth == 1 ? UINT8_MAX : UINT16_MAX;
    const float scale = kn_holds_integers(info->format) ? 1 : most;
    void *samples = malloc(count * depth);
    for (size_t i = 0; samples && i < count; i++) {
        const float value = image->pixels[i / channels * 4 + i % channels] * scale;
        const long level = lroundf(fminf(fmaxf(value, 0), most));
        if (depth == 1)
            ((uint8_t *)samples)[i] = (uint8_t)level;
        else
            ((uint16_t *)samples)[i] = (uint16_t)level;
    }
    struct spng_ihdr header = {info->width, info->height, (uint8_t)(8 * depth),
                               .color_type = channels == 1   ? SPNG_COLOR_TYPE_GRAYSCALE
                                             : channels == 3 ? SPNG_COLOR_TYPE_TRUECOLOR
                                                             : SPNG_COLOR_TYPE_TRUECOLOR_ALPHA};
    spng_ctx *png = samples ? spng_ctx_new(SPNG_CTX_ENCODER) : NULL;
    const bool written =
        png && !spng_set_png_file(png, file) && !spng_set_ihdr(png, &header) &&
        !spng_encode_image(png, samples, count * depth, SPNG_FMT_PNG, SPNG_ENCODE_FINALIZE);
    spng_ctx_free(png);
    free(samples);
    return written;
}

static void warn_of_clipping(const float_image *image, bool as_hdr, const char *path,
                             kn_error *warning)
{
    const float most = as_hdr ? INFINITY : kn_holds_integers(image->info.format) ? UINT16_MAX : 1;
    size_t clipped = 0;
    for (size_t i = 0; i < (size_t)image->info.width * image->info.height * 4; i++)
        clipped += !(image->pixels[i] >= 0 && image->pixels[i] <= most);
    if (clipped)
        kn_set_error(warning, "%s: warning: %zu values lay outside 0 to %g, and were clipped", path,
                     clipped, (double)most);
}

bool kn_export_image(kn_context *kn, kn_image handle, const char *path, kn_error *error)
{
    float_image image = {0};
    if (kn_get_image_info(kn, handle, &image.info) != KN_OK)
        return kn_set_error(error, "%s", kn_last_error(kn));
    image.pixels = calloc((size_t)image.info.width * image.info.height, sizeof(float[4]));
    if (!image.pixels) return kn_set_error(error, "cannot export %s: out of memory", path);
    const bool as_hdr = kn_has_extension(path, ".hdr");
    bool ok = read_as_floats(kn, handle, &image) || kn_set_error(error, "%s", kn_last_error(kn));
    if (ok) warn_of_clipping(&image, as_hdr, path, error);
    ok = ok && kn_write_whole_file(path, as_hdr ? write_hdr : write_png, &image, error);
    free(image.pixels);
    return ok;
}
