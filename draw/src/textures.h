/* The looks' textures in the host's memory: read from files, or supplied by the game. */
#ifndef KNEAD_DRAW_TEXTURES_H
#define KNEAD_DRAW_TEXTURES_H

#include "drawer.h"

typedef struct kn_texture {
    struct kn_texture *next;
    uint8_t *texels; /* premultiplied in linear light, and then sRGB; NULL if the file is no use */
    uint32_t width, height;
    bool supplied;

    char *file; /* as it was last read, or NULL */
    size_t file_size;
    bool was_read, is_fresh;

    bool in_atlas;
    uint32_t x, y;
    char name[];
} kn_texture;

/* Reads the file unless the texture is supplied or fresh. NULL for lack of memory. */
kn_texture *kn_find_texture(kn_drawer *drawer, const char *path);

/* Has each file read again when it is next wanted. */
void kn_expire_textures(kn_drawer *drawer);

void kn_free_textures(kn_drawer *drawer);

#endif
