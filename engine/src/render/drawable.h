/* Geometry, and what a scene adds to it. Zeros add nothing. */
#ifndef KNEAD_ENGINE_DRAWABLE_H
#define KNEAD_ENGINE_DRAWABLE_H

#include <knead/engine.h>

/* A texture in place of the materials' colours. mesh.frag has the same numbers. */
typedef enum kn_texel_kind { KN_LINEAR_TEXELS = 0, KN_SRGB_TEXELS, KN_GREY_TEXELS } kn_texel_kind;

typedef struct kn_own_texture {
    uint32_t gl_texture;
    kn_texel_kind texels;
    bool has_holes;
} kn_own_texture;

/* The points at which a mesh is repeated. */
typedef struct kn_copies {
    size_t count;
    kn_attribute position, color, size, rotation;
} kn_copies;

typedef struct kn_drawable {
    const char *name; /* for an export, or NULL */
    kn_geometry geometry;
    kn_own_texture texture;
    kn_copies copies;
    kn_attribute size, opacity; /* of points */

    /* A GL buffer whose first word says how many copies there are now, else indices, else points.
     * After a count of indices comes that of the vertices. Those past it must draw nothing, since
     * GL 3.3 draws them all. */
    uint32_t gl_count;
} kn_drawable;

/* As kn_draw, kn_draw_sprites and kn_draw_stage. */
void kn_draw_drawable(kn_engine *engine, const kn_drawable *drawable, bool as_sprites);
void kn_set_stage(kn_engine *engine, const float min[3], const float max[3]);
void kn_cast_shadow(kn_engine *engine, const kn_drawable *drawable);

/* How many times wider and taller the frame is than a fitted image of that width over height. */
void kn_fit_image(const kn_input *frame, float aspect, float ratios[2]);

/* As kn_export, into one file. */
bool kn_export_drawables(kn_engine *engine, const kn_drawable *drawables, size_t count,
                         const char *path, kn_error *error);

#endif
