/* Each texture has a block whose sides are powers of two, at a multiple of them. So no mipmap mixes
 * two textures until one of them is a texel across. */
#include "atlas.h"

#include "textures.h"

#include <string.h>

enum { LARGEST_ATLAS = 8192 };

static uint32_t power_of_two(uint32_t size)
{
    uint32_t power = 1;
    while (power < size) power *= 2;
    return power;
}

/* In rows, the tallest first. Returns whether all of them fit. */
static bool place(kn_texture *textures, uint32_t width, uint32_t height)
{
    bool all_fit = true;
    uint32_t x = 0, y = 0, row_end = 0;
    for (uint32_t tall = LARGEST_ATLAS; tall; tall /= 2)
        for (kn_texture *each = textures; each; each = each->next) {
            if (!each->texels || power_of_two(each->height) != tall) continue;
            const uint32_t wide = power_of_two(each->width);
            each->x = (x + wide - 1) / wide * wide;
            each->y = y;
            if (each->x + wide > width) {
                each->x = 0;
                each->y = row_end;
            }
            each->in_atlas = wide <= width && each->y + tall <= height;
            all_fit = all_fit && each->in_atlas;
            if (!each->in_atlas) continue;
            x = each->x + wide;
            y = each->y;
            if (y + tall > row_end) row_end = y + tall;
        }
    return all_fit;
}

static uint32_t within(uint32_t place, uint32_t size)
{
    return place < size ? place : size - 1;
}

/* The rest of its block repeats its edges, which its mipmaps take in. */
static void copy_in(uint8_t *atlas, size_t atlas_width, const kn_texture *texture)
{
    const uint32_t wide = power_of_two(texture->width), tall = power_of_two(texture->height);
    for (uint32_t y = 0; y < tall; y++) {
        const uint8_t *from =
            texture->texels + 4 * (size_t)within(y, texture->height) * texture->width;
        uint8_t *to = atlas + 4 * ((texture->y + y) * atlas_width + texture->x);
        for (uint32_t x = 0; x < wide; x++)
            memcpy(to + 4 * (size_t)x, from + 4 * (size_t)within(x, texture->width), 4);
    }
}

bool kn_update_atlas(kn_drawer *drawer)
{
    const GladGLContext *gl = &drawer->gl;
    uint32_t *size = drawer->atlas_size;
    if (size[0] && !drawer->atlas_is_stale) return true;
    GLint most = 0;
    gl->GetIntegerv(GL_MAX_TEXTURE_SIZE, &most);
    const uint32_t largest = most < LARGEST_ATLAS ? (uint32_t)most : LARGEST_ATLAS;
    drawer->atlas_is_stale = true;
    size[0] = size[1] = 1;
    while (!place(drawer->textures, size[0], size[1]) && size[1] < largest)
        size[size[1] < size[0]] *= 2;

    uint8_t *texels = kn_allocate(drawer->kn, (size_t)size[0] * size[1], 4);
    if (!texels) return false;
    for (const kn_texture *each = drawer->textures; each; each = each->next) {
        if (each->in_atlas)
            copy_in(texels, size[0], each);
        else if (each->texels)
            kn_log(drawer->kn, KN_LOG_WARNING,
                   "cannot use the texture %s: the effects' textures do not all fit in %ux%u; a "
                   "plain shape is drawn instead",
                   each->name, size[0], size[1]);
    }
    gl->ActiveTexture(GL_TEXTURE0 + KN_ATLAS_UNIT);
    gl->BindTexture(GL_TEXTURE_2D, drawer->atlas);
    gl->TexImage2D(GL_TEXTURE_2D, 0, GL_SRGB8_ALPHA8, (GLsizei)size[0], (GLsizei)size[1], 0,
                   GL_RGBA, GL_UNSIGNED_BYTE, texels);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    gl->GenerateMipmap(GL_TEXTURE_2D);
    kn_free(drawer->kn, texels);
    drawer->atlas_is_stale = false;
    return true;
}
