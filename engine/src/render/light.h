/* The target in which points, sprites and splats add up their light, and its way to the screen. */
#ifndef KNEAD_ENGINE_LIGHT_H
#define KNEAD_ENGINE_LIGHT_H

#include "drawable.h"
#include "targets.h"

enum { KN_BLOOM_LEVELS = 6 };

/* It starts as zeros. Its GL objects are made at first use, and end with the context. */
typedef struct kn_light {
    kn_target bloom[KN_BLOOM_LEVELS]; /* from a quarter of the frame's size, halving */
    GLsizei width, height;            /* of the frame that they were made for */
    GLuint canvas_texture;
} kn_light;

/* Binds the target, with the meshes' depth and premultiplied blending, until kn_stop_light. */
void kn_start_light(kn_engine *engine);
void kn_stop_light(kn_engine *engine);

/* Copies the meshes' depth to the target, and leaves that bound for reading. */
void kn_resolve_depth(const kn_engine *engine);

/* Adds the light of a canvas of splats, which must stay as it is until kn_settle_canvas or
 * kn_show_light. A canvas that is a frame's only light goes straight to the picture. */
void kn_take_canvas(kn_engine *engine, GLuint sums);
void kn_settle_canvas(kn_engine *engine);

/* A point's width in the model's units: any number of them gives about the same light. */
float kn_point_diameter(const kn_engine *engine, size_t count);

/* `spread` widens each point without adding light. */
void kn_draw_points(kn_engine *engine, const kn_drawable *points, float spread);

/* Lays the light over the picture, or over black and in the picture's place. */
void kn_show_light(kn_engine *engine, bool over_black);

#endif
