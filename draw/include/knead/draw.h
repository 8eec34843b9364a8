/* Draws a pool of particles in the game's own renderer. Link knead::draw. The rules atop compute.h
 * hold here too, and docs/drawing-effects.md is the guide. All of it is since 0.2.0.
 *
 * Every call needs the GL context current, and gives KN_ERROR_UNSUPPORTED if the kn_context has no
 * gl_loader. It leaves GL's state as it was. What it makes in GL ends with the kn_context. */
#ifndef KNEAD_DRAW_H
#define KNEAD_DRAW_H

#include <knead/particles.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum kn_draw_part {
    KN_DRAW_ALL = 0,
    KN_DRAW_MESHES, /* they are opaque and lit, and write depth */
    KN_DRAW_SPRITES /* and ribbons: one blended draw, in the order of the update's sort */
} kn_draw_part;

typedef struct kn_draw_desc {
    const float *view, *projection; /* 16 floats each, column by column, as GL takes them */
    uint32_t gl_depth_texture;      /* for soft edges: a GL_TEXTURE_2D with the scene's depth at
                                       each pixel of the framebuffer. Without it, edges are hard */
    kn_draw_part part;
    float to_light[3]; /* the direction from which meshes are lit; by default from above */

    uint32_t emitters; /* a mask, as in particles.h; bit KN_MAX_EMITTERS is every effect */

    /* For the numbered emitters, which have no look: */
    float stretch;       /* sprites that add light trail over this many seconds of their motion */
    uint32_t gl_texture; /* premultiplied and linear, in place of the round glow or puff */

    bool linear; /* the target takes linear light: its format is a float or an sRGB one. By default
                    the colours are written as sRGB, which suits a window or GL_RGBA8 */
    uint8_t reserved[7];
} kn_draw_desc;

/* Draws the pool's effects and numbered emitters, as of its latest update, into the first draw
 * buffer of the bound framebuffer, within the viewport and against its depth. Call it after kn_end
 * and after the opaque scene. A texture or mesh that is missing gives one warning and a plain
 * shape. KN_ERROR_USAGE without both matrices. */
KN_API kn_status kn_draw_effects_sized(kn_context *kn, kn_particles particles,
                                       const kn_draw_desc *desc, size_t desc_size);
static inline kn_status kn_draw_effects(kn_context *kn, kn_particles particles,
                                        const kn_draw_desc *desc)
{
    return kn_draw_effects_sized(kn, particles, desc, sizeof *desc);
}

/* The next two calls copy what they are given, for every look of the context whose path is `name`
 * or ends in /`name`. A later call with that name replaces it. */

/* Supplies a texture in place of a PNG file. The pixels are as in one: four bytes each, sRGB with
 * straight alpha, top row first. KN_ERROR_RANGE unless each side is from 1 to 16384. */
KN_API kn_status kn_supply_texture(kn_context *kn, const char *name, uint32_t width,
                                   uint32_t height, const uint8_t *pixels);

/* The arrays are packed. A particle scales the mesh by its size. */
typedef struct kn_mesh_desc {
    size_t vertex_count;
    const float *positions; /* xyz */
    const float *normals;   /* xyz; without them, triangles are flat */
    const float *uvs;       /* optional: from 0 to 1, from the bottom left of the look's texture */
    size_t index_count;     /* three a triangle */
    const uint32_t *indices;
} kn_mesh_desc;

/* Supplies a mesh. "cube", "sphere", "cylinder", "rock" and "shard" are built in, about 1 across.
 * KN_ERROR_USAGE unless it has positions and whole triangles; KN_ERROR_RANGE for an index past the
 * vertices, or a count past 2^24. */
KN_API kn_status kn_supply_mesh_sized(kn_context *kn, const char *name, const kn_mesh_desc *desc,
                                      size_t desc_size);
static inline kn_status kn_supply_mesh(kn_context *kn, const char *name, const kn_mesh_desc *desc)
{
    return kn_supply_mesh_sized(kn, name, desc, sizeof *desc);
}

#ifdef __cplusplus
}
#endif

#endif
