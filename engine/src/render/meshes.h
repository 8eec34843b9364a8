/* Lit triangles, and the background or the stage behind them. */
#ifndef KNEAD_ENGINE_MESHES_H
#define KNEAD_ENGINE_MESHES_H

#include "drawable.h"

/* It starts as zeros. Its GL objects end with the context. */
typedef struct kn_meshes {
    bool on_stage;      /* in this frame */
    float centre[3];    /* of the stage's floor */
    float radius;       /* of its box */
    float to_sun[3];    /* a unit vector */
    float sun_lens[16]; /* from the model's space to the shadow map's clip space */
    float texel;        /* of the shadow map, in the model's units */
    uint32_t shadow_framebuffer, shadow_map;
} kn_meshes;

/* Starts a frame; the camera is set. */
void kn_begin_meshes(kn_engine *engine);

/* Draws to the solids' target. */
void kn_draw_mesh(kn_engine *engine, const kn_drawable *mesh);

/* Covers the target that is bound, at the far plane. */
void kn_draw_background(kn_engine *engine);

struct kn_pass;

typedef enum kn_mesh_pass {
    KN_SOLID_PASS,
    KN_BLENDED_PASS,
    KN_LINE_PASS,
    KN_SHADOW_PASS
} kn_mesh_pass;

/* Draws each part of each instance with the program in use. */
void kn_draw_instances(kn_engine *engine, const struct kn_pass *in, const kn_drawable *mesh,
                       kn_mesh_pass pass);

/* Tells the program in use where the sun and its shadows are, or that there is no stage. */
void kn_use_stage(const kn_engine *engine, const struct kn_pass *in);

#endif
