#ifndef KNEAD_DRAW_PNG_H
#define KNEAD_DRAW_PNG_H

#include <stddef.h>
#include <stdint.h>

enum { KN_LARGEST_TEXTURE = 16384 };

/* Four bytes a pixel, top row first, for free(). NULL if it is no PNG, damaged or too large. */
uint8_t *kn_decode_png(const void *bytes, size_t size, uint32_t *width, uint32_t *height);

#endif
