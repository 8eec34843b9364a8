/* Drawing light: particles, sprites, splats and bloom. The rules atop engine.h hold here too.
 *
 * Call these between kn_begin_drawing and kn_end_drawing, after the meshes that should hide what
 * they draw, and outside kn_begin and kn_end. Light adds up without limit, and kn_end_drawing fits
 * it to the screen. Those that take a kn_context report errors as compute.h does. */
#ifndef KNEAD_EFFECTS_H
#define KNEAD_EFFECTS_H

#include <knead/engine.h>
#include <knead/particles.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct kn_look {
    float exposure; /* multiplies the light; by default 1 */
    float bloom;    /* the share of it that bleeds into a halo, from 0 to 1 */
    bool night;     /* a black background */
    uint8_t reserved[3];
} kn_look;

/* It holds for this frame. */
KN_API void kn_set_look_sized(kn_engine *engine, const kn_look *look, size_t look_size);
static inline void kn_set_look(kn_engine *engine, const kn_look *look)
{
    kn_set_look_sized(engine, look, sizeof *look);
}

/* Draws the vertices as soft discs: as bright in all as kn_draw's points, and wider. */
KN_API void kn_draw_sprites_sized(kn_engine *engine, const kn_geometry *points, size_t points_size);
static inline void kn_draw_sprites(kn_engine *engine, const kn_geometry *points)
{
    kn_draw_sprites_sized(engine, points, sizeof *points);
}

typedef struct kn_particle_style {
    float stretch;       /* sprites that add light trail over this many seconds of their motion */
    uint32_t gl_texture; /* premultiplied and linear, in place of the round glow or puff */
    const kn_geometry *mesh; /* in place of a sprite: lit, opaque, scaled by the particle's size and
                                tumbling with its angle. It needs positions and indices. It comes
                                without a size, so only the fields that 0.1.0 had are read */
    uint32_t emitters;       /* a mask, as in particles.h */
    uint8_t reserved[4];
} kn_particle_style;

/* Draws the living in their order, and never waits for their count. `style` may be NULL.
 * Since 0.2.0 it draws the pool's effects too, as draw.h does, with soft edges against the meshes.
 * KN_ERROR_USAGE if the context has no GL, or the mesh has no triangles. */
KN_API kn_status kn_draw_particles_sized(kn_engine *engine, kn_context *kn, kn_particles particles,
                                         const kn_particle_style *style, size_t style_size);
static inline kn_status kn_draw_particles(kn_engine *engine, kn_context *kn, kn_particles particles,
                                          const kn_particle_style *style)
{
    return kn_draw_particles_sized(engine, kn, particles, style, sizeof *style);
}

/* Give one of `positions`, `particles` and `kernel`. */
typedef struct kn_splats {
    kn_view positions;      /* three floats each. They are as bright as kn_draw's points */
    kn_view colors;         /* three floats each; by default white */
    kn_particles particles; /* as bright as their sprites, but covering nothing */
    kn_kernel kernel;       /* one that splats as it goes: see <knead/splat.cl> */
    size_t count;           /* its work items */
    float brightness;       /* by default 1 */
    uint8_t reserved[4];
} kn_splats;

/* Has a kernel add each point's light to its pixel, in a pair of its own. For millions of points
 * that is far faster than drawing them. A pixel's light stops at 2048 times white,
 * but a `kernel`'s wraps there unless it defines KN_SPLAT_SATURATE. Stopping takes 12 more bytes
 * a pixel on the device, beside the 12 that splats always take.
 * KN_ERROR_USAGE unless there is just one source, or if the colours are fewer than the positions;
 * otherwise what kn_begin, kn_run and kn_end give. */
KN_API kn_status kn_draw_splats_sized(kn_engine *engine, kn_context *kn, const kn_splats *splats,
                                      size_t splats_size);
static inline kn_status kn_draw_splats(kn_engine *engine, kn_context *kn, const kn_splats *splats)
{
    return kn_draw_splats_sized(engine, kn, splats, sizeof *splats);
}

/* Waits, and adds up the red, green and blue that the context's latest kn_draw_splats left in the
 * frame, where 1 is one pixel of white. It may be called after kn_end_drawing too. KN_ERROR_STATE
 * before the first. */
KN_API kn_status kn_sum_splats(kn_context *kn, double light[3]);

#ifdef __cplusplus
}
#endif

#endif
