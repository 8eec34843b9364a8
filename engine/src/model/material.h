/* What a loaded model's material has beyond kn_material, for the renderer. */
#ifndef KNEAD_ENGINE_MATERIAL_H
#define KNEAD_ENGINE_MATERIAL_H

#include <knead/engine.h>

/* RGBA, bottom row first. */
typedef struct kn_model_image {
    uint8_t *pixels;
    uint32_t width, height;
} kn_model_image;

/* OpenGL's numbers, which glTF uses too. Zero repeats the texture, and filters it smoothly. */
typedef struct kn_sampler {
    uint16_t wrap_u, wrap_v, minify, magnify;
} kn_sampler;

enum { KN_CLAMP_TO_EDGE = 0x812F };

/* A material's use of an image. */
typedef struct kn_texture_map {
    size_t image; /* plus one */
    kn_sampler sampler;
    bool second_uvs;
} kn_texture_map;

enum { KN_COLOR_MAP, KN_EMISSION_MAP, KN_NORMAL_MAP, KN_MAP_COUNT };

typedef struct kn_material_data {
    kn_material material;
    kn_texture_map maps[KN_MAP_COUNT];
    float emission[3]; /* linear */
    float normal_scale;
    bool blended; /* then alpha_cutoff is for its shadow, and for renderers that do not blend */
    bool unlit;
} kn_material_data;

/* What only materials need of a vertex. */
typedef struct kn_material_vertex {
    float second_uv[2], alpha;
} kn_material_vertex;

#endif
