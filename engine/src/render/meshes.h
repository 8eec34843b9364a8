/* Lit triangles, and the background behind them. */
#ifndef KNEAD_ENGINE_MESHES_H
#define KNEAD_ENGINE_MESHES_H

#include <knead/engine.h>

/* It starts as zeros. Its GL objects end with the context. */
typedef struct kn_meshes {
    size_t drawn; /* in this frame */
} kn_meshes;

/* Starts a frame; the camera is set. */
void kn_begin_meshes(kn_engine *engine);

/* Draws to the solids' target. */
void kn_draw_mesh(kn_engine *engine, const kn_geometry *geometry);

/* Covers the picture, which is bound, before the solids are laid over it. */
void kn_draw_background(kn_engine *engine);

#endif
