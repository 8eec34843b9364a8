/* A private copy of the decoder, which cannot clash with the game's or share its settings. */
#include "png.h"

#define STB_IMAGE_STATIC
#ifndef __clang_analyzer__
#define STB_IMAGE_IMPLEMENTATION
#endif
#define STBI_ONLY_PNG
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
#define STBI_NO_THREAD_LOCALS
#define STBI_NO_FAILURE_STRINGS
#define STBI_MAX_DIMENSIONS KN_LARGEST_TEXTURE
#ifdef __GNUC__
#pragma GCC diagnostic ignored "-Wunused-function"
#endif
#include <stb_image.h>

uint8_t *kn_decode_png(const void *bytes, size_t size, uint32_t *width, uint32_t *height)
{
    int across = 0, down = 0;
    uint8_t *pixels = stbi_load_from_memory(bytes, (int)size, &across, &down, NULL, 4);
    *width = (uint32_t)across;
    *height = (uint32_t)down;
    return pixels;
}
