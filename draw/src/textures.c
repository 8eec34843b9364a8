#include "textures.h"

#include "common/srgb.h"
#include "names.h"
#include "png.h"

#include <math.h>
#include <stdlib.h>

enum { LARGEST_KEPT = 2048, LEVELS = 4096 };

typedef struct srgb_tables {
    float to_linear[256];
    uint8_t from_linear[LEVELS];
} srgb_tables;

static void fill_tables(srgb_tables *tables)
{
    for (int i = 0; i < 256; i++) {
        const float value = (float)i / 255;
        tables->to_linear[i] =
            value <= 0.04045f ? value / 12.92f : powf((value + 0.055f) / 1.055f, 2.4f);
    }
    for (int i = 0; i < LEVELS; i++)
        tables->from_linear[i] = (uint8_t)lroundf(255 * kn_linear_to_srgb((float)i / (LEVELS - 1)));
}

/* The mean of a block of pixels. Premultiplying keeps the colours of clear pixels, which painting
 * programs leave as anything, from bleeding in when GL filters. */
static void make_texel(const srgb_tables *tables, const uint8_t *first, size_t row_size,
                       uint32_t across, uint32_t down, uint8_t texel[4])
{
    float sum[4] = {0};
    for (size_t y = 0; y < down; y++)
        for (size_t x = 0; x < across; x++) {
            const uint8_t *pixel = first + y * row_size + 4 * x;
            for (size_t i = 0; i < 3; i++) sum[i] += tables->to_linear[pixel[i]] * (float)pixel[3];
            sum[3] += (float)pixel[3];
        }
    const float count = (float)(across * down);
    for (size_t i = 0; i < 3; i++)
        texel[i] = tables->from_linear[lroundf(sum[i] / count / 255 * (LEVELS - 1))];
    texel[3] = (uint8_t)lroundf(sum[3] / count);
}

static uint32_t least(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

static bool set_texels(kn_drawer *drawer, kn_texture *texture, uint32_t width, uint32_t height,
                       const uint8_t *pixels)
{
    uint32_t block = 1;
    while (width > block * LARGEST_KEPT || height > block * LARGEST_KEPT) block *= 2;
    const uint32_t across = (width + block - 1) / block, down = (height + block - 1) / block;
    uint8_t *texels = kn_allocate(drawer->kn, (size_t)across * down, 4);
    if (!texels) return false;
    srgb_tables tables;
    fill_tables(&tables);
    for (uint32_t y = 0; y < down; y++)
        for (uint32_t x = 0; x < across; x++)
            make_texel(&tables, pixels + 4 * (size_t)block * ((size_t)y * width + x),
                       4 * (size_t)width, least(block, width - x * block),
                       least(block, height - y * block), texels + 4 * ((size_t)y * across + x));
    kn_free(drawer->kn, texture->texels);
    texture->texels = texels;
    texture->width = across;
    texture->height = down;
    drawer->atlas_is_stale = true;
    drawer->looks_pool = (kn_particles){0};
    return true;
}

/* A file that has become no use leaves its last good version. */
static bool read_file(kn_drawer *drawer, kn_texture *texture)
{
    size_t size = 0;
    const char *reason = "it is not a whole PNG file of at most 16384 pixels a side";
    char *file = kn_load_file(drawer->kn, texture->name, &size, &reason);
    const bool same = texture->was_read && !file == !texture->file && size == texture->file_size &&
                      (!file || memcmp(file, texture->file, size) == 0);
    kn_free(drawer->kn, texture->file);
    texture->file = file;
    texture->file_size = size;
    texture->was_read = texture->is_fresh = true;
    if (same) return true;

    uint32_t width, height;
    uint8_t *pixels = file ? kn_decode_png(file, size, &width, &height) : NULL;
    if (!pixels) {
        kn_log(drawer->kn, KN_LOG_WARNING, "cannot use the texture %s: %s; %s is drawn instead",
               texture->name, reason, texture->texels ? "its last version" : "a plain shape");
        return true;
    }
    texture->was_read = texture->is_fresh = set_texels(drawer, texture, width, height, pixels);
    free(pixels);
    return texture->was_read;
}

static kn_texture *find_or_add(kn_drawer *drawer, const char *name)
{
    kn_texture *texture = drawer->textures;
    while (texture && strcmp(texture->name, name) != 0) texture = texture->next;
    if (texture) return texture;
    texture = kn_allocate(drawer->kn, 1, sizeof *texture + strlen(name) + 1);
    if (!texture) return NULL;
    memcpy(texture->name, name, strlen(name));
    texture->next = drawer->textures;
    return drawer->textures = texture;
}

kn_texture *kn_find_texture(kn_drawer *drawer, const char *path)
{
    kn_texture *best = NULL;
    for (kn_texture *each = drawer->textures; each; each = each->next)
        if (each->supplied && kn_path_ends_in(path, each->name) &&
            (!best || strlen(each->name) > strlen(best->name)))
            best = each;
    if (best) return best;
    best = find_or_add(drawer, path);
    return best && (best->is_fresh || read_file(drawer, best)) ? best : NULL;
}

void kn_expire_textures(kn_drawer *drawer)
{
    for (kn_texture *each = drawer->textures; each; each = each->next) each->is_fresh = false;
}

void kn_free_textures(kn_drawer *drawer)
{
    for (kn_texture *each = drawer->textures, *next; each; each = next) {
        next = each->next;
        kn_free(drawer->kn, each->texels);
        kn_free(drawer->kn, each->file);
        kn_free(drawer->kn, each);
    }
}

kn_status kn_supply_texture(kn_context *kn, const char *name, uint32_t width, uint32_t height,
                            const uint8_t *pixels)
{
    if (!name || !*name || !pixels)
        return kn_fail(kn, KN_ERROR_USAGE, "kn_supply_texture needs a name and pixels");
    if (!width || !height || width > KN_LARGEST_TEXTURE || height > KN_LARGEST_TEXTURE)
        return kn_fail(kn, KN_ERROR_RANGE,
                       "kn_supply_texture: %s is %ux%u; each side must be from 1 to %d", name,
                       width, height, KN_LARGEST_TEXTURE);
    kn_drawer *drawer = kn_get_drawer(kn);
    kn_texture *texture = drawer ? find_or_add(drawer, name) : NULL;
    if (!texture || !set_texels(drawer, texture, width, height, pixels)) return kn_last_status(kn);
    texture->supplied = true;
    return KN_OK;
}
