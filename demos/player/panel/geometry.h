/* What the panel reads from, and paints on, the geometry that is drawn. */
#ifndef KNEAD_PANEL_GEOMETRY_H
#define KNEAD_PANEL_GEOMETRY_H

#include <knead/engine.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The box around the finite positions of a list that ends with NULL. False if there are none. */
bool panel_find_bounds(kn_engine *engine, const kn_geometry *const *geometries, float min[3],
                       float max[3]);

/* The vertex under the mouse: the foremost of those close to it. False if none is near. */
bool panel_find_vertex(kn_engine *engine, const kn_geometry *geometry, const kn_camera *view,
                       const kn_input *input, size_t *vertex);

/* The number of a texture's pixels, and the one under the mouse when a scene shows it. */
size_t panel_count_pixels(kn_engine *engine, uint32_t gl_texture);
bool panel_find_pixel(kn_engine *engine, uint32_t gl_texture, const kn_input *input, size_t *pixel);

/* Draws the geometry, or else the texture, with three floats of `colors` for each element. `paint`
 * holds the GL names that it makes; it starts zeroed. */
typedef struct panel_paint {
    uint32_t buffer, texture;
} panel_paint;

void panel_draw_painted(kn_engine *engine, panel_paint *paint, const kn_geometry *geometry,
                        uint32_t gl_texture, const float *colors);

#ifdef __cplusplus
}
#endif

#endif
