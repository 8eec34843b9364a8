/* The parts of stb that Knead uses, for a system that has only its headers. */
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_SPRINTF_IMPLEMENTATION
#include <stb_image.h>
#include <stb_image_write.h>
#include <stb_sprintf.h>
