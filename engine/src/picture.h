/* Picture files, as a kernel's images hold them: four channels, with the bottom row first. */
#ifndef KNEAD_ENGINE_PICTURE_H
#define KNEAD_ENGINE_PICTURE_H

#include "files.h"

typedef struct kn_picture {
    uint32_t width, height;
    kn_format format; /* KN_RGBA8, KN_RGBA16 or KN_RGBA32F */
    void *pixels;     /* to be freed */
} kn_picture;

/* By its extension: PNG, JPEG or Radiance HDR. */
bool kn_is_picture_file(const char *path);

/* With `to_linear`, a PNG's or JPEG's colours are taken as sRGB and become linear floats. */
bool kn_load_picture(const char *path, bool to_linear, kn_picture *picture, kn_error *error);

size_t kn_pixel_size(kn_format format);
uint32_t kn_channel_count(kn_format format);
bool kn_holds_integers(kn_format format);

/* Writes an image as .png, in 8 bits if it has so few and else 16, or as .hdr. It waits. */
bool kn_export_image(kn_context *kn, kn_image image, const char *path, kn_error *error);

#endif
